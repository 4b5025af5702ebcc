"""One look for all figures. Colours are Okabe and Ito's, and markers repeat what colours say."""

from collections.abc import Iterable, Iterator
from itertools import cycle
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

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
_FIXED_LOOKS = dict(zip(["airm", "lerm", "chol", "frob", "prmhd"], _LOOKS, strict=True)) | dict(
    zip(["src", "ksrc", "crc", "kcrc"], _SPARE_LOOKS[:3] + [("#7F5A00", "h")], strict=True)  # noqa: RUF005
)

STYLE: Any = {
    "font.size": 9,
    "axes.titlesize": 9.5,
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
    """A colour and a marker for each metric or method. Built-in ones keep theirs everywhere."""
    spare = cycle(_SPARE_LOOKS)
    chosen = {name: _FIXED_LOOKS.get(name) or next(spare) for name in dict.fromkeys(names)}
    return {name: {"color": colour, "marker": marker} for name, (colour, marker) in chosen.items()}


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


def save(figure: Figure, png: Path, pdf: Path) -> None:
    figure.savefig(png)
    figure.savefig(pdf, metadata={"CreationDate": None})
