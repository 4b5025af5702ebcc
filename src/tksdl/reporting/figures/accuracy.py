"""Recognition rate against training size, rank, columns, damage and settings, for one data set."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from tksdl.reporting.figures.style import (
    COLUMN,
    Lines,
    at_smallest_size,
    chosen_lines,
    line_looks,
    looks,
    nothing_to_show,
    panels,
    with_legend,
)
from tksdl.reporting.names import LEVELS, PARAMETERS, ROW, row_title, title
from tksdl.text import counted

_Line = tuple[Axes, pd.DataFrame, float, dict[str, Any]]  # where, what, a sideways shift, a style
_SIZES = "Training images a person"
_MOST_VALUES = 40


def crr_figure(scores: pd.DataFrame, dataset: str, lines: Lines) -> Figure:
    """The main figure: one pair of axes. With one training size, a dot for each row."""
    heading = f"{title(dataset)}: CRR with 95% intervals"
    if scores.train_size.nunique() == 1:
        return _dots(scores[[row in lines for row in map(tuple, scores[ROW].to_numpy())]], heading)
    figure, (axes,) = panels(1, 1, COLUMN)
    for line, look in chosen_lines(scores, lines):
        _with_band(axes, line.train_size, line, look)
    axes.set(xticks=sorted(set(scores.train_size)), xlabel=_SIZES, ylabel="CRR (%)", title=heading)
    return with_legend(figure)


def crr_all_figure(scores: pd.DataFrame, dataset: str, _: Lines) -> Figure:
    heading = f"{title(dataset)}: CRR with 95% intervals"
    if scores.train_size.nunique() == 1:
        return _dots(scores, heading)
    figure, lines = _family_panels(scores)
    for axes, line, shift, look in lines:
        axes.errorbar(line.train_size + shift, line.crr, _errors(line), elinewidth=0.7, **look)
        axes.set_xticks(line.train_size)
    return _finish(figure, heading, _SIZES)


def cmc_figure(curves: pd.DataFrame, dataset: str, lines: Lines) -> Figure:
    if curves.empty:
        return nothing_to_show("No method ranks its answers.")
    figure, (axes,) = panels(1, 1, COLUMN)
    curves, size = at_smallest_size(curves)
    for line, look in chosen_lines(curves, lines):
        axes.plot(line["rank"], line.crr, markevery=[0], **look)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.set(xlabel="Rank", ylabel="Found by that rank (%)")
    axes.set_title(f"{title(dataset)}: cumulative match from {counted(size, 'training image')}")
    return with_legend(figure)


def crr_by_figure(scores: pd.DataFrame, dataset: str, lines: Lines) -> Figure:
    """A panel for each column, at the smallest training size."""
    scores, size = at_smallest_size(scores)
    columns = scores.groupby("column", sort=False)
    figure, grid = panels(len(columns), 2, COLUMN, sharey=True)
    for axes, (column, rows) in zip(grid, columns, strict=True):
        values = list(dict.fromkeys(rows.value))
        for place, (line, look) in enumerate(chosen_lines(rows, lines)):
            at = np.arange(len(line)) + 0.5 * (place + 0.5) / len(lines) - 0.25
            axes.errorbar(at, line.crr, _errors(line), linestyle="", elinewidth=0.7, **look)
        step, is_long = -(-len(values) // _MOST_VALUES), sum(map(len, values)) > 40
        ticks = [value[-20:] for value in values[::step]]
        axes.set_xticks(range(0, len(values), step), ticks, rotation=90 * is_long)
        axes.set(xlabel=str(column), ylabel="CRR (%)")
    figure.suptitle(f"{title(dataset)}: from {counted(size, 'training image')}, with 95% intervals")
    return with_legend(figure)


def degraded_figure(scores: pd.DataFrame, dataset: str, lines: Lines) -> Figure:
    """A panel for each degradation, at the smallest training size. Each line starts clean."""
    scores, size = at_smallest_size(scores)
    kinds = list(dict.fromkeys(scores.degradation[scores.level > 0]))
    figure, grid = panels(len(kinds), 3 if len(kinds) != 4 else 2, (2.3, 2.2), sharey=True)
    for axes, kind in zip(grid, kinds, strict=True):
        rows = scores[scores.degradation.isin(["none", kind])]
        rows = rows.assign(level=rows.level.clip(lower=int(kind == "resolution")))
        for line, look in chosen_lines(rows, lines):
            _with_band(axes, line.level, line, look)
        axes.set_xticks(
            sorted(set(rows.level)), [f"{level:g}" for level in sorted(set(rows.level))]
        )
        axes.set(title=kind.capitalize(), xlabel=LEVELS[kind])
    figure.suptitle(f"{title(dataset)}: degraded probes, {counted(size, 'clean training image')}")
    figure.supylabel("CRR (%), with 95% intervals", fontsize="medium")
    return with_legend(figure)


def sweeps_figure(scores: pd.DataFrame, dataset: str, _: Lines) -> Figure:
    """A row of panels for each metric, and a line for each training size."""
    if scores.empty:
        return nothing_to_show("Pairs have no CRR to sweep.")
    groups = scores.groupby([*ROW, "parameter"], sort=False)
    figure, grid = panels(len(groups), scores.parameter.nunique(), (2.4, 2.5), sharey=True)
    for axes, ((*names, parameter), rows) in zip(grid, groups, strict=True):
        for look, (size, line) in zip(line_looks(), rows.groupby("train_size"), strict=False):
            _with_band(axes, line.value, line, look | {"label": str(size)})
        values = sorted(set(rows.value))
        axes.set(xlabel=PARAMETERS[str(parameter)], xscale="log" if values[0] > 0 else "linear")
        axes.set_title(row_title(names, scores.recipe))
        axes.set_xticks(values, [f"{value:g}" for value in values], fontsize=7.5)
        axes.minorticks_off()
        axes.grid(axis="y")
    figure.legend(
        *grid[0].get_legend_handles_labels(), title="Training\nimages", loc="outside right center"
    )
    figure.suptitle(f"{title(dataset)}: sensitivity to each setting, with 95% intervals")
    figure.supylabel("CRR (%)", fontsize="medium")
    return figure


def _with_band(axes: Axes, x: Any, line: pd.DataFrame, look: dict[str, Any]) -> None:
    axes.plot(x, line.crr, **look)
    axes.fill_between(x, line.low, line.high, color=look["color"], alpha=0.12, lw=0)


def _errors(line: pd.DataFrame) -> list[Any]:
    return [(line.crr - line.low).clip(lower=0), (line.high - line.crr).clip(lower=0)]


def _dots(scores: pd.DataFrame, heading: str) -> Figure:
    figure, (axes,) = panels(1, 1, (COLUMN[0], 0.5 + 0.24 * len(scores)))
    lines = list(map(tuple, scores[ROW].to_numpy()))
    for place, (line, look) in enumerate(chosen_lines(scores, lines)):
        axes.errorbar(line.crr, place, xerr=_errors(line), color=look["color"], marker="o")
    axes.set_yticks(range(len(lines)), [row_title(row, scores.recipe) for row in lines])
    axes.set(xlabel="CRR (%)", ylim=(len(lines) - 0.5, -0.5))
    axes.grid(axis="x")
    figure.suptitle(heading)
    return figure


def _family_panels(scores: pd.DataFrame) -> tuple[Figure, list[_Line]]:
    """One panel for the methods with no metric, and one for each other, with a line a metric.

    The first recipe's lines are solid, and the others' broken.
    """
    no_metric, recipes = (
        scores.metric == "",
        list(dict.fromkeys(scores.recipe[scores.recipe != ""])),
    )
    scores = scores.assign(
        family=scores.method.mask(no_metric, "With no metric"),
        line=scores.metric.mask(no_metric, scores.method),
    )
    families, look = scores.groupby("family", sort=False), looks(scores.line)
    dashes = {"": "-"} | dict(zip(recipes, cycle(["-", "--", ":", "-."])))
    figure, grid = panels(len(families), 5, (2.2, 3.1), sharey=True)
    lines = []
    for axes, (family, rows) in zip(grid, families, strict=True):
        axes.set_title(title(str(family)))
        each = rows.groupby(["recipe", "line"], sort=False)
        for place, ((recipe, key), line) in enumerate(each):
            name = row_title([recipe if recipe not in recipes[:1] else "", "", key], recipes)
            style = look[str(key)] | {"label": f" {name}", "linestyle": dashes[str(recipe)]}
            shift = 0.06 * (place - (len(each) - 1) / 2)  # so that intervals do not overlap
            lines.append((axes, line, shift, style))
    return figure, lines


def _finish(figure: Figure, heading: str, x: str) -> Figure:
    for axes in figure.axes:
        axes.grid(axis="y")
        axes.legend(loc="lower right")
    figure.suptitle(heading)
    figure.supxlabel(x, fontsize="medium")
    figure.supylabel("CRR (%)", fontsize="medium")
    return figure
