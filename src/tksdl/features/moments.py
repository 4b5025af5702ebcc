"""Second moments of each pixel's features, summed over rectangles."""

import numpy as np

from tksdl.arrays import Floats, Indices
from tksdl.hardware.jit import compiled, step
from tksdl.hardware.lanes import LANES, Lanes, aligned_zeros, filled, packed

_BATCH = 256  # pixels whose features, in float64, stay in the CPU's cache


def cell_moments(responses: Floats, cells: Indices) -> Floats:
    """Σ zzᵀ with z = [1, x, y, responses], over each cell (top, bottom, left, right)."""
    size = len(responses) + 3
    padded = -(-size // 4) * 4
    moments = np.empty((len(cells), size, size))
    # The spare lanes keep rows from falling on the same cache sets.
    batch = aligned_zeros((padded, _BATCH // LANES + 1, LANES))
    sums = aligned_zeros((padded, padded, LANES))
    _fill(np.ascontiguousarray(responses), cells, batch, sums, moments)
    return moments


@compiled
def _fill(responses: Floats, cells: Indices, batch: Floats, sums: Floats, moments: Floats) -> None:
    z, size = batch.reshape(len(batch), -1), moments.shape[1]
    for cell, (top, bottom, left, right) in enumerate(cells):
        y, x = top, left
        while y < bottom:
            count = 0
            while y < bottom and count < _BATCH:
                run = min(right - x, _BATCH - count)
                _copy_run(responses, y, x, run, z, count)
                count, x = count + run, x + run
                if x == right:
                    y, x = y + 1, left
            groups = -(-count // LANES)
            for i in range(size):
                for k in range(count, groups * LANES):
                    z[i, k] = 0
            _add_products(packed(batch, LANES), groups, packed(sums, LANES))
        for i in range(size):
            for j in range(i + 1):
                total = 0.0
                for lane in range(LANES):
                    total += sums[i, j, lane]
                    sums[i, j, lane] = 0
                moments[cell, i, j] = moments[cell, j, i] = total


@step
def _copy_run(responses: Floats, y: int, x: int, run: int, z: Floats, start: int) -> None:
    """The features of `run` pixels of one row."""
    source, target = np.uint64(x), np.uint64(start)  # unsigned, so the loops vectorise
    for k in range(np.uint64(run)):
        z[0, target + k], z[1, target + k], z[2, target + k] = 1, source + k, y
    for f in range(len(responses)):
        for k in range(np.uint64(run)):
            z[3 + f, target + k] = responses[f, y, source + k]


@step
def _add_products(z: Lanes, groups: int, sums: Lanes) -> None:
    """Add to the lower triangle of z zᵀ, in blocks of four rows by two columns."""
    for i in range(0, len(z), 4):
        for j in range(0, i + 4, 2):
            a0 = a1 = a2 = a3 = b0 = b1 = b2 = b3 = filled(z, 0)
            for k in range(groups):
                a, b = z[j, k], z[j + 1, k]
                a0, b0 = a0 + z[i, k] * a, b0 + z[i, k] * b
                a1, b1 = a1 + z[i + 1, k] * a, b1 + z[i + 1, k] * b
                a2, b2 = a2 + z[i + 2, k] * a, b2 + z[i + 2, k] * b
                a3, b3 = a3 + z[i + 3, k] * a, b3 + z[i + 3, k] * b
            for row, (a, b) in enumerate(((a0, b0), (a1, b1), (a2, b2), (a3, b3))):
                sums[i + row, j] += a
                sums[i + row, j + 1] += b
