"""Refuse matrices that are not symmetric positive definite, and say which and why."""

import math

import numpy as np
from numpy.typing import ArrayLike

from tksdl.arrays import Floats, even_slices
from tksdl.errors import InputError
from tksdl.geometry.cholesky import exceeds
from tksdl.hardware.jit import compiled
from tksdl.hardware.threads import for_each

_FAULTS = (
    "is not finite: it holds NaN or infinity. "
    "Drop the bad channel or sample, and estimate the covariance again.",
    "is not symmetric. Pass covariance matrices, or average each with its transpose.",
    "is not positive definite: an eigenvalue is negative, or zero to rounding. "
    "Apply shrinkage (such as sklearn.covariance.shrunk_covariance), "
    "or drop a channel that is flat or that the others determine.",
)


def as_sets(matrices: ArrayLike, name: str = "X") -> Floats:
    """Check matrices (n, d, d) or sets (n, parts, d, d), and return them as float64 sets."""
    given = _real_array(matrices, name)
    # Rounding in float32 input is as large after conversion as before.
    epsilon = float(np.finfo(np.float32 if given.dtype == np.float32 else np.float64).eps)
    size = given.shape[-1]
    # Compiled code is specific to its input's layout and writability.
    flat = np.require(given, np.float64, ["C", "W", "E"]).reshape(-1, size, size)
    scales, asymmetries = np.empty((2, len(flat)))
    definite = np.empty(len(flat), bool)

    def check(batch: slice) -> None:
        _measure(flat[batch], scales[batch], asymmetries[batch])
        # Half of all singular covariances pass a plain Cholesky, by the luck of rounding.
        definite[batch] = exceeds(flat[batch], (size + 16) * epsilon * scales[batch])

    for_each(check, even_slices(len(flat), batch_size(size)))
    if not (sound := definite & (asymmetries <= np.sqrt(epsilon))).all():
        index = sound.argmin()
        fault = (
            0
            if not np.isfinite(flat[index]).all()
            else 1
            if asymmetries[index] > np.sqrt(epsilon)
            else 2
        )
        place = ", ".join(map(str, np.unravel_index(index, given.shape[:-2])))
        raise InputError(f"{name}[{place}] {_FAULTS[fault]}")
    return flat.reshape(len(given), -1, size, size)


def as_vectors(vectors: ArrayLike, name: str = "X") -> Floats:
    """Check vectors (n, k), and return them as float64 sets of one part."""
    array = np.asarray(vectors)
    if array.ndim != 2 or array.dtype.kind not in "fiub" or array.size == 0:
        raise InputError(f"{name} is {array.dtype} of shape {array.shape}. Pass vectors (n, k).")
    if not (finite := np.isfinite(array).all(axis=1)).all():
        raise InputError(f"{name}[{finite.argmin()}] holds NaN or infinity. Drop that sample.")
    return np.require(array, np.float64, ["C", "W", "E"])[:, None]


def batch_size(size: int) -> int:
    """So many matrices fill whole lanes, and stay in the CPU's cache between two passes."""
    return 8 * max(2**14 // size**2, 1)


def _real_array(matrices: ArrayLike, name: str) -> Floats:
    expected = "Pass real matrices (n, d, d) or sets of them (n, parts, d, d)."
    try:
        array = np.asarray(matrices)
    except ValueError:
        raise InputError(f"{name} holds matrices of different shapes. {expected}") from None
    if array.dtype.kind not in "fiu":
        raise InputError(f"{name} holds values of type {array.dtype}. {expected}")
    if array.ndim not in (3, 4) or array.shape[-1] != array.shape[-2] or array.size == 0:
        raise InputError(f"{name} has shape {array.shape}. {expected}")
    return array


@compiled
def _measure(matrices: Floats, scales: Floats, asymmetries: Floats) -> None:
    """Each largest diagonal entry, and ‖A - Aᵀ‖ relative to it. That is NaN if A is not finite."""
    for index, matrix in enumerate(matrices):
        scale, total = 1e-300, 0.0
        for i in range(len(matrix)):
            scale = max(scale, abs(matrix[i, i]))
        inverse = 1 / scale
        for i in range(len(matrix)):
            for j in range(i + 1):
                total += ((matrix[i, j] - matrix[j, i]) * inverse) ** 2
        scales[index], asymmetries[index] = scale, math.sqrt(total)
