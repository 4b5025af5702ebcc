"""The paper's Figure 1: CPU time for each metric."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from tksdl.reporting.figures.style import BLUE, GREEN, ORANGE, panels
from tksdl.reporting.names import several, title
from tksdl.text import counted

_STAGES = {
    "distances": ("Distances: all pairs, once", BLUE, ""),
    "training": ("Training: one split", ORANGE, "///"),
    "testing": ("Testing: one split", GREEN, "..."),
}


def timing_figure(timing: pd.DataFrame, dataset: str) -> Figure:
    """The last method, at the largest training size."""
    method, size = timing.method.iloc[-1], int(timing.train_size.max())
    rows = timing[(timing.method == method) & (timing.train_size == size)].sort_values("distances")
    figure, (axes,) = panels(1, 1, (max(1.2 * len(rows), 6.4), 3.2))
    places = np.arange(len(rows))
    for offset, (stage, (label, colour, hatch)) in enumerate(_STAGES.items(), start=-1):
        left = places + 0.28 * offset
        bars = axes.bar(
            left, 1000 * rows[stage], 0.28, color=colour, hatch=hatch, ec="white", label=label
        )
        axes.bar_label(bars, fmt=lambda ms: f"{float(f'{ms:.2g}'):,g}", fontsize=7, padding=2)
    names = rows.metric.map(title) + ("\n" + rows.recipe if several(rows.recipe) else "")
    axes.set_xticks(places, names)
    axes.set(yscale="log", ylabel="CPU time (ms)")
    axes.yaxis.set_major_formatter("{x:,g}")
    axes.yaxis.set_minor_formatter("")
    axes.margins(y=0.15)
    axes.grid(axis="y")
    axes.set_title(
        f"{title(dataset)}: {title(method)} from {counted(size, 'training image')} a person"
    )
    figure.legend(loc="outside lower center", ncols=3)
    return figure
