"""An extreme learning machine with Gaussian neurons."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cho_factor, cho_solve
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from tksdl.arrays import Floats, unit_rows
from tksdl.errors import check_count, check_positive
from tksdl.hardware.threads import serial_if_small
from tksdl.learning.labels import ScoringClassifier, as_labels, one_hot


def ridge_regression(inputs: Floats, targets: Floats, alpha: float) -> Floats:
    """Solve in the smaller Gram matrix, with a ridge of alpha x HHᵀ's mean diagonal."""
    wide = len(inputs) <= inputs.shape[1]
    gram = inputs @ inputs.T if wide else inputs.T @ inputs
    gram[np.diag_indices_from(gram)] += alpha * (np.trace(gram) / len(inputs) or 1)
    factor = cho_factor(gram.T, overwrite_a=True, check_finite=False)
    solution = cho_solve(factor, targets if wide else inputs.T @ targets, check_finite=False)
    return inputs.T @ solution if wide else solution


class ELMClassifier(ScoringClassifier):
    """Random Gaussian neurons exp(-w ‖a - c‖²), and a ridge regression on their activations.

    Inputs are centred on the training mean and scaled to length 1. Centres c are drawn on the unit
    sphere, and widths w from U(0, 1).

    Parameters
    ----------
    n_hidden : the paper's h, the number of neurons.
    alpha : the ridge, as a share of the mean squared length of the centred activations.
    random_state : seeds the neurons.
    """

    def __init__(
        self,
        n_hidden: int = 1000,
        *,
        alpha: float = 0.1,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.n_hidden = n_hidden
        self.alpha = alpha
        self.random_state = random_state

    def check_params(self) -> None:
        check_count("n_hidden", self.n_hidden)
        check_positive("alpha", self.alpha)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        codes, labels = validate_data(self, X, as_labels(y), dtype=np.float64)
        self.check_params()
        self.classes_, targets = one_hot(labels)
        targets /= np.sqrt(targets.sum(axis=0))  # so that large classes do not swamp small ones

        random = np.random.default_rng(check_random_state(self.random_state).randint(2**31))
        self.mean_ = codes.mean(axis=0)
        self.centres_ = unit_rows(random.standard_normal((self.n_hidden, codes.shape[1])))
        self.widths_ = random.random(self.n_hidden)

        hidden = self._activate(codes)
        hidden_mean, target_mean = hidden.mean(axis=0), targets.mean(axis=0)
        hidden -= hidden_mean
        with serial_if_small(len(codes)):
            self.weights_ = ridge_regression(hidden, targets - target_mean, self.alpha)
        self.intercept_ = target_mean - hidden_mean @ self.weights_
        return self

    def class_scores(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "weights_")
        codes = validate_data(self, X, dtype=np.float64, reset=False)
        return self._activate(codes) @ self.weights_ + self.intercept_

    def _activate(self, codes: Floats) -> Floats:
        hidden = unit_rows(codes - self.mean_) @ self.centres_.T
        hidden -= 1  # On the unit sphere, -‖a - c‖² = 2(a·c - 1).
        hidden *= 2 * self.widths_
        return np.exp(hidden, out=hidden)
