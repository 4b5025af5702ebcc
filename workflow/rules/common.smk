# The plan, and the functions through which rules find their files in it.

import json
import sys
import time
from functools import cache

from tksdl.errors import InputError
from tksdl.plan.experiment import SOURCES, Experiment
from tksdl.plan.failures import causes_since
from tksdl.plan.needs import decoding_needs, job_needs
from tksdl.plan.pieces import overlap, pieces, span
from tksdl.plan.request import current_request
from tksdl.plan.sizes import Sizes
from tksdl.settings.config import Config

try:
    PLAN = Experiment(Config.parse(config, "config"))
except InputError as error:
    sys.exit(str(error))

STARTED = time.time()
OUT = PLAN.folder
RECORD = f"{OUT}/run.json"
ROOT = Path(str(workflow.current_basedir)).parents[1]
ENVIRONMENT = str(ROOT / "envs/environment.yaml")


onerror:
    print(causes_since(STARTED, PLAN.folder), file=sys.stderr)


wildcard_constraints:
    step=r"[\w-]+",
    dataset=r"[\w-]+",
    rows=r"\d+-\d+",
    columns=r"\d+-\d+",
    repeats=r"\d+-\d+",


def request(wildcards):
    executing = workflow.is_main_process and workflow.executor_plugin and not workflow.dryrun
    try:
        return current_request(PLAN, executing=bool(executing), scratch=workflow.snakemake_tmp_dir)
    except InputError as error:
        sys.exit(str(error))


def settings(wildcards):
    return PLAN.steps[wildcards.step].all_settings


def span_of(name):
    return lambda wildcards: span(wildcards[name])


def files(step):
    """All of a step's outputs. How many there are is known once its images are decoded."""
    if step.stage in ("images", "splits", "kernel"):
        return [f"{step.folder}/{step.stage}.h5"]
    account = checkpoints.images.get(step=step.lineage["images"].name).output.account
    return [
        f"{step.folder}/{piece}.h5"
        for piece in pieces(step.stage, Sizes(step.all_settings, read_account(account)))
    ]


@cache
def read_account(path):
    return json.loads(Path(path).read_bytes())


def needs(stage="summary"):
    """A rule's `resources`: memory and run time from the size of the data, doubled on each retry."""

    def of_step(step, wildcards):
        account = step.lineage["images"].folder / "account.json"
        if stage == "images" or not account.exists():  # Snakemake asks again once it does.
            found = step.all_settings["images"]["files"]
            return decoding_needs(found["count"], found["bytes"])
        return job_needs(stage, Sizes(step.all_settings, read_account(account)), wildcards)

    def resource(name):
        def find(wildcards, attempt):
            own = wildcards.get("step")
            steps = [PLAN.steps[own]] if own else PLAN.images.values()
            return max(getattr(of_step(step, wildcards), name) for step in steps) * 2 ** (
                attempt - 1
            )

        return find

    return {name: resource(name) for name in ("mem_mb", "runtime")}


def upstream(stage, piece=None):
    """One file of the step in `stage` that a job's own step comes from."""

    def find(wildcards):
        name = wildcards[piece] if piece else stage
        return f"{PLAN.steps[wildcards.step].lineage[stage].folder}/{name}.h5"

    return find


def all_upstream(stage):
    return lambda wildcards: files(PLAN.steps[wildcards.step].lineage[stage])


def shards_of_tile(wildcards):
    tile = f"{wildcards.rows}_{wildcards.columns}"
    return [shard for shard in all_upstream("grcm")(wildcards) if overlap(Path(shard).stem, tile)]


def source_of_method(wildcards):
    stage = SOURCES[settings(wildcards)["predictions"]["input"]]
    return (
        [upstream(stage, "repeats")(wildcards)]
        if stage == "codes"
        else all_upstream(stage)(wildcards)
    )


def outputs_of(stage, results=PLAN.results):
    """A stage's files for all results, or for those of the job's data set."""

    def find(wildcards):
        steps = PLAN.steps_of(stage, results, wildcards.get("dataset"))
        return [file for name in steps for file in files(PLAN.steps[name])]

    return find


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
    return {
        f"{name}_{suffix}": file
        for name in names
        for suffix, file in figure(name, "klda", "KLDA").items()
    }


def all_figures(names=None):
    return [
        f"{OUT}/figures/{dataset}/{name}.{suffix}"
        for dataset in PLAN.datasets
        for name in names or PLAN.figures(dataset)
        for suffix in ("png", "pdf")
    ]


def tile_threads(wildcards):
    """Only AIRM's tiles take long enough to gain from threads."""
    return 8 if settings(wildcards)["distances"]["metric"]["name"] == "airm" else 1


def dataset_name(wildcards):
    return PLAN.datasets[wildcards.dataset].name


def pixels(wildcards):
    return files(PLAN.images[wildcards.dataset])[0]


def kernel_results(wildcards):
    return [r.describe() for r in PLAN.steps_of("kernel", dataset=wildcards.dataset).values()]


def leading_result(wildcards):
    return PLAN.leading_result(wildcards.dataset).describe()


def leading_settings(wildcards):
    return PLAN.leading_result(wildcards.dataset).step.all_settings


def leading_predictions(wildcards):
    return files(PLAN.leading_result(wildcards.dataset).step)
