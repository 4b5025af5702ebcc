"""Read what each figure shows, and draw it. A rule calls the function of its own name."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from tksdl import store
from tksdl.features.regions import region_boxes
from tksdl.reporting.csv_files import read_csv
from tksdl.reporting.figures import accuracy, pictures
from tksdl.reporting.figures.style import save, styled
from tksdl.reporting.figures.timing import timing_figure
from tksdl.reporting.names import row_title, title
from tksdl.stages.outcomes import files_of, outcomes
from tksdl.text import counted

_MOST_KERNEL_ROWS = 400
_MOST_CONFUSIONS = 8
_PLOTS = {
    "crr": accuracy.crr_figure,
    "cmc": accuracy.cmc_figure,
    "sweeps": accuracy.sweeps_figure,
    "timing": timing_figure,
}


def write_figure(name: str, png: Path, pdf: Path, **inputs: Any) -> None:
    with styled():
        if name in _PLOTS:
            table, dataset = read_csv(inputs["table"]), inputs["dataset"]
            figure = _PLOTS[name](table[table.dataset == dataset], dataset)
        else:
            figure = _PICTURES[name](**inputs)
        save(figure, png, pdf)


def _filtering(settings: dict[str, Any]) -> Any:
    from tksdl.features.responses import Filtering  # The other figures need no numba.

    return Filtering(**settings["gabor"]["filters"])


def _filters(settings: dict[str, Any]) -> Any:
    return pictures.filters_figure(_filtering(settings).kernels())


def _responses(pixels: Path, settings: dict[str, Any]) -> Any:
    filtering, image = _filtering(settings), store.read(pixels, "images", 0)
    first_view = filtering.responses(image)[0]
    responses = first_view.reshape(filtering.n_orientations, -1, *first_view.shape[1:])
    boxes = region_boxes(settings["grcm"]["regions"], *image.shape)
    name = store.read(pixels, "names")[0]
    return pictures.responses_figure(image, name, responses - responses.min(), boxes)


def _kernels(kernels: list[Path], results: list[dict[str, Any]]) -> Any:
    recipes, shown = [result["names"]["recipe"] for result in results], {}
    for result in results:
        (file,), names = files_of(result, "kernel", kernels), result["names"]
        _, originals = np.unique(store.read(file, "names"), return_index=True)
        rows = np.sort(originals)[:_MOST_KERNEL_ROWS]
        matrix = store.read(file, "kernel", slice(rows[-1] + 1))[np.ix_(rows, rows)]
        heading = row_title([names["recipe"], "", names["metric"]], recipes)
        shown[heading] = matrix, store.read_attribute(file, "bandwidth")
    return pictures.kernels_figure(shown, names["dataset"])


def _confusions(pixels: Path, predictions: list[Path], result: dict[str, Any]) -> Any:
    """The commonest mistakes at the smallest training size, one for each pair of people."""
    size, outcome = next(outcomes(result, predictions))
    names, people = store.read(pixels, "names"), store.read(predictions[0], "people")
    found: dict[frozenset[int], pictures.Confusion] = {}
    for image, person, percent in zip(*outcome.confusions(), strict=True):
        pair = frozenset([outcome.truth[image], person])
        if pair not in found and len(found) < _MOST_CONFUSIONS:
            face, other = (
                store.read(pixels, "images", i) for i in (image, np.argmax(outcome.truth == person))
            )
            found[pair] = pictures.Confusion(face, names[image], other, people[person], percent)
    row = result["names"]
    method = row_title([row["recipe"], row["method"], row["metric"]])
    training = counted(size, "training image")
    heading = f"{title(row['dataset'])}: commonest mistakes of {method} from {training}"
    return pictures.confusions_figure(list(found.values()), heading)


_PICTURES: dict[str, Callable[..., Any]] = {
    "filters": _filters,
    "responses": _responses,
    "kernels": _kernels,
    "confusions": _confusions,
}
