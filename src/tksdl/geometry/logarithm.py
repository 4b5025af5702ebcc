"""Logarithms of many SPD matrices, one in each vector lane, without finding any eigenvalue.

With t = eˢ, Log T = ∫ [t / (1 + t) I - t (T + tI)⁻¹] ds. For a tridiagonal T each inverse takes
only d² steps, and the trapezoid rule converges fast.
"""

import math

import numpy as np

from tksdl.arrays import Floats
from tksdl.geometry.householder import transform_back, tridiagonalise
from tksdl.geometry.interleave import gather, lane_matrices, lane_vectors
from tksdl.hardware.jit import compiled, step
from tksdl.hardware.lanes import LANES, Lanes, filled, packed

# For matrices of trace 1, with eigenvalues down to 1e-8, the error is below 1e-9.
_STEP = 0.75
_SHIFTS = np.exp(12 - _STEP * np.arange(56))
_WEIGHTS = _STEP * _SHIFTS
_WEIGHTS[[0, -1]] /= -math.expm1(-_STEP)  # Beyond each end, the terms fall geometrically.
_IDENTITY_TERM = float(np.sum(_WEIGHTS / (1 + _SHIFTS)))
_LARGEST_TAIL = 3e-5


def logarithms(matrices: Floats) -> Floats:
    """The lower triangle of Log(A) for each matrix (n, d, d)."""
    size = matrices.shape[-1]
    found, tails = np.zeros(matrices.shape), np.empty(len(matrices))
    scales = 1 / np.einsum("nii->n", matrices)
    _fill(matrices, scales, lane_matrices(2, size), lane_vectors(14, size), found, tails)
    if (unsettled := ~(tails < _LARGEST_TAIL)).any():
        values, vectors = np.linalg.eigh(matrices[unsettled])
        found[unsettled] = (vectors * np.log(values)[:, None]) @ vectors.mT
    return found


@compiled
def _fill(
    matrices: Floats, scales: Floats, squares: Floats, vectors: Floats, found: Floats, tails: Floats
) -> None:
    size = matrices.shape[1]
    square, vector = packed(squares, LANES), packed(vectors, LANES)
    diagonal, below, work, ratios, inverses = (
        vector[0],
        vector[1],
        vector[2:6],
        vector[6:10],
        vector[10:],
    )
    for first in range(0, len(matrices), LANES):
        used = gather(matrices, first, scales, squares[0])
        tridiagonalise(square[0], size, diagonal, below, square[1], work)
        squares[0] = 0
        for node in range(0, len(_SHIFTS), 4):
            _invert_diagonals(diagonal, below, size, node, ratios, inverses)
            _subtract_inverses(square[0], size, node, ratios, inverses)
        transform_back(square[0], size, square[1], work)
        for lane in range(used):
            log, tail = found[first + lane], 0.0
            for i in range(size):
                for j in range(i + 1):
                    log[i, j] = squares[0, i, j, lane]
                log[i, i] += _IDENTITY_TERM - math.log(scales[first + lane])
                tail += _SHIFTS[-1] * abs(vectors[-1, i, lane])
            tails[first + lane] = tail


@step
def _invert_diagonals(
    diagonal: Lanes, below: Lanes, size: int, node: int, ratios: Lanes, inverses: Lanes
) -> None:
    """For four nodes: the diagonal of G = (T + tI)⁻¹, and G[i, j] / G[i, j + 1] for j < i."""
    for k in range(4):
        inverses[k, 0] = 1 / (diagonal[0] + _SHIFTS[node + k])
    for j in range(size - 1):
        for k in range(4):
            ratios[k, j] = -1 * below[j + 1] * inverses[k, j]
            inverses[k, j + 1] = 1 / (
                diagonal[j + 1] + _SHIFTS[node + k] + below[j + 1] * ratios[k, j]
            )
    for j in range(size - 2, -1, -1):
        for k in range(4):
            inverses[k, j] += ratios[k, j] * ratios[k, j] * inverses[k, j + 1]


@step
def _subtract_inverses(total: Lanes, size: int, node: int, ratios: Lanes, inverses: Lanes) -> None:
    tiny = filled(total, 1e-100)  # Products must not become denormal, which is slow.
    for i in range(size):
        g0, g1 = _WEIGHTS[node] * inverses[0, i], _WEIGHTS[node + 1] * inverses[1, i]
        g2, g3 = _WEIGHTS[node + 2] * inverses[2, i], _WEIGHTS[node + 3] * inverses[3, i]
        total[i, i] -= (g0 + g1) + (g2 + g3)
        for back in range(i):
            j = np.uint64(i - 1 - back)
            g0, g1 = g0 * ratios[0, j] + tiny, g1 * ratios[1, j] + tiny
            g2, g3 = g2 * ratios[2, j] + tiny, g3 * ratios[3, j] + tiny
            total[i, j] -= (g0 + g1) + (g2 + g3)
