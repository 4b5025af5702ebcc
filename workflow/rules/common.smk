# Each rule is a stage of the same name, declared in src/tksdl/pipeline/stages/. `STAGES.<name>`
# gives the rule its inputs, its resources and its command.

import sys

from tksdl.pipeline.rules import ENVIRONMENT, Stages
from tksdl.pipeline.sizes import length, span
from tksdl.pipeline.stages.figures import PLOTS, figure_names
from tksdl.pipeline.stages.report import reported

STAGES = Stages(workflow, config, rules, checkpoints)
PLAN = STAGES.plan
OUT = PLAN.folder


onerror:
    print(STAGES.causes(), file=sys.stderr)


wildcard_constraints:
    step=r"[\w-]+",
    dataset=r"[\w-]+",
    rows=r"\d+-\d+",
    columns=r"\d+-\d+",
    repeats=r"\d+-\d+",


def table(name):
    """A table that the report offers for download."""
    caption = f"../report/{Path(name).stem}_table.rst"
    return report(f"{OUT}/tables/{name}", caption, category="Tables", labels={"file": name})


def figure(name, folder="{dataset}", category="Figures"):
    """A figure's two files. The report shows the PNG."""
    stem = f"{OUT}/figures/{folder}/{name}"
    labels = {"of": folder, "figure": name}
    png = report(f"{stem}.png", f"../report/{name}.rst", category=category, labels=labels)
    return {"png": png, "pdf": f"{stem}.pdf"}


def poster_figures():
    names = "separation matrices random_plane eigenvectors projection ridge confusion".split()
    files = {name: figure(name, "klda", "KLDA") for name in names}
    return {f"{name}_{kind}": files[name][kind] for name in names for kind in ("png", "pdf")}


def figures_of(rows, name=None):
    """One figure of each data set that these rows are of, or else all its usual ones."""
    return [
        f"{OUT}/figures/{title}/{each}.{kind}"
        for title, own in PLAN.datasets.items()
        if any(row.dataset is own.dataset for row in rows)
        for each in ([name] if name else figure_names(own))
        for kind in ("png", "pdf")
    ]


def tile_threads(wildcards):
    """Only AIRM's larger tiles take long enough to be worth waiting for several cores."""
    is_airm = STAGES.distances.step(wildcards).row.metric.name == "airm"
    return 8 if is_airm and length(span(wildcards.rows)) > 400 else 1
