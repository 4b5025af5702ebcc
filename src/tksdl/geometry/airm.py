"""The affine-invariant distance (Eq. 6), for several pairs at once, one in each vector lane.

With Cholesky factors A and B, the λ of Eq. 6 are the eigenvalues of M Mᵀ, M = A⁻¹B. Householder
steps bring that to a tridiagonal T, and an integral of determinants gives Σ ln²λ without finding
any λ. No step has a branch, so all lanes take the same path.
"""

import math

import numpy as np

from tksdl.arrays import Floats
from tksdl.geometry.householder import tridiagonalise
from tksdl.geometry.interleave import gather, lane_matrices, lane_vectors
from tksdl.hardware.jit import compiled, step
from tksdl.hardware.lanes import LANES, Lanes, filled, packed

_STEP = 0.75  # of the trapezoid rule, whose relative error is then 1e-10
_NODES = 1 / (1 + np.exp((np.arange(28) + 0.5) * _STEP))
_RUNS = (0, 1, 2, 4, 8, 27, 28)  # Nodes in a run share one logarithm; longer runs could overflow.
_LARGEST_TAIL = 1e-4  # The last node passes this when some λ or 1/λ nears 1e5.
_SMALLEST_SQUARE = 1e-3  # Below this the integral cancels.


def airm(queries: Floats, references: Floats, lower_only: bool) -> Floats:
    """Distances (m, n) between Cholesky factors (m, d, d) and (n, d, d)."""
    size = queries.shape[-1]
    squares = np.ones((len(queries), len(references)))
    scales = _scales(queries), _scales(references)
    scratch = lane_matrices(4, size), lane_vectors(7, size)
    _squared_distances(queries, references, *scales, lower_only, *scratch, squares)

    unsettled = ~((squares > _SMALLEST_SQUARE) & (squares < np.inf))
    for row in np.flatnonzero(unsettled.any(axis=1)):
        squares[row, unsettled[row]] = _by_singular_values(queries[row], references[unsettled[row]])
    return np.sqrt(squares)


def _scales(factors: Floats) -> Floats:
    return np.log(np.einsum("nii->ni", factors)).mean(axis=1)


def _by_singular_values(query: Floats, references: Floats) -> Floats:
    """Squared distances, slowly and to full precision, for very near and very far pairs."""
    squares = np.zeros(len(references))
    differ = (references != query).any(axis=(1, 2))
    singular_values = np.linalg.svdvals(np.linalg.solve(query, references[differ]))
    squares[differ] = np.sum((2 * np.log(singular_values)) ** 2, axis=1)
    return squares


@compiled
def _squared_distances(
    queries: Floats,
    references: Floats,
    query_scales: Floats,
    reference_scales: Floats,
    lower_only: bool,
    matrices: Floats,
    vectors: Floats,
    squares: Floats,
) -> None:
    """Fill `squares`, with NaN where the integral cannot be trusted.

    A scale is the mean logarithm of a factor's diagonal. Dividing it out centres the spectrum, and
    adds a known term.
    """
    size, shrinks = queries.shape[1], np.exp(-reference_scales)
    square, vector = packed(matrices, LANES), packed(vectors, LANES)
    for first in range(0, len(references), LANES):
        used = gather(references, first, shrinks, matrices[0])
        for row in range(first + 1 if lower_only else 0, len(queries)):
            _solve(queries[row], square[0], math.exp(query_scales[row]), square[1])
            _times_transpose(square[1], size, square[2])
            tridiagonalise(square[2], size, vector[0], vector[1], square[3], vector[2:6])
            vector[6, 0], vector[6, 1] = _integrate(vector[0], vector[1], size)
            for lane in range(min(used, row - first) if lower_only else used):
                integral, tail = vectors[6, 0, lane], vectors[6, 1, lane]
                offset = 2 * (query_scales[row] - reference_scales[first + lane])
                total = integral + size * offset * offset
                squares[row, first + lane] = total if tail < _LARGEST_TAIL else math.nan


@step
def _solve(a: Floats, b: Lanes, scale: float, m: Lanes) -> None:
    """M = scale A⁻¹B, by forward substitution, four columns at a time."""
    size = len(a)
    for j in range(0, size, 4):
        for i in range(j, size):
            m0, m1 = b[i, j] * scale, b[i, j + 1] * scale
            m2, m3 = b[i, j + 2] * scale, b[i, j + 3] * scale
            for k in range(j, i):
                m0 -= a[i, k] * m[k, j]
                m1 -= a[i, k] * m[k, j + 1]
                m2 -= a[i, k] * m[k, j + 2]
                m3 -= a[i, k] * m[k, j + 3]
            inverse = 1 / a[i, i]
            m[i, j], m[i, j + 1] = m0 * inverse, m1 * inverse
            m[i, j + 2], m[i, j + 3] = m2 * inverse, m3 * inverse


@step
def _times_transpose(m: Lanes, size: int, s: Lanes) -> None:
    """The lower triangle of S = M Mᵀ, four columns at a time."""
    for j in range(0, size, 4):
        for i in range(j, size):
            s0 = s1 = s2 = s3 = filled(m, 0)
            for k in range(j + 4):
                s0 += m[i, k] * m[j, k]
                s1 += m[i, k] * m[j + 1, k]
                s2 += m[i, k] * m[j + 2, k]
                s3 += m[i, k] * m[j + 3, k]
            s[i, j], s[i, j + 1], s[i, j + 2], s[i, j + 3] = s0, s1, s2, s3


@step
def _integrate(diagonal: Lanes, below: Lanes, size: int) -> tuple[Lanes, Lanes]:
    """Σ ln²λ = ∫ ln[det(cT + (1-c)I) det((1-c)T + cI) / det T] ds, with c = 1 / (1 + eˢ).

    The integrand is even, and falls like e⁻ˢ beyond the last node, whose value is also returned.
    """
    for k in range(size):
        below[k] *= below[k]
    inverse = 1 / _determinants(diagonal, below, size, 0.0)
    total = value = filled(diagonal, 0)
    for run in range(len(_RUNS) - 1):
        product = filled(diagonal, 1)
        for node in range(_RUNS[run], _RUNS[run + 1]):
            product *= _determinants(diagonal, below, size, _NODES[node]) * inverse
        value = math.log(product)
        total += value
    return 2 * _STEP * (total + value / math.expm1(_STEP)), value


@step
def _determinants(diagonal: Lanes, off_squares: Lanes, size: int, c: float) -> Lanes:
    """det(cT + (1-c)I) det((1-c)T + cI), each by the three-term recurrence."""
    rest = 1 - c
    p = q = p_before = q_before = filled(diagonal, 1)
    for k in range(size):
        a, b = diagonal[k], off_squares[k]
        p, p_before = (c * a + rest) * p - c * c * b * p_before, p
        q, q_before = (rest * a + c) * q - rest * rest * b * q_before, q
    return p * q
