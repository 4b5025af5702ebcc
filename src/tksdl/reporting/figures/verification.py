"""True accepts against false ones, for one data set at its smallest training size."""

import pandas as pd
from matplotlib.figure import Figure
from scipy.special import ndtri

from tksdl.reporting.figures.style import (
    COLUMN,
    Lines,
    at_smallest_size,
    chosen_lines,
    nothing_to_show,
    panels,
    with_legend,
)
from tksdl.reporting.names import title
from tksdl.text import counted

_DET_TICKS = pd.Series([0.1, 1, 5, 20, 50, 80])
_FALSE_ACCEPTS = "False accepts (%)"


def roc_figure(curves: pd.DataFrame, dataset: str, lines: Lines) -> Figure:
    """The ROC curve, and beside it the same as a DET curve, on normal deviates."""
    figure, (roc, det) = panels(2, 2, (3.3, 2.7))
    curves, size = at_smallest_size(curves)
    for line, look in chosen_lines(curves, lines):
        roc.plot(line.far, line.tar, markevery=6, **look)
        det.plot(ndtri(line.far / 100), ndtri(1 - line.tar / 100), markevery=6, **look)
    roc.set(title="ROC", xscale="log", xlabel=_FALSE_ACCEPTS, ylabel="True accepts (%)")
    roc.xaxis.set_major_formatter("{x:g}")
    det.set(title="DET", xlabel=_FALSE_ACCEPTS, ylabel="False rejects (%)")
    for axis in (det.xaxis, det.yaxis):
        axis.set_ticks(ndtri(_DET_TICKS / 100), _DET_TICKS.map("{:g}".format))
    det.set(xlim=ndtri([0.0005, 0.8]), ylim=ndtri([0.0005, 0.9]))
    figure.suptitle(f"{title(dataset)}: verification from {counted(size, 'training image')}")
    return with_legend(figure)


def open_set_figure(curves: pd.DataFrame, dataset: str, lines: Lines) -> Figure:
    if curves.empty:
        return nothing_to_show("No split has strangers.")
    figure, (axes,) = panels(1, 1, COLUMN)
    curves, size = at_smallest_size(curves)
    for line, look in chosen_lines(curves, lines):
        axes.plot(line.far, line.dir, **look)
    axes.set_xscale("symlog", linthresh=1, linscale=0.3)
    axes.set_xticks(sorted(set(curves.far)), [f"{far:g}" for far in sorted(set(curves.far))])
    axes.set(xlabel="Strangers accepted (%)", ylabel="Accepted and named rightly (%)")
    axes.set_title(f"{title(dataset)}: open set from {counted(size, 'training image')}")
    return with_legend(figure)
