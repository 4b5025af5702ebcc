"""An extreme learning machine whose neurons sit on the training samples, so none is random."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cho_factor, cho_solve, cholesky, solve_triangular
from scipy.sparse import csr_array
from sklearn.utils.validation import check_is_fitted

from tksdl.arrays import Floats, even_slices
from tksdl.hardware.threads import serial_if_small
from tksdl.learning.elm import ELM
from tksdl.learning.labels import as_labels, check_classes, validated

_WIDTH = 64.0  # times the mean squared length of the centred samples; narrower neurons do worse
_JITTER = 1e-10  # for samples that repeat
_BATCH = 4096  # samples, or classes, that are held at once


class KernelELM(ELM):
    """Wide Gaussian neurons on the training samples, and a kernel ridge regression on them.

    Each class's output is scaled to length 1 over the training set. With more classes than neurons,
    that makes it a cosine, so that no class wins by lying far out.

    Parameters
    ----------
    n_hidden : the most neurons. They go to each class's first sample, then its second, and so on.
    alpha : the ridge, as a share of the samples' mean squared length in the kernel's space.
    """

    def __init__(self, n_hidden: int = 2000, *, alpha: float = 0.01) -> None:
        self.n_hidden = n_hidden
        self.alpha = alpha

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        codes, labels = validated(self, X, y)
        self.check_params()
        self.classes_, classes, sizes = np.unique(
            as_labels(labels), return_inverse=True, return_counts=True
        )
        check_classes(self.classes_)
        turns = np.empty(len(codes), int)
        turns[classes.argsort(kind="stable")] = np.arange(len(codes))
        turns -= (sizes.cumsum() - sizes)[classes]
        self.mean_ = codes.mean(axis=0)
        self.centres_ = codes[turns.argsort(kind="stable")[: self.n_hidden]] - self.mean_
        self.width_ = 1 / (_WIDTH * np.vecdot(self.centres_, self.centres_).mean() or 1)
        # Large classes must not swamp small ones.
        targets = csr_array((1 / np.sqrt(sizes)[classes], (classes, np.arange(len(codes)))))
        with serial_if_small(len(codes)):
            self._regress(codes, targets)
        return self

    def _regress(self, codes: Floats, targets: csr_array) -> None:
        """On features H L⁻ᵀ, where LLᵀ is the centres' own activations (Nyström's method)."""
        count, size = len(codes), len(self.centres_)
        own = self._activate(self.centres_ + self.mean_) + _JITTER * np.eye(size)
        factor = cholesky(own, lower=True, overwrite_a=True, check_finite=False)
        features = np.empty((count, size))
        for rows in even_slices(count, _BATCH):
            hidden = self._activate(codes[rows]).T
            features[rows] = solve_triangular(factor, hidden, lower=True, check_finite=False).T
        features -= (mean := features.mean(axis=0))
        gram = features.T @ features
        ridge = self.alpha * (np.trace(gram) / count or 1)
        inverse = cho_solve(cho_factor(gram + ridge * np.eye(size)), np.eye(size))
        back = solve_triangular(factor, np.eye(size), lower=True, check_finite=False)

        self.hidden_mean_ = factor @ mean
        self.weights_ = np.empty((len(self.classes_), size), np.float32)
        for classes in even_slices(len(self.classes_), _BATCH):
            sums = targets[classes] @ features
            solved = sums @ inverse
            lengths = np.sqrt(np.vecdot(solved, sums - ridge * solved).clip(1e-30))
            self.weights_[classes] = solved @ back / lengths[:, None]

    def set_origin(self, sample: Floats) -> None:
        """Score 0 for every class at this sample (1, k), in place of the training mean."""
        (self.hidden_mean_,) = self._activate(sample)

    def class_scores(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "weights_")
        hidden = self._activate(validated(self, X)) - self.hidden_mean_
        pieces = even_slices(len(self.weights_), _BATCH)
        return np.hstack([hidden @ self.weights_[classes].T.astype(float) for classes in pieces])

    def _activate(self, codes: Floats) -> Floats:
        centred = codes - self.mean_
        squares = centred @ self.centres_.T
        squares *= -2
        squares += np.vecdot(centred, centred)[:, None] + np.vecdot(self.centres_, self.centres_)
        squares *= -self.width_
        return np.exp(squares, out=squares)
