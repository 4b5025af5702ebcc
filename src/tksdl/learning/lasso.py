"""The lasso for many targets that share a Gram matrix, solved exactly by an active set.

Faces are so alike that coordinate descent needs thousands of sweeps. Here each step adds the atom
that most violates optimality, or drops one whose sign would flip, and updates a Cholesky factor.
"""

import math

import numpy as np

from tksdl.arrays import Floats, Indices, even_slices
from tksdl.hardware.jit import compiled, step
from tksdl.hardware.threads import for_each

_JITTER = 1e-11  # on the unit diagonal, so that atoms may be linearly dependent
_TOLERANCE = 1e-9


def lasso(gram: Floats, products: Floats, alpha: float) -> Floats:
    """For each row k of `products`, the a that minimises ½ aᵀGa - aᵀk + alpha ‖a‖₁."""
    gram, products = np.array(gram, order="C"), np.array(products, order="C")
    codes = np.zeros_like(products)
    for_each(
        lambda rows: _solve_rows(gram, products[rows], float(alpha), codes[rows]),
        even_slices(len(products), 64),
    )
    return codes


@compiled
def _solve_rows(gram: Floats, products: Floats, alpha: float, codes: Floats) -> None:
    size = len(gram)
    factor, active = np.empty((size, size)), np.empty(size, np.int64)
    signs, goal, slack = np.empty(size), np.empty(size), np.empty(size)
    for row in range(len(products)):
        code, count = codes[row], 0
        for _ in range(20 * size):  # The objective falls at each step; this only bounds rounding.
            atom = _most_violating(gram, products[row], code, active[:count], slack)
            if abs(slack[atom]) <= alpha + _TOLERANCE:
                break
            signs[atom], active[count] = math.copysign(1, slack[atom]), atom
            count += 1
            _append(factor, gram[atom], active[:count])
            while count:
                for i in range(count):
                    goal[i] = products[row, active[i]] - alpha * signs[active[i]]
                _forward(factor, goal[:count])
                _backward(factor, goal[:count])
                blocked = _advance(code, goal, signs, active[:count])
                if blocked < 0:
                    break
                _remove(factor, active[:count], blocked)
                count -= 1


@step
def _most_violating(gram: Floats, k: Floats, code: Floats, active: Indices, slack: Floats) -> int:
    """The inactive atom that correlates most with the residual. `slack` gets k - Ga."""
    for j in range(len(k)):
        slack[j] = k[j]
    for atom in active:
        weight, column = code[atom], gram[atom]
        for j in range(len(k)):
            slack[j] -= weight * column[j]
    for atom in active:
        slack[atom] = 0
    best, largest = 0, 0.0
    for j in range(len(k)):
        if abs(slack[j]) > largest:
            best, largest = j, abs(slack[j])
    return best


@step
def _advance(code: Floats, goal: Floats, signs: Floats, active: Indices) -> int:
    """Move toward the goal until a weight reaches zero. Return its position, or -1."""
    share, blocked = 1.0, -1
    for i, atom in enumerate(active):
        if goal[i] * signs[atom] < 0 and code[atom] / (code[atom] - goal[i]) <= share:
            share, blocked = code[atom] / (code[atom] - goal[i]), i
    for i, atom in enumerate(active):
        code[atom] = 0 if i == blocked else code[atom] + share * (goal[i] - code[atom])
    return blocked


@step
def _append(factor: Floats, column: Floats, active: Indices) -> None:
    """Give the factor a row for the last active atom."""
    last = len(active) - 1
    row = factor[last]
    for i in range(last + 1):
        row[i] = column[active[i]]
    _forward(factor, row[:last])
    for i in range(last):
        row[last] -= row[i] * row[i]
    row[last] = math.sqrt(max(row[last], 0) + _JITTER)


@step
def _remove(factor: Floats, active: Indices, position: int) -> None:
    """Delete a row of the factor, and make it triangular again by Givens rotations."""
    count = len(active) - 1
    for i in range(position, count):
        active[i] = active[i + 1]
        for j in range(i + 2):
            factor[i, j] = factor[i + 1, j]
    for j in range(position, count):
        length = math.hypot(factor[j, j], factor[j, j + 1])
        cos, sin = factor[j, j] / length, factor[j, j + 1] / length
        for i in range(j, count):
            left, right = factor[i, j], factor[i, j + 1]
            factor[i, j], factor[i, j + 1] = cos * left + sin * right, cos * right - sin * left


@step
def _forward(factor: Floats, x: Floats) -> None:
    """x = L⁻¹x."""
    for i in range(len(x)):
        total = x[i]
        for j in range(i):
            total -= factor[i, j] * x[j]
        x[i] = total / factor[i, i]


@step
def _backward(factor: Floats, x: Floats) -> None:
    """x = L⁻ᵀx."""
    for i in range(len(x) - 1, -1, -1):
        value = x[i] = x[i] / factor[i, i]
        for j in range(i):
            x[j] -= factor[i, j] * value
