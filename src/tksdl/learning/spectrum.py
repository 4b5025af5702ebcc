"""The part of a kernel matrix that behaves as an inner product.

Eq. 5 is no metric, so K can be indefinite. Positive eigenvalues as small as the negative ones come
from the same distortion, and inverting them would magnify it. So only those above both are kept.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve

from tksdl.arrays import Floats
from tksdl.errors import InputError


class PositivePart(NamedTuple):
    kernel: Floats
    basis: Floats | None  # of its span (n, rank); None where that is everything
    smallest: float  # of all the eigenvalues, kept or not
    noise: float  # Eigenvalues below this are rounding.

    def project(self, vectors: Floats) -> Floats:
        return vectors if self.basis is None else self.basis @ (self.basis.T @ vectors)


def positive_part(kernel: Floats) -> PositivePart:
    values = np.linalg.eigvalsh(kernel)
    smallest, noise = float(values[0]), rounding_noise(values)
    if smallest > noise:
        return PositivePart(kernel, None, smallest, noise)
    values, vectors = _kept_eigenpairs(kernel)
    roots = vectors * np.sqrt(values)
    return PositivePart(roots @ roots.T, vectors, smallest, noise)


def solve_kernel(kernel: Floats, targets: Floats, ridge: float) -> Floats:
    """(K + ridge I)⁻¹ targets, in the span of K's positive part."""

    def factor(shift: float) -> tuple[Floats, bool]:
        shifted = kernel.copy()
        shifted[np.diag_indices_from(shifted)] += shift
        return cho_factor(shifted.T, overwrite_a=True, check_finite=False)

    noise = rounding_noise(np.abs(kernel).sum(axis=1))  # The row sums bound the eigenvalues.
    try:
        # With a ridge, K need only be semi-definite. Checking is far cheaper than eigenvalues.
        factor(noise if ridge > 10 * noise else -noise)
        return cho_solve(factor(ridge), targets, check_finite=False)
    except LinAlgError:
        values, vectors = _kept_eigenpairs(kernel)
        return vectors @ (vectors.T @ targets / (values + ridge)[:, None])


def _kept_eigenpairs(kernel: Floats) -> tuple[Floats, Floats]:
    values, vectors = np.linalg.eigh(kernel)
    # A negative one larger than all the positive ones is a constant offset, as in `additive_chi2`.
    floor = max(-values[0] if -values[0] < values[-1] else 0, rounding_noise(values))
    return values[values > floor], vectors[:, values > floor]


def rounding_noise(eigenvalues: Floats) -> float:
    return len(eigenvalues) * float(np.finfo(float).eps * np.abs(eigenvalues).max())


def check_square(kernel: Floats, estimator: str) -> None:
    if kernel.shape[0] != kernel.shape[1]:
        raise InputError(
            f"X has shape {kernel.shape}, but a training kernel is square. "
            f"Put TensorKernel, or another kernel, before {estimator}."
        )
