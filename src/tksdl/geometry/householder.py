"""Compiled Householder steps on symmetric matrices in vector lanes. None has a branch.

Reflecting S by H = I - β u uᵀ is an update S -= v wᵀ + w vᵀ. Each step leaves its update to the
next, which passes over S anyway. `work` holds the four vectors u, p, v and w.
"""

import math

from tksdl.hardware.jit import step
from tksdl.hardware.lanes import Lanes, filled


@step
def tridiagonalise(
    s: Lanes, size: int, diagonal: Lanes, below: Lanes, reflectors: Lanes, work: Lanes
) -> None:
    """Reduce the lower triangle of S to T, last row first. `below[i]` is T[i, i - 1].

    Row i of `reflectors` gets that step's u, of length i, followed by β.
    """
    u, v, w, zero = work[0], work[2], work[3], filled(s, 0)
    _clear(work, size)
    for last in range(size - 1, 0, -1):
        diagonal[last] = s[last, last] - 2 * v[last] * w[last]
        norm_square = zero
        for j in range(last):
            reflectors[last, j] = u[j] = s[last, j] - v[last] * w[j] - w[last] * v[j]
            norm_square += u[j] * u[j]

        nudge = math.copysign(1e-100, u[last - 1])  # gives even a row of zeros a reflector
        pivot = u[last - 1] + nudge
        norm = math.copysign(math.sqrt(norm_square + nudge * (pivot + u[last - 1])), pivot)
        below[last], u[last] = zero - norm, zero
        reflectors[last, last - 1] = u[last - 1] = pivot + norm
        reflectors[last, last] = 1 / (norm * (norm + pivot))
        _reflect(s, last, reflectors[last, last], work)
    diagonal[0], below[0] = s[0, 0] - 2 * v[0] * w[0], zero


@step
def transform_back(f: Lanes, size: int, reflectors: Lanes, work: Lanes) -> None:
    """Turn a function of T into that function of S, by the reflectors in reverse."""
    _clear(work, size)
    for last in range(1, size):
        for j in range(last):
            work[0, j] = reflectors[last, j]
        _reflect(f, size, reflectors[last, last], work)
    _update_and_multiply(f, size, work[2], work[3], work[0], work[1])


@step
def _clear(work: Lanes, size: int) -> None:
    for j in range(size + 1):
        work[0, j] = work[2, j] = work[3, j] = filled(work, 0)


@step
def _reflect(s: Lanes, size: int, beta: Lanes, work: Lanes) -> None:
    """Make the last step's update, and prepare this one's."""
    u, p, v, w = work[0], work[1], work[2], work[3]
    _update_and_multiply(s, size, v, w, u, p)
    along = filled(s, 0)
    for j in range(size):
        along += u[j] * p[j]
    along *= 0.5 * beta
    for j in range(size):
        v[j], w[j] = u[j], beta * (p[j] - along * u[j])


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
