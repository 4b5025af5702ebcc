"""Distances between all pairs of SPD matrices, or of sets of them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from tksdl.arrays import Floats, even_slices
from tksdl.errors import InputError
from tksdl.geometry.fusion import fuse
from tksdl.geometry.metrics import Metric, get_metric
from tksdl.geometry.validation import as_sets
from tksdl.hardware.threads import for_each

_EMBEDDING_BATCH = 64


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
    metric : "airm" (Eq. 6), "lerm" (Eq. 7), "chol" (Eq. 8), "prmhd" (Eq. 9) or "frob".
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
    def of(cls, references: ArrayLike, metric: str | Metric, name: str = "X") -> Self:
        sets = as_sets(references, name)
        return cls(metric, sets.shape[1:], _embed(sets, get_metric(metric)))

    def within(self, fusion: str | None, n_views: int = 1) -> Floats:
        """Distances among the references: exactly symmetric, with zeros on the diagonal."""
        return self._compare(self.embedded, fusion, n_views)

    def to(self, queries: ArrayLike, fusion: str | None, n_views: int = 1) -> Floats:
        """Distances (queries, references, views); or parts in place of views, with no `fusion`."""
        sets = as_sets(queries)
        if sets.shape[1:] != self.set_shape:
            raise InputError(
                f"X has (parts, d, d) = {sets.shape[1:]}, but what it is compared with has "
                f"{self.set_shape}. Describe both in the same way."
            )
        return self._compare(_embed(sets, get_metric(self.metric)), fusion, n_views)

    def _compare(self, queries: Floats, fusion: str | None, n_views: int) -> Floats:
        metric, symmetric = get_metric(self.metric), queries is self.embedded
        parts, height, width = len(queries), queries.shape[1], self.embedded.shape[1]
        distances = np.empty((height, width, parts if fusion is None else n_views))

        def fill(block: tuple[slice, slice]) -> None:
            rows, columns = block
            diagonal = symmetric and rows == columns
            pairs = zip(queries[:, rows], self.embedded[:, columns], strict=True)
            by_part = np.stack([metric.compare(x, y, diagonal) for x, y in pairs])
            if diagonal:
                by_part = np.tril(by_part, -1)
                by_part = by_part + by_part.mT
            values = fuse(by_part, fusion, n_views)
            distances[rows, columns] = values
            if symmetric and not diagonal:
                distances[columns, rows] = values.swapaxes(0, 1)

        blocks = [
            (rows, columns)
            for rows in even_slices(height, metric.block)
            for columns in even_slices(width, metric.block)
            if not symmetric or columns.start <= rows.start
        ]
        for_each(fill, blocks, "Comparing")
        return distances


def _embed(sets: Floats, metric: Metric) -> Floats:
    """Sets (n, parts, d, d) → embeddings (parts, n, ...)."""
    count, parts = sets.shape[:2]
    embedded = np.empty((parts, count, *metric.embed(sets[:1, 0]).shape[1:]))

    def fill(task: tuple[int, slice]) -> None:
        part, rows = task
        embedded[part, rows] = metric.embed(sets[rows, part])

    batches = even_slices(count, _EMBEDDING_BATCH)
    for_each(fill, [(part, rows) for part in range(parts) for rows in batches], "Factoring")
    return embedded
