"""Euclidean distances from one matrix product, exact also for near pairs."""

import math

import numpy as np

from tksdl.arrays import Floats
from tksdl.hardware.jit import compiled

_NEAR = 1e-5  # A square this small beside the two norms has lost five digits.


def euclidean(queries: Floats, references: Floats, lower_only: bool) -> Floats:
    """Distances (m, n) between vectors (m, k) and (n, k)."""
    distances = queries @ references.T
    norms = np.vecdot(queries, queries), np.vecdot(references, references)
    _from_products(distances, *norms, queries, references)
    return distances


@compiled
def _from_products(
    products: Floats, x_norms: Floats, y_norms: Floats, queries: Floats, references: Floats
) -> None:
    for i in range(len(queries)):
        row = products[i]
        for j in range(len(references)):
            norms = x_norms[i] + y_norms[j]
            square = norms - 2 * row[j]
            row[j] = math.sqrt(square) if square > _NEAR * norms else -1.0
        for j in range(len(references)):
            if row[j] < 0:
                square = 0.0
                for k in range(queries.shape[1]):
                    square += (queries[i, k] - references[j, k]) ** 2
                row[j] = math.sqrt(square)
