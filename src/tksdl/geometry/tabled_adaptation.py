"""An `Adaptation` for many splits of a small set: it looks its products up, and multiplies none."""

from functools import reduce
from typing import Any

import numpy as np

from tksdl.arrays import Array, Floats, Indices
from tksdl.geometry.adaptation import Adaptation
from tksdl.hardware.jit import compiled


def product_table(samples: Array, nuisance: Array) -> Floats:
    """The products (rows, rows, parts) among the `log_vectors`, and then the nuisance.

    Any origin gives the same answers. One among the samples keeps float32 from cancelling.
    """
    count, parts = len(samples) + len(nuisance), samples.shape[1]
    rows = np.concatenate([samples - samples[0], nuisance]).swapaxes(0, 1).astype(np.float32)
    table = np.empty((count, count, parts), np.float32)
    for start in range(0, count, 64):
        table[start : start + 64] = np.moveaxis(rows[:, start : start + 64] @ rows.mT, 0, -1)
    return table


class TabledAdaptation(Adaptation):
    """Samples and nuisance are given as their rows in a `product_table`."""

    def __init__(self, table: Floats, **parameters: Any) -> None:
        super().__init__(**parameters)
        self.table = table

    def _centre(self) -> None:
        total = reduce(np.add, (self.table[row] for row in self.vectors_))
        self._with_mean = total / len(self.vectors_)
        self._mean_square = self._with_mean[self.vectors_].mean(axis=0)

    def _squares(self, X: Indices) -> Floats:
        return (self.table[X, X] - 2 * self._with_mean[X] + self._mean_square).clip(0)

    def _span_products(self) -> Floats:
        rows = np.concatenate([self.vectors_, self.nuisance_])
        return self._by_view(rows, self._span_factors(), len(self.vectors_))

    def _products(self, X: Indices, factors: Floats) -> Floats:
        return self._by_view(X, factors, len(X)).sum(axis=0)

    def _by_view(self, rows: Indices, factors: Floats, n_centred: int) -> Floats:
        """(x - m)·(y - m) = x·y - x·m - (y·m - m·m). Nuisance is not centred, and lacks terms."""
        columns, count = np.concatenate([self.vectors_, self.nuisance_]), len(self.vectors_)
        offsets = self._with_mean[columns]
        offsets[:count] -= self._mean_square
        found = np.empty((self.n_views, len(rows), len(columns)))
        down = rows, factors.astype(np.float32), self._with_mean[rows], n_centred
        across = columns, self._span_factors().astype(np.float32), offsets, count
        _look_up(self.table, down, across, found)
        return found


@compiled
def _look_up(table: Floats, down: Any, across: Any, found: Floats) -> None:
    rows, row_factors, row_offsets, centred_rows = down
    columns, column_factors, column_offsets, centred_columns = across
    each = table.shape[2] // len(found)
    for i in range(len(rows)):
        for k in range(len(columns)):
            products = table[rows[i], columns[k]]
            a, b = np.float32(k < centred_columns), np.float32(i < centred_rows)
            for view in range(len(found)):
                total = np.float32(0)
                for j in range(np.uint64(view * each), np.uint64((view + 1) * each)):
                    centred = products[j] - a * row_offsets[i, j] - b * column_offsets[k, j]
                    total += row_factors[i, j] * column_factors[k, j] * centred
                found[view, i, k] = total
