"""Classifiers that know samples only by how each two compare."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted, validate_data

from tksdl.arrays import Array, Floats
from tksdl.learning.labels import ScoringClassifier, as_labels, one_hot


def pixel_distances(x: Floats, y: Floats) -> Floats:
    squares = np.vecdot(x, x)[:, None] + np.vecdot(y, y) - 2 * (x @ y.T)
    return np.sqrt(np.maximum(squares, 0))


def cosines(x: Floats, y: Floats) -> Floats:
    lengths = np.sqrt(np.vecdot(x, x)[:, None] * np.vecdot(y, y))
    return x @ y.T / np.where(lengths > 0, lengths, 1)


class ComparingClassifier(ScoringClassifier):
    """Takes images (n, h, w) or vectors (n, features).

    `embed` and `compare` learn nothing. So the workflow calls them once for all its splits, and
    then `fit_compared` and `score_compared` for each.
    """

    def embed(self, samples: Array) -> Floats:
        return samples.reshape(len(samples), -1).astype(float)

    def compare(self, x: Floats, y: Floats) -> Floats:
        return pixel_distances(x, y)

    def learn(self, compared: Floats, targets: Floats) -> None:
        """From the training samples' comparisons (n, n), and their one-hot classes."""
        raise NotImplementedError

    def score_compared(self, compared: Floats) -> Floats:
        """Comparisons with the training samples (m, n) → `class_scores`."""
        raise NotImplementedError

    def fit_compared(self, compared: Floats, y: ArrayLike) -> Self:
        self.check_params()
        self.classes_, targets = one_hot(y)
        self.learn(compared, targets)
        return self

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        samples, labels = validate_data(self, X, as_labels(y), allow_nd=True)
        self.check_params()
        self.embedded_ = self.embed(samples)
        return self.fit_compared(self.compare(self.embedded_, self.embedded_), labels)

    def class_scores(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "embedded_")
        embedded = self.embed(validate_data(self, X, allow_nd=True, reset=False))
        return self.score_compared(self.compare(embedded, self.embedded_))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        return tags
