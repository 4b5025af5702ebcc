"""Kernel linear discriminant analysis, as the poster "Why KLDA is So Important" states it."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.utils.validation import check_is_fitted

from tksdl.arrays import Floats
from tksdl.errors import InputError, check_positive
from tksdl.hardware.threads import serial_if_small
from tksdl.learning.labels import ScoringClassifier, one_hot, validated
from tksdl.learning.spectrum import check_square, solve_kernel

_SPREAD_FLOOR = 0.01  # of β's unit variance. Training classes can be points, but new data is not.


def class_contrasts(sizes: Floats) -> Floats:
    """A fixed basis (classes, c - 1) of the solutions of Bβ = μJ̃β, one value a class.

    They all share μ, so only their span is defined. Column k sets class k + 1 against those before
    it. Over the samples, the columns have mean 0 and variance 1, and are uncorrelated.
    """
    contrasts = np.triu(np.ones((len(sizes), len(sizes) - 1))) / sizes.cumsum()[:-1]
    np.fill_diagonal(contrasts[1:], -1 / sizes[1:])
    return contrasts / np.sqrt(sizes @ contrasts**2 / sizes.sum())


def _decision_rule(projections: Floats, beta: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """Weights and intercepts that turn projections into class scores.

    Reading projections as a blend of the classes' β does best under a rich kernel. Under a poor one
    a class can hide between two others; LDA's rule then fits the training set better, and is taken.
    """
    count, sizes = len(targets), targets.sum(axis=0)
    blend = targets.T @ beta / count, sizes / count
    means = targets.T @ projections / sizes[:, None]
    deviations = projections - targets @ means
    within = deviations.T @ deviations / count + _SPREAD_FLOOR * np.eye(beta.shape[1])
    weights = np.linalg.solve(within, means.T).T
    lda = weights, np.log(sizes / count) - np.vecdot(weights, means) / 2

    def right(rule: tuple[Floats, Floats]) -> int:
        return int(
            np.sum((projections @ rule[0].T + rule[1]).argmax(axis=1) == targets.argmax(axis=1))
        )

    return max(blend, lda, key=right)


class KLDA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ScoringClassifier):
    """Project onto c - 1 directions that separate c classes, by K_q (K + alpha I)⁻¹ β.

    Parameters
    ----------
    kernel : one of scikit-learn's `pairwise_kernels`, a callable, or "precomputed". The linear
        kernel is centred, so that it spans what LDA spans.
    gamma, degree, coef0 : as in scikit-learn. `gamma=None` is 1 / (features x variance), like
        `SVC`'s "scale".
    alpha : the ridge. 0 is the poster's method, which fits the training labels exactly, noise too.

    Attributes
    ----------
    beta_ : the training samples' ideal projections β, (n, c - 1).
    dual_coef_ : (K + alpha I)⁻¹ β. A singular or indefinite K is inverted in its positive span.

    Examples
    --------
    >>> points, labels = [[0.0], [1.0], [2.0], [3.0]], [0, 1, 1, 0]
    >>> KLDA(alpha=0).fit_transform(points, labels).round(6).ravel().tolist()
    [1.0, -1.0, -1.0, 1.0]
    """

    def __init__(
        self,
        kernel: str | Callable[..., float] = "rbf",
        *,
        gamma: float | str | None = None,
        degree: float = 3,
        coef0: float = 1,
        alpha: float = 0.05,
    ) -> None:
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.alpha = alpha

    def check_params(self) -> None:
        check_positive("alpha", self.alpha, or_zero=True)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        samples, labels = validated(self, X, y)
        self.check_params()
        self.classes_, targets = one_hot(labels)
        if self.kernel == "precomputed":
            check_square(samples, "KLDA")
        else:
            scaled = 1 / (samples.shape[1] * samples.var() or 1)
            self.gamma_ = scaled if self.gamma in (None, "scale") else self.gamma
            check_positive("gamma", self.gamma_)
            self.origin_ = samples.mean(axis=0) * (self.kernel == "linear")
            self.X_fit_ = samples - self.origin_
        kernel = self.kernel_matrix(samples)
        if not np.isfinite(kernel).all():
            raise InputError("The kernel overflows. Scale the features, or lower degree or gamma.")

        self.beta_ = targets @ class_contrasts(targets.sum(axis=0))
        with serial_if_small(len(kernel)):
            self.dual_coef_ = solve_kernel(kernel, self.beta_, self.alpha)
            self.coef_, self.intercept_ = _decision_rule(
                kernel @ self.dual_coef_, self.beta_, targets
            )
        return self

    def transform(self, X: ArrayLike) -> Floats:
        return self._project(X)

    def class_scores(self, X: ArrayLike) -> Floats:
        return self._project(X) @ self.coef_.T + self.intercept_

    def kernel_matrix(self, samples: Floats) -> Floats:
        """K_q, between these samples and the training ones."""
        if self.kernel == "precomputed":
            return samples
        options = (
            {}
            if callable(self.kernel)
            else {"gamma": self.gamma_, "degree": self.degree, "coef0": self.coef0}
        )
        return pairwise_kernels(
            samples - self.origin_, self.X_fit_, self.kernel, filter_params=True, **options
        )

    def _project(self, X: ArrayLike) -> Floats:
        """Apart from `transform`, which `set_output` may make return a data frame."""
        check_is_fitted(self, "dual_coef_")
        return self.kernel_matrix(validated(self, X)) @ self.dual_coef_

    @property
    def _n_features_out(self) -> int:
        return self.dual_coef_.shape[1]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        return tags
