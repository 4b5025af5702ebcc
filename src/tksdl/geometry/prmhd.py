"""The point-restricted modified Hausdorff distance (Eq. 9), with a reference in each lane."""

import math

import numpy as np

from tksdl.arrays import Floats
from tksdl.hardware.jit import compiled
from tksdl.hardware.lanes import LANES, aligned_zeros, filled, packed

_WIDTH = 2 * LANES  # Two registers a value keep the arithmetic units busy.


def prmhd(queries: Floats, references: Floats, lower_only: bool) -> Floats:
    """The mean distance between matching columns of Cholesky factors, packed column by column."""
    entries = queries.shape[1]
    size = math.isqrt(2 * entries)
    distances = np.zeros((len(queries), len(references)))
    _fill(queries, references, size, lower_only, aligned_zeros((entries + 4, _WIDTH)), distances)
    return distances


@compiled
def _fill(
    queries: Floats,
    references: Floats,
    size: int,
    lower_only: bool,
    scratch: Floats,
    distances: Floats,
) -> None:
    entries, last = queries.shape[1], len(queries) - 1
    y = packed(scratch, _WIDTH)  # the references' entries, then four results
    for first in range(0, len(references), _WIDTH):
        used = min(_WIDTH, len(references) - first)
        for k in range(entries):
            for lane in range(used):
                scratch[k, lane] = references[first + lane, k]

        for row in range(first if lower_only else 0, last + 1, 4):
            a, b = queries[row], queries[min(row + 1, last)]
            c, d = queries[min(row + 2, last)], queries[min(row + 3, last)]
            sum_a = sum_b = sum_c = sum_d = filled(y, 0)
            start = 0
            for length in range(size, 0, -1):
                square_a = square_b = square_c = square_d = filled(y, 0)
                for k in range(np.uint64(start), np.uint64(start + length)):
                    square_a += (y[k] - a[k]) * (y[k] - a[k])
                    square_b += (y[k] - b[k]) * (y[k] - b[k])
                    square_c += (y[k] - c[k]) * (y[k] - c[k])
                    square_d += (y[k] - d[k]) * (y[k] - d[k])
                sum_a, sum_b = sum_a + math.sqrt(square_a), sum_b + math.sqrt(square_b)
                sum_c, sum_d = sum_c + math.sqrt(square_c), sum_d + math.sqrt(square_d)
                start += length
            y[entries], y[entries + 1], y[entries + 2], y[entries + 3] = sum_a, sum_b, sum_c, sum_d
            for i in range(min(4, last + 1 - row)):
                for lane in range(used):
                    distances[row + i, first + lane] = scratch[entries + i, lane] / size
