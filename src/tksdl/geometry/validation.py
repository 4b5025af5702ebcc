"""Refuse matrices that are not symmetric positive definite, and say which and why."""

import numpy as np
from numpy.typing import ArrayLike

from tksdl.arrays import Floats, even_slices
from tksdl.errors import InputError

_BATCH_NUMBERS = 2**16  # Batches this small are checked without leaving the CPU's cache.


def as_sets(matrices: ArrayLike, name: str = "X") -> Floats:
    """Check matrices (n, d, d) or sets (n, parts, d, d), and return them as float64 sets."""
    given = _real_array(matrices, name)
    # Rounding in float32 input is as large after conversion as before.
    epsilon = float(np.finfo(np.float32 if given.dtype == np.float32 else np.float64).eps)
    size = given.shape[-1]
    flat = np.ascontiguousarray(given, dtype=np.float64).reshape(-1, size, size)
    for batch in even_slices(len(flat), _BATCH_NUMBERS // size**2):
        if _fault(flat[batch], epsilon):
            for index in range(batch.start, batch.stop):
                if fault := _fault(flat[index : index + 1], epsilon):
                    place = ", ".join(map(str, np.unravel_index(index, given.shape[:-2])))
                    raise InputError(f"{name}[{place}] {fault}")
    return flat.reshape(len(given), -1, size, size)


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


def _fault(matrices: Floats, epsilon: float) -> str | None:
    """What is wrong with any of the matrices, and the remedy."""
    if not np.isfinite(matrices).all():
        return (
            "is not finite: it holds NaN or infinity. "
            "Drop the bad channel or sample, and estimate the covariance again."
        )
    size = matrices.shape[-1]
    scale = np.abs(matrices.diagonal(axis1=1, axis2=2)).max(axis=1)
    if ((matrices - matrices.mT).max(axis=(1, 2)) > np.sqrt(epsilon) * scale).any():
        return "is not symmetric. Pass covariance matrices, or average each with its transpose."
    # Half of all singular covariances pass a plain Cholesky, by the luck of rounding.
    lowered = matrices.copy()
    lowered.reshape(len(lowered), -1)[:, :: size + 1] -= (size + 16) * epsilon * scale[:, None]
    try:
        np.linalg.cholesky(lowered)
    except np.linalg.LinAlgError:
        return (
            "is not positive definite: an eigenvalue is negative, or zero to rounding. "
            "Apply shrinkage (such as sklearn.covariance.shrunk_covariance), "
            "or drop a channel that is flat or that the others determine."
        )
    return None
