"""Read what each figure shows, and draw it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from tksdl import store
from tksdl.pipeline.plan import Row, steps_of
from tksdl.pipeline.stage import Output, Settings
from tksdl.pipeline.stored import MOST_KERNEL_ROWS, Result, files_of, outcomes
from tksdl.plugins import load
from tksdl.settings.recipes import Filters
from tksdl.text import counted

_MOST_CONFUSIONS = 8
_MOST_LINES = 5
_RIVALS = ["tkcrc1", "lbp", "fisherfaces", "src", "crc"]  # the first choices for a line
# For each plot: the stage and the name of its table, and the module that draws it.
PLOTS = {
    "crr": ("scores", "crr", "accuracy"),
    "crr_all": ("scores", "crr", "accuracy"),
    "cmc": ("scores", "cmc", "accuracy"),
    "crr_by": ("breakdown", "crr_by", "accuracy"),
    "sweeps": ("sweep_scores", "crr", "accuracy"),
    "degraded": ("degraded_scores", "crr", "accuracy"),
    "roc": ("verification", "roc", "verification"),
    "open_set": ("verification", "open_set", "verification"),
    "timing": ("costs", "timing", "timing"),
}


def write_plot(
    table: Path, png: Path, pdf: Path, draw: str, dataset: str, lines: Any, note: str
) -> None:
    from tksdl.reporting.csv_files import read_csv
    from tksdl.reporting.figures.style import save, styled

    rows = read_csv(table)
    with styled():
        figure = load(draw)(rows[rows.dataset == dataset], dataset, list(map(tuple, lines)))
        save(figure, png, pdf, note)


def write_filters(png: Path, pdf: Path, filters: Settings) -> None:
    from tksdl.features.responses import Filtering
    from tksdl.reporting.figures.pictures import filters_figure
    from tksdl.reporting.figures.style import save, styled

    with styled():
        save(filters_figure(Filtering(**filters).kernels()), png, pdf)


def write_responses(samples: Path, png: Path, pdf: Path, filters: Settings, regions: Any) -> None:
    from tksdl.features.regions import region_boxes
    from tksdl.features.responses import Filtering
    from tksdl.reporting.figures.pictures import responses_figure
    from tksdl.reporting.figures.style import save, styled

    filtering, image = Filtering(**filters), store.read(samples, "images", 0)
    first_view = filtering.responses(image)[0]
    responses = first_view.reshape(filtering.n_orientations, -1, *first_view.shape[1:])
    boxes, name = region_boxes(regions, *image.shape), store.read(samples, "names")[0]
    with styled():
        save(responses_figure(image, name, responses - responses.min(), boxes), png, pdf)


def write_kernels(kernels: list[Path], png: Path, pdf: Path, names: list[Settings]) -> None:
    from tksdl.reporting.figures.pictures import kernels_figure
    from tksdl.reporting.figures.style import save, styled
    from tksdl.reporting.names import row_title

    recipes, shown = [row["recipe"] for row in names], {}
    for file, row in zip(kernels, names, strict=True):
        _, originals = np.unique(store.read(file, "names"), return_index=True)
        rows = np.sort(originals)[:MOST_KERNEL_ROWS]
        matrix = store.read(file, "kernel", slice(rows[-1] + 1))[np.ix_(rows, rows)]
        heading = row_title([row["recipe"], "", row["metric"]], recipes)
        shown[heading] = matrix, store.read_attribute(file, "bandwidth")
    with styled():
        save(kernels_figure(shown, row["dataset"]), png, pdf)


def write_confusions(
    samples: Path, predictions: list[Path], png: Path, pdf: Path, result: Result
) -> None:
    """The commonest mistakes at the smallest training size, one for each pair of people."""
    from tksdl.reporting.figures.pictures import Confusion, confusions_figure
    from tksdl.reporting.figures.style import save, styled
    from tksdl.reporting.names import row_title, title

    size, outcome = next(outcomes(result, predictions))
    names = store.read(samples, "names")
    people = store.read(files_of(result, "predictions", predictions)[0], "people")
    found: dict[frozenset[int], Confusion] = {}
    for image, person, percent in zip(*outcome.confusions(), strict=True):
        pair = frozenset([outcome.truth[image], person])
        if pair not in found and len(found) < _MOST_CONFUSIONS:
            places = image, np.argmax(outcome.truth == person)
            face, other = (store.read(samples, "images", place) for place in places)
            found[pair] = Confusion(face, names[image], other, people[person], percent)
    row = result["names"]
    method = row_title([row["recipe"], row["method"], row["metric"]])
    training = counted(size, "training image")
    heading = f"{title(row['dataset'])}: commonest mistakes of {method} from {training}"
    with styled():
        save(confusions_figure(list(found.values()), heading), png, pdf)


def figure_names(row: Row) -> list[str]:
    """Those that the target `figures` draws for a data set."""
    rows, dataset = row.plan.results_of(row.dataset), row.dataset
    names_people, has_grcm = not dataset.pairs, any(each.has_grcm for each in rows)
    shows_faces = dataset.show_faces and row.data.level == "images"
    wanted = {
        "crr": names_people,
        "crr_all": names_people and len(rows) > len(_lines(row)),
        "crr_by": names_people and dataset.by,
        "cmc": names_people,
        "roc": True,
        "open_set": names_people,
        "timing": any(each.described for each in rows),
        "filters": has_grcm,
        "kernels": any({"kernel", "adapted"} & {*r.step("predictions").lineage} for r in rows),
        "responses": shows_faces and has_grcm,
        "confusions": shows_faces and names_people,
    }
    return [name for name in wanted if wanted[name]]


def _lines(row: Row) -> list[Row]:
    """The few rows that get a line. The config chooses them, and never a test score."""

    def rank(each: Row) -> tuple[int, int]:
        first, name = each.plan.first_metric(each), each.method.name
        is_own_metric = each.metric and each.metric.reference and name == "tksdl"
        if is_own_metric or (first and (name == "tksdl" or not each.method.is_built_in)):
            return 0, 0
        usual = first and each.recipe is row.recipe
        return 1 if usual else 2, [*_RIVALS, name].index(name) if name in _RIVALS else 9

    rows = row.plan.results_of(row.dataset)
    ranked = sorted(rows, key=rank)
    chosen = ranked[: max(_MOST_LINES, sum(rank(each) == (0, 0) for each in rows))]
    return [each for each in rows if each in chosen]


def _leading(row: Row) -> Row:
    """The row that illustrates a data set: the last with GRCM, if it can be the first recipe's."""
    rows = reversed(row.plan.results_of(row.dataset))
    return max(rows, key=lambda each: (each.has_grcm, each.recipe is row.recipe))


def _kernel_rows(row: Row) -> list[Row]:
    return [step.row for step in steps_of(row.plan.results_of(row.dataset), "kernel", "adapted")]


def _figure(
    name: str, run: Callable[..., None], settings: Any, parents: Any = (), **more: Any
) -> Output:
    return Output(f"{name}_figure", run, settings, parents, for_each_dataset=True, **more)


def _plot(name: str, stage: str, module: str) -> Output:
    draw = f"tksdl.reporting.figures.{module}:{name}_figure"

    def settings(row: Row) -> Settings:
        lines = [list(each.names.values())[1:] for each in _lines(row)]
        shows_robust = row.recipe.base == "robust" if name == "sweeps" else name != "timing"
        note = row.plan.caveat(row.dataset) if shows_robust else ""
        return {"draw": draw, "dataset": row.dataset.name, "lines": lines, "note": note}

    def parents(row: Row) -> Settings:
        return {"table": row.plan.whole.step(stage)}

    return _figure(name, write_plot, settings, parents, uses=lambda row: [draw])


def _filters(row: Row) -> Settings:
    return {"filters": _leading(row).recipe.section(Filters)}


OUTPUTS = [
    *(_plot(name, stage, module) for name, (stage, _, module) in PLOTS.items()),
    _figure("filters", write_filters, _filters),
    _figure(
        "responses",
        write_responses,
        lambda row: _filters(row) | {"regions": _leading(row).recipe.regions},
        ("images",),
    ),
    _figure(
        "kernels",
        write_kernels,
        lambda row: {"names": [each.names for each in _kernel_rows(row)]},
        lambda row: {"kernels": [each.step("kernel") for each in _kernel_rows(row)]},
    ),
    _figure(
        "confusions",
        write_confusions,
        lambda row: {"result": _leading(row).describe()},
        lambda row: {
            "images": row.step("images"),
            "predictions": _leading(row).step("predictions"),
        },
    ),
]
