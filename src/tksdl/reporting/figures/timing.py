"""The paper's Figure 1: CPU time for each metric. Dots, since the axis is logarithmic."""

import pandas as pd
from matplotlib.figure import Figure

from tksdl.reporting.figures.style import BLUE, GREEN, ORANGE, PINK, Lines, panels
from tksdl.reporting.names import ROW, row_title, title
from tksdl.text import counted

_STAGES = {
    "descriptors": ("Descriptors: all, once", PINK, "D"),
    "distances": ("Distances: all pairs, once", BLUE, "o"),
    "training": ("Training: one split", ORANGE, "s"),
    "testing": ("Testing: one split", GREEN, "^"),
}


def timing_figure(timing: pd.DataFrame, dataset: str, _: Lines) -> Figure:
    """The last method that has a recipe, at the largest training size."""
    method, size = timing.method[timing.recipe != ""].iloc[-1], int(timing.train_size.max())
    rows = timing[(timing.method == method) & (timing.train_size == size)].sort_values("distances")
    figure, (axes,) = panels(1, 1, (5.4, 1.3 + 0.42 * len(rows)))
    for offset, (stage, (label, colour, marker)) in enumerate(_STAGES.items()):
        shown = (1000 * rows[stage]).reset_index(drop=True)[lambda times: times > 0]
        places = shown.index + 0.12 * offset - 0.18
        if len(shown):
            axes.plot(shown, places, marker, color=colour, markersize=5, label=label)
    names = [
        row_title([r, "" if m else method, m], rows.recipe) for r, _, m in rows[ROW].to_numpy()
    ]
    axes.set_yticks(range(len(rows)), names)
    axes.set(xscale="log", xlabel="CPU time (ms)", ylim=(len(rows) - 0.5, -0.5))
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.xaxis.set_minor_formatter("")
    axes.grid(axis="x")
    for between in range(1, len(rows)):
        axes.axhline(between - 0.5, color="0.9", lw=0.8)
    axes.set_title(f"{title(dataset)}: {title(method)} from {counted(size, 'training image')}")
    figure.legend(loc="outside lower center", ncols=2)
    return figure
