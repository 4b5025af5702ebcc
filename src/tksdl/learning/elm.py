"""An extreme learning machine with Gaussian neurons."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cho_factor, cho_solve
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from tksdl.arrays import Floats, unit_rows
from tksdl.errors import check_count, check_positive
from tksdl.hardware.jit import compiled
from tksdl.hardware.threads import serial_if_small
from tksdl.learning.labels import ScoringClassifier, one_hot, validated

_SAFE_RIDGE = 1e-2  # From here up, the ridge swamps float32's rounding.
_CLOSE_CALL = 1e-4  # of the scores' range; float32 is off by under a fifth of that on ORL


def ridge_regression(inputs: Floats, targets: Floats, alpha: float) -> Floats:
    """Solve in the smaller Gram matrix, with a ridge of alpha x HHᵀ's mean diagonal."""
    wide = len(inputs) <= inputs.shape[1]
    gram = (inputs @ inputs.T if wide else inputs.T @ inputs).astype(float, copy=False)
    gram[np.diag_indices_from(gram)] += alpha * (np.trace(gram) / len(inputs) or 1)
    factor = cho_factor(gram.T, overwrite_a=True, check_finite=False)
    if not wide:
        return cho_solve(factor, inputs.T @ targets.astype(inputs.dtype), check_finite=False)
    solution = cho_solve(factor, targets, check_finite=False)
    return (solution.T.astype(inputs.dtype) @ inputs).T.astype(float)


@compiled
def _draw_on_sphere(random: np.random.Generator, points: Floats) -> None:
    """`unit_rows(random.standard_normal(points.shape))`, in a third of the time."""
    for point in points:
        square = 0.0
        for k in range(len(point)):
            point[k] = random.standard_normal()
            square += point[k] ** 2
        point *= 1 / np.sqrt(square)


@compiled
def _fold_widths(centres: Floats, widths: Floats, neurons: Floats) -> None:
    """On the unit sphere, -w‖a - c‖² = [a, 1] · 2w [c, -1]. So one product gives the exponents."""
    for j in range(len(centres)):
        for k in range(centres.shape[1]):
            neurons[j, k] = 2 * widths[j] * centres[j, k]
        neurons[j, -1] = -2 * widths[j]


class ELM(ScoringClassifier):
    """A ridge regression on the activations of neurons that are not trained."""

    n_hidden: int
    alpha: float

    def check_params(self) -> None:
        check_count("n_hidden", self.n_hidden)
        check_positive("alpha", self.alpha)


class ELMClassifier(ELM):
    """Random Gaussian neurons exp(-w ‖a - c‖²), and a ridge regression on their activations.

    Inputs are centred on the training mean and scaled to length 1. Centres c are drawn on the unit
    sphere, and widths w from U(0, 1).

    Parameters
    ----------
    n_hidden : the paper's h, the number of neurons.
    alpha : the ridge, as a share of the mean squared length of the centred activations.
    random_state : seeds the neurons.
    """

    _precision: type = np.float64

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

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        codes, labels = validated(self, X, y)
        self.check_params()
        self.classes_, targets = one_hot(labels)
        targets /= np.sqrt(targets.sum(axis=0))  # so that large classes do not swamp small ones

        random = np.random.default_rng(check_random_state(self.random_state).randint(2**31))
        self.mean_ = codes.mean(axis=0)
        self.centres_ = np.empty((self.n_hidden, codes.shape[1]))
        _draw_on_sphere(random, self.centres_)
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
        codes = validated(self, X)
        hidden = self._activate(codes)
        return hidden @ self.weights_.astype(hidden.dtype) + self.intercept_

    def _activate(self, codes: Floats) -> Floats:
        units = np.ones((len(codes), codes.shape[1] + 1), self._precision)
        units[:, :-1] = unit_rows(codes - self.mean_)
        neurons = np.empty((len(self.centres_), units.shape[1]), self._precision)
        _fold_widths(self.centres_, self.widths_, neurons)
        hidden = units @ neurons.T
        return np.exp(hidden, out=hidden)


class QuickELM(ELMClassifier):
    """The same answers in half the time, for a model that is asked once and thrown away.

    It works in float32, and starts again in float64 if any answer is a close call.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.check_params()
        self._training = X, y
        self._precision = np.float32 if self.alpha >= _SAFE_RIDGE else np.float64
        return super().fit(X, y)

    def class_scores(self, X: ArrayLike) -> Floats:
        scores = super().class_scores(X)
        second, best = np.sort(scores, axis=1)[:, -2:].T
        if self._precision is np.float64 or (best - second).min() > _CLOSE_CALL * np.ptp(scores):
            return scores
        self._precision = np.float64
        super().fit(*self._training)
        return super().class_scores(X)
