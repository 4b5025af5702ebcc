"""The affine-invariant distance (Eq. 6), for several pairs at once, one in each vector lane.

With Cholesky factors A and B, the λ of Eq. 6 are the eigenvalues of M Mᵀ, M = A⁻¹B. Householder
steps bring that to a tridiagonal T, and an integral of determinants gives Σ ln²λ without finding
any λ. No step has a branch, so all lanes take the same path.
"""

import math

import numpy as np

from tksdl.arrays import Floats
from tksdl.hardware.jit import compiled, step
from tksdl.hardware.lanes import LANES, Lanes, aligned_zeros, filled, packed

_STEP = 0.75  # of the trapezoid rule, whose relative error is then 1e-10
_NODES = 28
_LARGEST_TAIL = 1e-4  # The last node passes this when some λ or 1/λ nears 1e5.
_SMALLEST_SQUARE = 1e-3  # Below this the integral cancels.


def airm(queries: Floats, references: Floats, lower_only: bool) -> Floats:
    """Distances (m, n) between Cholesky factors (m, d, d) and (n, d, d)."""
    size = queries.shape[-1]
    padded = -(-size // 4) * 4
    squares = np.ones((len(queries), len(references)))
    matrices, vectors = aligned_zeros((3, padded, padded, LANES)), aligned_zeros((7, padded, LANES))
    _squared_distances(queries, references, lower_only, matrices, vectors, squares)

    unsettled = ~((squares > _SMALLEST_SQUARE) & (squares < np.inf))
    for row in np.flatnonzero(unsettled.any(axis=1)):
        squares[row, unsettled[row]] = _by_singular_values(queries[row], references[unsettled[row]])
    return np.sqrt(squares)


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
    lower_only: bool,
    matrices: Floats,
    vectors: Floats,
    squares: Floats,
) -> None:
    """Fill `squares`, with NaN where the integral cannot be trusted.

    Factors are scaled to determinant 1, which centres the spectrum; the scales add a known term.
    """
    size = queries.shape[1]
    square, vector = packed(matrices, LANES), packed(vectors, LANES)
    query_scales, reference_scales = _log_scales(queries), _log_scales(references)
    for first in range(0, len(references), LANES):
        used = min(LANES, len(references) - first)
        for lane in range(LANES):
            index = first + min(lane, used - 1)
            shrink = math.exp(-reference_scales[index])
            for i in range(size):
                for j in range(i + 1):
                    matrices[0, i, j, lane] = references[index, i, j] * shrink

        for row in range(first if lower_only else 0, len(queries)):
            _solve(queries[row], square[0], math.exp(query_scales[row]), square[1])
            _times_transpose(square[1], size, square[2])
            _tridiagonalise(square[2], size, vector)
            vector[6, 0], vector[6, 1] = _integrate(vector[0], vector[1], size)
            for lane in range(used):
                integral, tail = vectors[6, 0, lane], vectors[6, 1, lane]
                offset = 2 * (query_scales[row] - reference_scales[first + lane])
                total = integral + size * offset * offset
                squares[row, first + lane] = total if tail < _LARGEST_TAIL else math.nan


@step
def _log_scales(factors: Floats) -> Floats:
    """The mean logarithm of each factor's diagonal."""
    count, size, _ = factors.shape
    scales = np.empty(count)
    for index in range(count):
        total = 0.0
        for i in range(size):
            total += math.log(factors[index, i, i])
        scales[index] = total / size
    return scales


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
def _tridiagonalise(s: Lanes, size: int, vector: Lanes) -> None:
    """Reduce S, last row first. `vector` gets the diagonal and the squared off-diagonal."""
    diagonal, off_squares = vector[0], vector[1]
    u, p, v, w = vector[2], vector[3], vector[4], vector[5]
    zero = filled(s, 0)
    for j in range(size):
        v[j] = w[j] = zero
    # Each step leaves its update S -= v wᵀ + w vᵀ to the next, which passes over S anyway.
    for last in range(size - 1, 0, -1):
        diagonal[last] = s[last, last] - 2 * v[last] * w[last]
        norm_square = filled(s, 0)
        for j in range(last):
            u[j] = s[last, j] - v[last] * w[j] - w[last] * v[j]
            norm_square += u[j] * u[j]
        off_squares[last] = norm_square

        nudge = math.copysign(1e-100, u[last - 1])  # gives even a row of zeros a reflector
        pivot = u[last - 1] + nudge
        norm = math.copysign(math.sqrt(norm_square + nudge * (pivot + u[last - 1])), pivot)
        u[last - 1], u[last] = pivot + norm, zero
        beta = 1 / (norm * (norm + pivot))

        _update_and_multiply(s, last, v, w, u, p)
        along = zero
        for j in range(last):
            along += u[j] * p[j]
        along *= 0.5 * beta
        for j in range(last):
            v[j], w[j] = u[j], beta * (p[j] - along * u[j])
    diagonal[0], off_squares[0] = s[0, 0] - 2 * v[0] * w[0], zero


@step
def _update_and_multiply(s: Lanes, size: int, v: Lanes, w: Lanes, u: Lanes, p: Lanes) -> None:
    """S -= v wᵀ + w vᵀ and then p = S u, in one pass over the lower triangle, by pairs of rows."""
    for i in range(0, size, 2):
        v0, w0, u0, v1, w1, u1 = v[i], w[i], u[i], v[i + 1], w[i + 1], u[i + 1]
        p0 = p1 = filled(s, 0)
        for j in range(i):
            vj, wj, uj = v[j], w[j], u[j]
            upper, lower = s[i, j] - v0 * wj - w0 * vj, s[i + 1, j] - v1 * wj - w1 * vj
            s[i, j], s[i + 1, j] = upper, lower
            p0 += upper * uj
            p1 += lower * uj
            p[j] = p[j] + upper * u0 + lower * u1
        first = s[i, i] - 2 * v0 * w0
        between = s[i + 1, i] - v1 * w0 - w1 * v0
        second = s[i + 1, i + 1] - 2 * v1 * w1
        s[i, i], s[i + 1, i], s[i + 1, i + 1] = first, between, second
        p[i], p[i + 1] = p0 + first * u0 + between * u1, p1 + between * u0 + second * u1


@step
def _integrate(diagonal: Lanes, off_squares: Lanes, size: int) -> tuple[Lanes, Lanes]:
    """Σ ln²λ = ∫ ln[det(cT + (1-c)I) det((1-c)T + cI) / det T] ds, with c = 1 / (1 + eˢ).

    The integrand is even, and falls like e⁻ˢ beyond the last node, whose value is also returned.
    """
    determinant = _determinants(diagonal, off_squares, size, 0.0)
    total = value = filled(diagonal, 0)
    for node in range(_NODES):
        c = 1 / (1 + math.exp((node + 0.5) * _STEP))
        value = math.log(_determinants(diagonal, off_squares, size, c) / determinant)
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
