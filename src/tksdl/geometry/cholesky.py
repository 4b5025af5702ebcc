"""Cholesky factors of many small matrices, one in each vector lane."""

import math

import numpy as np

from tksdl.arrays import Array, Floats
from tksdl.geometry.interleave import gather, lane_matrices
from tksdl.hardware.jit import compiled, step
from tksdl.hardware.lanes import LANES, Lanes, packed


def cholesky(matrices: Floats) -> Floats:
    """Lower factors (n, d, d) of matrices that are known to be positive definite."""
    factors = np.zeros(matrices.shape)
    _factor_all(matrices, np.zeros(len(matrices)), lane_matrices(1, matrices.shape[-1])[0], factors)
    return factors


def exceeds(matrices: Floats, floors: Floats) -> Array:
    """Whether all eigenvalues of each matrix lie above its floor."""
    corners = np.empty((len(matrices), 1, 1))
    _factor_all(matrices, floors, lane_matrices(1, matrices.shape[-1])[0], corners)
    return corners[:, 0, 0] > 0


@compiled
def _factor_all(matrices: Floats, shifts: Floats, scratch: Floats, corners: Floats) -> None:
    """Factor each A - shift I, and keep as much of the factor's last corner as `corners` holds.

    A failure anywhere reaches the last entry as NaN.
    """
    size, kept, ones = matrices.shape[1], corners.shape[1], np.ones(len(matrices))
    for first in range(0, len(matrices), LANES):
        used = gather(matrices, first, ones, scratch)
        for i in range(size):
            for lane in range(used):
                scratch[i, i, lane] -= shifts[first + lane]
        _factor(packed(scratch, LANES), size)
        for i in range(kept):
            source = scratch[size - kept + i, size - kept :]
            for lane in range(used):
                for j in range(i + 1):
                    corners[first + lane, i, j] = source[j, lane]


@step
def _factor(a: Lanes, size: int) -> None:
    """In place, column by column, four rows at a time."""
    for j in range(size):
        for i in range(j - j % 4, size, 4):
            a0, a1, a2, a3 = a[i, j], a[i + 1, j], a[i + 2, j], a[i + 3, j]
            for k in range(j):
                a0 -= a[i, k] * a[j, k]
                a1 -= a[i + 1, k] * a[j, k]
                a2 -= a[i + 2, k] * a[j, k]
                a3 -= a[i + 3, k] * a[j, k]
            a[i, j], a[i + 1, j], a[i + 2, j], a[i + 3, j] = a0, a1, a2, a3
        inverse = 1 / math.sqrt(a[j, j])
        for i in range(j, size):
            a[i, j] *= inverse
