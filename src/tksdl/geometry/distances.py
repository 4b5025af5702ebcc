"""Distances between all pairs of SPD matrices, or of sets of them."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from tksdl.arrays import Floats, even_slices
from tksdl.errors import InputError
from tksdl.geometry.fusion import fuse
from tksdl.geometry.metrics import Metric, get_metric
from tksdl.geometry.validation import as_sets, as_vectors, batch_size
from tksdl.hardware.jit import compiled
from tksdl.hardware.threads import for_each

_BAND = 32  # rows that are mirrored together, so that they stay in the cache


def pairwise_distances(
    X: ArrayLike,
    Y: ArrayLike | None = None,
    *,
    metric: str | Metric = "airm",
    fusion: str | None = "sum_minus_max",
) -> Floats:
    """The distance from each element of X to each element of Y.

    Parameters
    ----------
    X, Y : SPD matrices (n, d, d), or sets of them (n, parts, d, d). Y defaults to X.
    metric : "airm" (Eq. 6), "lerm" (Eq. 7), "chol" (Eq. 8), "prmhd" (Eq. 9) or "frob". For
        vectors (n, k): "euclidean", or "cosine", which is that between their directions.
    fusion : how a set's parts combine: "sum_minus_max" (Eq. 5) or "root_sum_square".
        None keeps them apart.

    Returns
    -------
    Distances (len(X), len(Y)), with a last axis of parts if `fusion` is None.

    Examples
    --------
    >>> pairwise_distances([np.eye(4)], [np.e * np.eye(4)], metric="airm")
    array([[2.]])
    """
    if Y is None:
        distances = Gallery.of(X, metric).within(fusion)
    else:
        distances = Gallery.of(Y, metric, "Y").to(X, fusion)
    return distances if fusion is None else distances[:, :, 0]


@dataclass(frozen=True, eq=False)
class Gallery:
    """Reference sets, checked and embedded once, to measure against any number of times."""

    metric: str | Metric
    set_shape: tuple[int, ...]
    embedded: Floats  # (parts, references, ...)

    @classmethod
    def of(cls, references: Any, metric: str | Metric, name: str = "X") -> Self:
        if isinstance(references, cls):
            return references
        sets = _checked(references, get_metric(metric), name)
        return cls(metric, sets.shape[1:], _embed(sets, get_metric(metric)))

    def within(self, fusion: str | None, n_views: int = 1) -> Floats:
        """Distances among the references: exactly symmetric, with zeros on the diagonal."""
        return self._compare(self.embedded, fusion, n_views)

    def to(self, queries: Any, fusion: str | None, n_views: int = 1) -> Floats:
        """Distances (queries, references, views); or parts in place of views, with no `fusion`."""
        asked = Gallery.of(queries, self.metric)
        if asked.set_shape != self.set_shape:
            raise InputError(
                f"X has (parts, d, d) = {asked.set_shape}, but what it is compared with has "
                f"{self.set_shape}. Describe both in the same way."
            )
        return self._compare(asked.embedded, fusion, n_views)

    def _compare(self, queries: Floats, fusion: str | None, n_views: int) -> Floats:
        metric, symmetric = get_metric(self.metric), queries is self.embedded
        parts, height, width = len(queries), queries.shape[1], self.embedded.shape[1]
        distances = np.empty((height, width, parts if fusion is None else n_views))

        def fill(block: tuple[slice, slice]) -> None:
            rows, columns = block
            diagonal = symmetric and rows == columns
            pairs = zip(queries[:, rows], self.embedded[:, columns], strict=True)
            by_part = [metric.compare(x, y, diagonal) for x, y in pairs]
            stacked = np.stack(by_part) if parts > 1 else by_part[0][None]
            values = np.ascontiguousarray(fuse(stacked, fusion, n_views))
            _place(values, rows.start, columns.start, symmetric, distances)

        blocks = [
            (rows, columns)
            for rows in even_slices(height, metric.block)
            for columns in even_slices(width, metric.block)
            if not symmetric or columns.start <= rows.start
        ]
        for_each(fill, blocks, "Comparing")
        return distances


def _checked(samples: ArrayLike, metric: Metric, name: str = "X") -> Floats:
    return (as_vectors if metric.of_vectors else as_sets)(samples, name)


def _embed(sets: Floats, metric: Metric) -> Floats:
    """Sets (n, parts, d, d) → embeddings (parts, n, ...)."""
    count, parts, *each = sets.shape
    shape = metric.embed(sets[0, :1]).shape[1:]
    embedded = np.empty((parts, count, *shape))

    def fill(rows: slice) -> None:
        batch = metric.embed(sets[rows].reshape(-1, *each))
        embedded[:, rows] = batch.reshape(-1, parts, *shape).swapaxes(0, 1)

    for_each(fill, even_slices(count, batch_size(each[0]) // parts), "Factoring")
    return embedded


@compiled
def _place(block: Floats, top: int, left: int, symmetric: bool, distances: Floats) -> None:
    """Copy a block in. If `symmetric`, copy what lies below the diagonal, and mirror it."""
    height, width, depth = block.shape
    for i in range(height):
        end = min(width, top + i - left) if symmetric else width
        source, target = block[i].ravel(), distances[top + i, left:].ravel()
        for k in range(end * depth):
            target[k] = source[k]
        if end < width:
            distances[top + i, top + i] = 0
    for band in range(0, height if symmetric else 0, _BAND):
        for j in range(width):
            target = distances[left + j, top:]
            for layer in range(depth):
                for i in range(
                    np.uint64(max(band, left + j - top + 1)), np.uint64(min(band + _BAND, height))
                ):
                    target[i, layer] = block[i, j, layer]
