"""One look for all figures. Colours are Okabe and Ito's, and markers repeat what colours say."""

from collections.abc import Iterable, Iterator
from itertools import cycle
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from tksdl.reporting.names import ROW, row_title
from tksdl.settings.methods import METHODS
from tksdl.settings.metrics import METRICS

BLUE, ORANGE, GREEN, PINK, RED, SKY = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#D55E00",
    "#56B4E9",
)
_LOOKS = [(BLUE, "o"), (SKY, "s"), (GREEN, "^"), (ORANGE, "v"), (RED, "D")]
_SPARE_LOOKS = [(PINK, "P"), ("black", "X"), ("grey", "*"), (PINK, "<"), ("black", ">")]
_SPARE_COLOURS = ["#AA3377", "#228833", "#EE7733", "#6699CC", "#997700", "#555555"]
_MARKERS = "osv^DPX*h<>"
COLUMN = (4.4, 2.8)  # inches: a figure that can be read in one column of a paper
Lines = list[tuple[str, ...]]  # the recipe, method and metric of each row that gets a line

STYLE: Any = {
    "font.size": 9,
    "axes.titlesize": 9.5,
    "figure.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "0.9",
    "axes.axisbelow": True,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "lines.linewidth": 1.2,
    "lines.markersize": 3.5,
    "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
    "savefig.dpi": 180,
    "text.parse_math": False,  # A `$` in a name is a dollar.
}


def styled() -> Any:
    return mpl.rc_context(STYLE)


def looks(names: Iterable[str]) -> dict[str, dict[str, Any]]:
    """A colour and a marker for each metric or method. Built-in ones keep their colour."""
    spare, rows = cycle(_SPARE_COLOURS), METHODS | METRICS
    return {
        name: {"color": rows[name].colour if name in rows else next(spare), "marker": marker}
        for name, marker in zip(dict.fromkeys(names), cycle(_MARKERS))
    }


def at_smallest_size(table: pd.DataFrame) -> tuple[pd.DataFrame, int]:
    """The lines of the smallest training size, and that size."""
    size = int(table.train_size.min())
    return table[table.train_size == size], size


def chosen_lines(
    table: pd.DataFrame, lines: Lines
) -> Iterator[tuple[pd.DataFrame, dict[str, Any]]]:
    """Each chosen row's part of the table, and its look. A method's later rows differ in hue."""
    own, recipes = looks(method for _, method, _ in lines), [recipe for recipe, *_ in lines]
    free = [c for c in (RED, *_SPARE_COLOURS) if c not in [look["color"] for look in own.values()]]
    spare, markers = cycle(free or [RED]), cycle(_MARKERS)
    for row in lines:
        colour = own.pop(row[1])["color"] if row[1] in own else next(spare)
        # A legend would skip a label that starts with an underscore.
        look = {"color": colour, "marker": next(markers), "label": f" {row_title(row, recipes)}"}
        if len(line := table[(table[ROW] == list(row)).all(axis=1)]):
            yield line, look


def with_legend(figure: Figure) -> Figure:
    """One for all the axes, below them."""
    for axes in figure.axes:
        axes.grid(axis="y")
    entries, columns = figure.axes[0].get_legend_handles_labels(), int(figure.get_figwidth() / 2)
    figure.set_figheight(figure.get_figheight() + 0.17 * -(-len(entries[0]) // columns))
    figure.legend(*entries, loc="outside lower center", ncols=columns)
    return figure


def nothing_to_show(why: str) -> Figure:
    figure = Figure((COLUMN[0], 0.6))
    figure.text(0.5, 0.5, why, ha="center", va="center")
    return figure


def line_looks() -> Iterator[dict[str, Any]]:
    """For things with no look of their own, such as classes. Neighbours differ most."""
    order = [_LOOKS[i] for i in (0, 3, 2, 4, 1)] + _SPARE_LOOKS
    return ({"color": colour, "marker": marker} for colour, marker in cycle(order))


def panels(
    count: int, columns: int, size: tuple[float, float], **sharing: Any
) -> tuple[Figure, list[Axes]]:
    """A figure with `count` axes, each of the given size in inches."""
    columns = min(count, columns)
    rows = -(-count // columns)
    figure = Figure((max(size[0] * columns, 4.2), size[1] * rows + 0.4), layout="constrained")
    axes = list(np.ravel(figure.subplots(rows, columns, squeeze=False, **sharing)))
    for unused in axes[count:]:
        unused.remove()
    return figure, axes[:count]


def save(figure: Figure, png: Path, pdf: Path, note: str = "") -> None:
    figure.draw_without_rendering()
    figure.set_layout_engine(None)  # It would lay the figure out again for each file.
    box = Bbox.from_bounds(0, 0, *figure.get_size_inches())
    if note:  # on a strip below the figure
        figure.text(0.5, 0, note, ha="center", va="top", size=7, color="0.35")
        box.y0 = -0.15
        for legend in figure.legends:  # or they would follow the lower edge
            legend.set_bbox_to_anchor((0, 0, 1, 1), figure.transFigure)
    figure.savefig(png, bbox_inches=box, pil_kwargs={"compress_level": 3})
    figure.savefig(pdf, bbox_inches=box, metadata={"CreationDate": None})
