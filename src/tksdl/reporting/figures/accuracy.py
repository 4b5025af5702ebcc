"""Recognition rate against training size, rank and swept settings, for one data set."""

from itertools import cycle
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from tksdl.reporting.figures.style import line_looks, looks, panels
from tksdl.reporting.names import PARAMETERS, row_title, title
from tksdl.text import counted

_Line = tuple[Axes, pd.DataFrame, float, dict[str, Any]]  # where, what, a sideways shift, a style


def crr_figure(scores: pd.DataFrame, dataset: str) -> Figure:
    figure, lines = _family_panels(scores)
    for axes, line, shift, look in lines:
        errors = [(line.crr - line.low).clip(lower=0), (line.high - line.crr).clip(lower=0)]
        axes.errorbar(line.train_size + shift, line.crr, errors, elinewidth=0.7, **look)
        axes.set_xticks(line.train_size)
    return _finish(figure, f"{title(dataset)}: CRR with 95% intervals", "Training images a person")


def cmc_figure(curves: pd.DataFrame, dataset: str) -> Figure:
    size = curves.train_size.min() if len(curves) else 0
    figure, lines = _family_panels(curves[curves.train_size == size])
    for axes, line, _, look in lines:
        axes.plot(line["rank"], line.crr, markevery=[0], **look)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    heading = f"{title(dataset)}: cumulative match from {counted(int(size), 'training image')}"
    return _finish(
        figure, heading if size else "No method ranks its answers", "Rank", "Found by that rank (%)"
    )


def sweeps_figure(scores: pd.DataFrame, dataset: str) -> Figure:
    """A row of panels for each metric, and a line for each training size."""
    groups = scores.groupby(["recipe", "method", "metric", "parameter"], sort=False)
    figure, grid = panels(len(groups), scores.parameter.nunique(), (2.4, 2.5), sharey=True)
    for axes, ((*names, parameter), rows) in zip(grid, groups, strict=True):
        for look, (size, line) in zip(line_looks(), rows.groupby("train_size"), strict=False):
            axes.plot(line.value, line.crr, label=str(size), **look)
            axes.fill_between(line.value, line.low, line.high, color=look["color"], alpha=0.1, lw=0)
        axes.set(
            xlabel=PARAMETERS[str(parameter)], xscale="log" if rows.value.min() > 0 else "linear"
        )
        axes.set_title(row_title(names, scores.recipe))
        axes.set_xticks(
            sorted(set(rows.value)),
            [f"{value:g}" for value in sorted(set(rows.value))],
            fontsize=7.5,
        )
        axes.minorticks_off()
        axes.grid(axis="y")
    figure.legend(
        *grid[0].get_legend_handles_labels(), title="Training\nimages", loc="outside right center"
    )
    figure.suptitle(f"{title(dataset)}: sensitivity to each setting, with 95% intervals")
    figure.supylabel("CRR (%)", fontsize="medium")
    return figure


def _family_panels(scores: pd.DataFrame) -> tuple[Figure, list[_Line]]:
    """One panel for the pixel methods, and one for each other method, with a line a metric.

    The first recipe's lines are solid, and the others' broken.
    """
    on_pixels, recipes = (
        scores.metric == "",
        list(dict.fromkeys(scores.recipe[scores.recipe != ""])),
    )
    scores = scores.assign(
        family=scores.method.mask(on_pixels, "On pixels"),
        line=scores.metric.mask(on_pixels, scores.method),
    )
    families, look = scores.groupby("family", sort=False), looks(scores.line)
    dashes = {"": "-"} | dict(zip(recipes, cycle(["-", "--", ":", "-."])))
    figure, grid = panels(max(len(families), 1), 5, (2.2, 3.1), sharey=True)
    lines = []
    for axes, (family, rows) in zip(grid, families, strict=False):
        axes.set_title(title(str(family)))
        each = rows.groupby(["recipe", "line"], sort=False)
        for place, ((recipe, key), line) in enumerate(each):
            name = row_title([recipe if recipe not in recipes[:1] else "", "", key], recipes)
            style = look[str(key)] | {"label": f" {name}", "linestyle": dashes[str(recipe)]}
            shift = 0.06 * (place - (len(each) - 1) / 2)  # so that intervals do not overlap
            lines.append((axes, line, shift, style))
    return figure, lines


def _finish(figure: Figure, heading: str, x: str, y: str = "CRR (%)") -> Figure:
    for axes in figure.axes:
        axes.grid(axis="y")
        if axes.has_data():
            axes.legend(loc="lower right")
    figure.suptitle(heading)
    figure.supxlabel(x, fontsize="medium")
    figure.supylabel(y, fontsize="medium")
    return figure
