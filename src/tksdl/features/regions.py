"""Rectangles of an image, given as grids."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from tksdl.arrays import Floats, Indices
from tksdl.errors import InputError

PAPER_REGIONS = ("1x1", "1x2", "2x1")  # whole; left, right; top, bottom


class Box(NamedTuple):
    top: int
    bottom: int
    left: int
    right: int

    def holds(self, other: Box) -> bool:
        rows = self.top <= other.top and other.bottom <= self.bottom
        return rows and self.left <= other.left and other.right <= self.right


def grid_shapes(regions: Sequence[str]) -> list[tuple[int, int]]:
    """["4x2", ...] → [(4, 2), ...], as rows and columns."""
    matches = [re.fullmatch(r"([1-9]\d*) *[xX×] *([1-9]\d*)", str(grid)) for grid in regions]
    if not matches or not all(matches):
        raise InputError(f"regions is {regions!r}. Use a list of grids, such as ['1x1', '4x2'].")
    return [(int(match[1]), int(match[2])) for match in matches if match]


def region_boxes(
    regions: Sequence[str], height: int, width: int, overlap: bool = False
) -> list[Box]:
    """The cells of each grid, row by row. Those that `overlap` share half with each neighbour."""
    boxes = []
    for rows, columns in grid_shapes(regions):
        if rows > height or columns > width:
            raise InputError(
                f"An image of {height} x {width} pixels cannot be cut into {rows}x{columns} "
                "regions. Use larger images or a coarser grid."
            )
        down, across = _spans(height, rows, overlap), _spans(width, columns, overlap)
        boxes += [Box(*ys, *xs) for ys, xs in product(down, across)]
    return boxes


@lru_cache
def region_cells(
    regions: tuple[str, ...], height: int, width: int, overlap: bool
) -> tuple[Indices, Floats]:
    """The grid that all the regions' edges draw, and which of its cells each region holds."""
    boxes = region_boxes(regions, height, width, overlap)
    ys = sorted({y for box in boxes for y in (box.top, box.bottom)})
    xs = sorted({x for box in boxes for x in (box.left, box.right)})
    cells = [Box(*rows, *columns) for rows, columns in product(pairwise(ys), pairwise(xs))]
    return np.array(cells), np.array([[box.holds(cell) for cell in cells] for box in boxes], float)


def _spans(length: int, count: int, overlap: bool) -> list[tuple[int, int]]:
    edges = [length * i // (count + overlap) for i in range(count + overlap + 1)]
    return list(zip(edges, edges[1 + overlap :], strict=False))
