"""The memory and run time that a job asks a cluster for, from the size of its input.

Each stage counts the float64 numbers that it holds at its peak, and its multiply-adds.
docs/performance.md compares the result with measured peaks.
"""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

from tksdl.plan.pieces import length
from tksdl.plan.sizes import Sizes

_BASE_MB = 600  # Python, the libraries, and a compiler at work
_BASE_MINUTES = 10
_SLOW_RATE = 2e9  # multiply-adds a second: a tenth or less of what a modern core does here

Piece = Mapping[str, str]  # a job's wildcards


class Needs(NamedTuple):
    mem_mb: int
    runtime: int  # minutes


def _needs(numbers: float, multiply_adds: float) -> Needs:
    minutes = _BASE_MINUTES + multiply_adds / _SLOW_RATE / 60
    return Needs(math.ceil(_BASE_MB + 8 * numbers / 1e6), math.ceil(minutes))


def decoding_needs(files: int, total_bytes: int) -> Needs:
    """The pixels are not known yet. Allow for two large photos at once, and a crop a second."""
    images = total_bytes / 1e5 if files == 1 else files  # One file is an archive or a matrix.
    return _needs(1e8 + 3e4 * images + total_bytes * (files == 1) / 4, _SLOW_RATE * images)


def job_needs(stage: str, sizes: Sizes, piece: Piece) -> Needs:
    return _STAGES.get(stage, _summary)(sizes, piece)


def _descriptors(sizes: Sizes, piece: Piece) -> Needs:
    rows = length(piece["rows"])
    return _needs(
        sizes.response_bytes + rows * (sizes.pixels + 1e4), 100 * rows * sizes.response_bytes
    )


def _distances(sizes: Sizes, piece: Piece) -> Needs:
    rows, columns = length(piece["rows"]), length(piece["columns"])
    numbers = 3 * (rows + columns) * sizes.set_bytes / 8 + 3 * rows * columns * sizes.parts
    plugin = sizes.settings["distances"]["metric"]["distance"]
    return _needs(
        numbers, rows * columns * sizes.parts * sizes.matrix_size**3 * (5 if plugin else 1)
    )


def _kernel(sizes: Sizes, piece: Piece) -> Needs:
    numbers = (
        2000 * sizes.rows * sizes.stored_parts + (2 * sizes.views + 4) * sizes.training_rows**2
    )
    return _needs(numbers, 100 * sizes.repeats * sizes.splits_a_repeat * sizes.rows**2)


def _learning(sizes: Sizes, piece: Piece) -> Needs:
    method, train = sizes.settings.get("predictions", {}), sizes.training_rows
    source, hidden = method.get("input", "kernel"), method.get("params", {}).get("n_hidden", 0)
    if source == "pixels":
        numbers = 3 * sizes.rows * sizes.pixels + 6 * sizes.rows * train
        work = sizes.pixels + 10 * train
    else:
        layers = sizes.stored_parts if source == "part_distances" else sizes.views
        numbers = (
            (3 * layers + 3) * sizes.rows * train + 2 * layers * train**2 + 2 * sizes.rows * hidden
        )
        work = 3 * layers * train + 2 * hidden * method.get("draws", 1)
    splits = length(piece["repeats"]) * sizes.splits_a_repeat
    return _needs(numbers + 4 * sizes.rows * sizes.people, splits * sizes.rows * train * work)


def _summary(sizes: Sizes, piece: Piece) -> Needs:
    """Splits, scores, tables and figures: a few numbers for each image and split."""
    return _needs(2e7 + 5e3 * sizes.images, 1e8 * sizes.images)


_STAGES: dict[str, Callable[[Sizes, Piece], Needs]] = {
    "gabor": _descriptors,
    "grcm": _descriptors,
    "distances": _distances,
    "kernel": _kernel,
    "codes": _learning,
    "predictions": _learning,
}
