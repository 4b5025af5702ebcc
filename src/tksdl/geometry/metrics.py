"""The metrics. Each embeds a matrix, or a vector, once, and then compares embeddings."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from tksdl import plugins
from tksdl.arrays import Floats, unit_rows
from tksdl.errors import check_choice
from tksdl.geometry.airm import airm
from tksdl.geometry.cholesky import cholesky
from tksdl.geometry.custom import compare_blocks, embed_each
from tksdl.geometry.euclidean import euclidean
from tksdl.geometry.logarithm import logarithms
from tksdl.geometry.prmhd import prmhd
from tksdl.hardware.jit import compiled


@dataclass(frozen=True)
class Metric:
    """A distance between SPD matrices, in two steps.

    `embed` maps matrices (n, d, d) to one array each. `compare(x, y, lower_only)` gives the
    distances between two blocks of at most `block` embeddings. With `lower_only`, x is y and only
    the lower triangle is read. A metric `of_vectors` takes those (n, k) in place of matrices.
    """

    embed: Callable[[Floats], Floats]
    compare: Callable[[Floats, Floats, bool], Floats]
    block: int
    of_vectors: bool = False

    @classmethod
    def from_embedding(cls, function: Callable[[Floats], ArrayLike]) -> Self:
        """The Euclidean distance between `function(A)` and `function(B)`, arrays of any shape."""
        return cls(partial(embed_each, function), euclidean, block=1024)

    @classmethod
    def from_distance(cls, function: Callable[[Floats, Floats], ArrayLike]) -> Self:
        """A symmetric `function(X, Y)` from (m, d, d) and (n, d, d) to distances (m, n)."""
        return cls(np.asarray, partial(compare_blocks, function), block=64)


@compiled
def _lower_columns(matrices: Floats, below_diagonal: float, vectors: Floats) -> None:
    size = matrices.shape[1]
    for index in range(len(matrices)):
        start = 0
        for j in range(size):
            column = vectors[index, start:]
            column[0] = matrices[index, j, j]
            for i in range(1, size - j):
                column[i] = below_diagonal * matrices[index, np.uint64(j + i), j]
            start += size - j


def _half_vectors(matrices: Floats, below_diagonal: float = math.sqrt(2)) -> Floats:
    """Lower triangles, column by column. With √2, their distance is the Frobenius distance."""
    count, size, _ = matrices.shape
    vectors = np.empty((count, size * (size + 1) // 2))
    _lower_columns(matrices, below_diagonal, vectors)
    return vectors


def _logarithms(matrices: Floats) -> Floats:
    """Log(A), for Eq. 7."""
    return _half_vectors(logarithms(matrices))


def _sigma_sets(matrices: Floats) -> Floats:
    """The columns of the Cholesky factor, for Eq. 8 and 9."""
    return _half_vectors(cholesky(matrices), 1.0)


METRICS = {
    "airm": Metric(cholesky, airm, block=96),
    "lerm": Metric(_logarithms, euclidean, block=1024),
    "chol": Metric(_sigma_sets, euclidean, block=1024),
    "frob": Metric(_half_vectors, euclidean, block=1024),
    "prmhd": Metric(_sigma_sets, prmhd, block=256),
    "euclidean": Metric(np.asarray, euclidean, block=1024, of_vectors=True),
    "cosine": Metric(unit_rows, euclidean, block=1024, of_vectors=True),  # √(2 - 2 cos)
}


def get_metric(metric: str | Metric) -> Metric:
    if isinstance(metric, Metric):
        return metric
    name = str(metric).lower()
    check_choice("metric", name, METRICS)
    return METRICS[name]


def configured_metric(name: str, distance: str | None, embedding: str | None) -> str | Metric:
    """The metric that an entry of a config's `metrics` describes."""
    if distance:
        return Metric.from_distance(plugins.load(distance))
    return Metric.from_embedding(plugins.load(embedding)) if embedding else name
