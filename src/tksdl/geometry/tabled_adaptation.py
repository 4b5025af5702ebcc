"""An `Adaptation` for many splits of a small set: it looks its products up, and multiplies none."""

from typing import Any

import numpy as np

from tksdl.arrays import Array, Floats, Indices, even_slices
from tksdl.geometry.adaptation import Adaptation
from tksdl.hardware.jit import compiled


def product_table(samples: Array, nuisance: Array) -> Floats:
    """The products (rows, rows, parts) among the `log_vectors`, and then the nuisance.

    Only the lower triangle is filled. Any origin gives the same answers, and one among the
    samples keeps float32 from cancelling.
    """
    count, parts = len(samples) + len(nuisance), samples.shape[1]
    rows = np.concatenate([samples - samples[0], nuisance]).swapaxes(0, 1).astype(np.float32)
    table = np.empty((count, count, parts), np.float32)
    for band in even_slices(count, 64):
        table[band, : band.stop] = np.moveaxis(rows[:, band] @ rows[:, : band.stop].mT, 0, -1)
    return table


class TabledAdaptation(Adaptation):
    """Samples and nuisance are given as their rows in a `product_table`."""

    def __init__(self, table: Floats, **parameters: Any) -> None:
        super().__init__(**parameters)
        self.table = table

    def _centre(self) -> None:
        self._known = np.zeros(len(self.table), bool)
        self._means = np.empty(self.table.shape[1:], np.float32)
        self._mean_square = self._with_mean(self.vectors_).mean(axis=0)

    def _with_mean(self, rows: Indices) -> Floats:
        """Each part's product with the training mean."""
        _average(self.table, rows[~self._known[rows]], self.vectors_, self._means)
        self._known[rows] = True
        return self._means[rows]

    def _squares(self, X: Indices) -> Floats:
        return (self.table[X, X] - 2 * self._with_mean(X) + self._mean_square).clip(0)

    def _span_products(self) -> Floats:
        rows = np.concatenate([self.vectors_, self.nuisance_])
        return self._by_view(rows, self._span_factors(), is_span=True)

    def _products(self, X: Indices, factors: Floats) -> Floats:
        return self._by_view(X, factors, is_span=False).sum(axis=0)

    def _by_view(self, rows: Indices, factors: Floats, is_span: bool) -> Floats:
        """(x - m)·(y - m) = x·y - x·m - (y·m - m·m). Nuisance is not centred, and lacks terms."""
        columns, count = np.concatenate([self.vectors_, self.nuisance_]), len(self.vectors_)
        offsets = self._with_mean(columns)
        offsets[:count] -= self._mean_square
        found = np.empty((self.n_views, len(rows), len(columns)))
        down = rows, factors.astype(np.float32), self._with_mean(rows)
        across = columns, self._span_factors().astype(np.float32), offsets
        _look_up(self.table, down, across, count, is_span, found)
        return found


@compiled
def _average(table: Floats, rows: Indices, columns: Indices, means: Floats) -> None:
    for row in rows:
        total = np.zeros(table.shape[2])
        for column in columns:
            products = table[max(row, column), min(row, column)]
            for j in range(len(total)):
                total[j] += products[j]
        means[row] = total / len(columns)


@compiled
def _look_up(
    table: Floats, down: Any, across: Any, centred: int, is_span: bool, found: Floats
) -> None:
    (rows, row_factors, row_offsets), (columns, column_factors, column_offsets) = down, across
    each = table.shape[2] // len(found)
    for i in range(len(rows)):
        for k in range(i + 1 if is_span else len(columns)):
            products = table[max(rows[i], columns[k]), min(rows[i], columns[k])]
            a, b = np.float32(k < centred), np.float32(i < centred or not is_span)
            for view in range(len(found)):
                total = np.float32(0)
                for j in range(np.uint64(view * each), np.uint64((view + 1) * each)):
                    product = products[j] - a * row_offsets[i, j] - b * column_offsets[k, j]
                    total += row_factors[i, j] * column_factors[k, j] * product
                found[view, i, k] = total
                if is_span:
                    found[view, k, i] = total
