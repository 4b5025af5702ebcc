"""Figures made of images: filters, responses, kernel matrices and confused faces."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.patches import Rectangle
from skimage.util import montage

from tksdl.arrays import Array, Floats
from tksdl.features.regions import Box
from tksdl.reporting.figures.style import ORANGE, panels
from tksdl.reporting.names import title


class Confusion(NamedTuple):
    image: Array
    name: str
    other_image: Array
    other_person: str
    percent: float


def filters_figure(kernels: Array) -> Figure:
    """Complex kernels (orientations, scales, h, w)."""
    figure = Figure((6.4, 4.4), layout="constrained")
    _bank(figure, kernels.real, cmap="RdBu_r", vmin=-1, vmax=1)
    figure.suptitle("The Gabor bank: real parts, each scaled to its peak")
    return figure


def responses_figure(image: Array, name: str, responses: Floats, boxes: list[Box]) -> Figure:
    """One face with its regions, above its responses (orientations, scales, h, w)."""
    figure = Figure((6.4, 7.0), layout="constrained")
    top, bottom = figure.subfigures(2, 1, squeeze=False, height_ratios=[1, 3])[:, 0]
    for axes, box in zip(top.subplots(1, len(boxes), squeeze=False)[0], boxes, strict=True):
        _face(axes, image)
        corner, size = (box.left - 0.5, box.top - 0.5), (box.right - box.left, box.bottom - box.top)
        axes.add_patch(Rectangle(corner, *size, fill=False, color=ORANGE, lw=2, clip_on=False))
    top.suptitle(f"The regions of {name}")
    _bank(bottom, responses, cmap="viridis", vmin=0, vmax=1)
    bottom.suptitle("Its Gabor magnitudes, each scaled to its peak")
    return figure


def kernels_figure(kernels: dict[str, tuple[Floats, float]], dataset: str) -> Figure:
    """Each kernel matrix and its γ, by its heading."""
    figure, grid = panels(len(kernels), 3, (3.0, 2.5))
    for axes, (heading, (matrix, bandwidth)) in zip(grid, kernels.items(), strict=True):
        figure.colorbar(axes.imshow(matrix, interpolation="antialiased"), shrink=0.85)
        axes.set_title(f"{heading}, γ = {float(f'{bandwidth:.4g}'):,.12g}")
    figure.suptitle(f"{title(dataset)}: the kernel between the first {len(matrix)} images")
    return figure


def confusions_figure(confusions: list[Confusion], heading: str) -> Figure:
    figure, grid = panels(max(len(confusions), 1), 4, (2.1, 1.75))
    grid[0].set_axis_off()
    for axes, (image, name, other, person, percent) in zip(grid, confusions, strict=False):
        _face(axes, np.hstack([image, np.full((len(image), 3), 255), other]))
        axes.set_title(f"{name[-28:]}\ntaken for {person[-14:]} in {percent:.0f}%", fontsize=8)
    figure.suptitle(heading if confusions else f"{heading}: none")
    return figure


def _face(axes: Axes, image: Array) -> None:
    axes.imshow(image, cmap="gray", vmin=0, vmax=255)
    axes.set_axis_off()


def _bank(figure: Figure | SubFigure, images: Floats, **colours: Any) -> None:
    """One picture, with a column for each orientation and a row for each scale."""
    orientations, scales, height, width = images.shape
    peaks = np.abs(images).max(axis=(2, 3), keepdims=True)
    tiles = (images / np.where(peaks > 0, peaks, 1)).swapaxes(0, 1).reshape(-1, height, width)
    gap = max(width // 25, 1)
    axes = figure.subplots()
    axes.imshow(
        montage(tiles, np.nan, grid_shape=(scales, orientations), padding_width=gap), **colours
    )
    angles = [f"{180 * u / orientations:.4g}°" for u in range(orientations)]
    axes.set_xticks((np.arange(orientations) + 0.5) * (width + gap), angles)
    axes.set_yticks((np.arange(scales) + 0.5) * (height + gap), [f"v = {v}" for v in range(scales)])
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
