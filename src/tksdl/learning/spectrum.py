"""The part of a kernel matrix that behaves as an inner product."""

from typing import NamedTuple

import numpy as np

from tksdl.arrays import Floats


class Span(NamedTuple):
    values: Floats  # (rank,), all positive
    vectors: Floats  # (n, rank)
    smallest: float  # of all the eigenvalues, kept or not


def positive_span(kernel: Floats) -> Span:
    """K's eigenpairs above both rounding noise and the size of its most negative eigenvalue.

    Eq. 5 is no metric, so K can be indefinite. Positive eigenvalues as small as the negative ones
    come from the same distortion, and inverting them would magnify it.
    """
    values, vectors = np.linalg.eigh(kernel)
    kept = values > max(-values[0], rounding_noise(values))
    return Span(values[kept], vectors[:, kept], float(values[0]))


def rounding_noise(eigenvalues: Floats) -> float:
    return len(eigenvalues) * float(np.finfo(float).eps * np.abs(eigenvalues).max(initial=0))
