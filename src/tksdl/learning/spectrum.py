"""The part of a kernel matrix that behaves as an inner product."""

from typing import NamedTuple

import numpy as np

from tksdl.arrays import Floats


class PositivePart(NamedTuple):
    kernel: Floats
    basis: Floats | None  # of its span (n, rank); None where that is everything
    smallest: float  # of all the eigenvalues, kept or not
    noise: float  # Eigenvalues below this are rounding.

    def project(self, vectors: Floats) -> Floats:
        return vectors if self.basis is None else self.basis @ (self.basis.T @ vectors)


def positive_part(kernel: Floats) -> PositivePart:
    """K, kept to eigenvalues above both rounding noise and the size of its most negative one.

    Eq. 5 is no metric, so K can be indefinite. Positive eigenvalues as small as the negative ones
    come from the same distortion, and inverting them would magnify it.
    """
    values = np.linalg.eigvalsh(kernel)
    smallest, noise = float(values[0]), rounding_noise(values)
    if smallest > noise:
        return PositivePart(kernel, None, smallest, noise)
    values, vectors = np.linalg.eigh(kernel)
    kept = values > max(-smallest, noise)
    roots = vectors[:, kept] * np.sqrt(values[kept])
    return PositivePart(roots @ roots.T, vectors[:, kept], smallest, noise)


def rounding_noise(eigenvalues: Floats) -> float:
    return len(eigenvalues) * float(np.finfo(float).eps * np.abs(eigenvalues).max())
