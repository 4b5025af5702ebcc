"""The figures of the KLDA poster."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tksdl.arrays import Array, Floats, Indices
from tksdl.reporting.figures.style import BLUE, ORANGE, SKY, line_looks, panels


def separation_figure(
    points: Floats, projections: Floats, classes: Indices, names: list[str]
) -> Figure:
    figure, (before, after) = panels(2, 2, (3.2, 2.9))
    _scatter(before, points, classes, names)
    before.set(title="No line separates the classes", xlabel="x", ylabel="y", aspect="equal")
    _scatter(after, np.column_stack([np.arange(len(points)), projections]), classes, names)
    after.set(title="After KLDA, each class is one value", xlabel="Point", ylabel="Projection")
    after.legend(loc="center right")
    return figure


def matrices_figure(matrices: dict[str, Floats], sizes: list[int]) -> Figure:
    figure, grid = panels(len(matrices), 3, (2.7, 2.2))
    for axes, (name, matrix) in zip(grid, matrices.items(), strict=True):
        reach = np.abs(matrix).max()
        figure.colorbar(axes.imshow(matrix, cmap="RdBu_r", vmin=-reach, vmax=reach), shrink=0.8)
        middles, numbers = (
            np.cumsum(sizes) - np.add(sizes, 1) / 2,
            [str(i + 1) for i in range(len(sizes))],
        )
        axes.set_xticks(middles, numbers)
        axes.set_yticks(middles, numbers)
        axes.set(title=name, xlabel="Class")
    figure.suptitle(f"The block structure for classes of {', '.join(map(str, sizes))} samples")
    return figure


def plane_figure(
    points: Floats,
    classes: Indices,
    names: list[str],
    heading: str,
    held_out: Indices | None = None,
) -> Figure:
    """Samples on a plane. Those that were `held_out` are hollow."""
    figure, (axes,) = panels(1, 1, (5.6, 3.6))
    points = np.column_stack([points, np.arange(len(points), dtype=float)])[
        :, :2
    ]  # Two classes have one axis.
    hollow = np.isin(np.arange(len(points)), [] if held_out is None else held_out)
    if hollow.any():
        _scatter(
            axes,
            points[hollow],
            classes[hollow],
            [f"{n}, held out" for n in names],
            markerfacecolor="none",
        )
    bold = {"markersize": 9, "markeredgecolor": "black"} if hollow.any() else {}
    _scatter(axes, points[~hollow], classes[~hollow], names, **bold)
    axes.set(xlabel="First direction", ylabel="Second direction")
    figure.legend(loc="outside right center")
    figure.suptitle(heading)
    return figure


def eigenvectors_figure(
    vectors: Floats, classes: Indices, names: list[str], heading: str
) -> Figure:
    figure, (axes,) = panels(1, 1, (5.6, 3.0))
    ordered, ends = vectors[np.argsort(classes, kind="stable")], np.bincount(classes).cumsum()
    for index, (colour, marker) in enumerate([(SKY, "s"), (BLUE, "o")][: vectors.shape[1]]):
        axes.plot(
            ordered[:, index], marker, color=colour, markersize=6 - 3 * index, label=f"β{index + 1}"
        )
    for end in ends[:-1]:
        axes.axvline(end - 0.5, color="0.8", linewidth=0.8)
    top = axes.secondary_xaxis("top")
    top.set_xticks(ends - (np.bincount(classes) + 1) / 2, names)
    axes.set(xlabel="Element", ylabel="Value")
    figure.legend(loc="outside right center")
    figure.suptitle(heading)
    return figure


def ridge_figure(curves: dict[str, pd.DataFrame]) -> Figure:
    figure, grid = panels(len(curves), 2, (3.4, 2.8), sharey=True)
    for axes, (heading, curve) in zip(grid, curves.items(), strict=True):
        axes.plot(curve.training.to_numpy(), "s--", color=ORANGE, markersize=6, label="training")
        axes.plot(curve.held_out.to_numpy(), "o-", color=BLUE, label="held out")
        axes.set_xticks(range(len(curve)), [f"{alpha:g}" for alpha in curve.index], fontsize=8)
        axes.set(title=heading, xlabel="alpha")
        axes.grid(axis="y")
    grid[0].set_ylabel("Accuracy (%)")
    grid[0].legend(loc="lower right")
    return figure


def confusion_figure(confusions: dict[str, Array], names: list[str], heading: str) -> Figure:
    figure, grid = panels(len(confusions), 4, (2.1, 2.4), sharey=True)
    for axes, (name, counts) in zip(grid, confusions.items(), strict=True):
        shares = counts / counts.sum(axis=1, keepdims=True)
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        for (row, column), count in np.ndenumerate(counts):
            axes.text(
                column,
                row,
                str(count),
                ha="center",
                va="center",
                color="w" if shares[row, column] > 0.6 else "k",
            )
        axes.set_xticks(range(len(names)), names)
        axes.set_yticks(range(len(names)), names)
        axes.set(title=name, xlabel="Predicted")
    grid[0].set_ylabel("True")
    figure.suptitle(heading)
    return figure


def _scatter(axes: Axes, points: Floats, classes: Indices, names: list[str], **style: Any) -> None:
    for index, (name, look) in enumerate(zip(names, line_looks(), strict=False)):
        look |= {"linestyle": "", "markersize": 4.5} | style
        axes.plot(*points[classes == index].T, label=name, **look)
