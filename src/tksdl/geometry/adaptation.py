"""LERM, adapted to a training set so that it ignores covered parts, and how one person varies."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cholesky, solve_triangular
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from tksdl.arrays import Array, Floats, even_slices
from tksdl.errors import check_positive
from tksdl.geometry.distances import Gallery
from tksdl.geometry.views import view_weights
from tksdl.hardware.jit import compiled

_STEP = 2.0**-10  # of a logarithm. The faintest coordinate's spread is ten steps.
_KNEE = 1.08  # Parts up to this many times their usual distance from the mean are left alone.
_BATCH = 512  # samples that are compared at once


def log_vectors(sets: ArrayLike) -> Array:
    """Sets (n, parts, d, d) → their logarithms (n, parts, d(d+1)/2), in 16 bits."""
    steps = Gallery.of(sets, "lerm").embedded.swapaxes(0, 1) / _STEP
    return steps.round().clip(-32767, 32767).astype(np.int16, order="C")


class Adaptation(TransformerMixin, BaseEstimator):
    """Map `log_vectors` to their distances (n, training samples), in a space that is learned so:

    1. Each part is centred on the training mean, and divided by its usual length. A part that is
       then r times too long is divided by r to the power `damping`: it is likely covered.
    2. Each of the `n_views` equal runs of parts gets a weight, as in `TensorKernel`.
    3. Let N hold each training sample's difference from its person's mean, and the `nuisance`. The
       product of x and y is then xᵀ (I + w NᵀN)⁻¹ y, where w is the `whitening`.

    Attributes
    ----------
    vectors_, nuisance_ : what it was fitted on. Together they span the space.
    mean_, lengths_, weights_ : of steps 1 and 2.
    shrinker_ : takes a sample's products with those to what step 3 removes from it.
    removed_, squares_ : that of each training sample, and the squared length that it keeps.
    """

    _spanned: Floats | None = None

    def __init__(
        self,
        *,
        damping: float = 3.0,
        whitening: float = 2.0,
        n_views: int = 1,
        weight_power: float = 4.0,
    ) -> None:
        self.damping = damping
        self.whitening = whitening
        self.n_views = n_views
        self.weight_power = weight_power

    def fit(self, X: Array, y: ArrayLike, nuisance: Array | None = None) -> Self:
        self.fit_transform(X, y, nuisance)
        return self

    def fit_transform(self, X: Array, y: ArrayLike, nuisance: Array | None = None) -> Floats:
        """`nuisance` holds differences of `log_vectors` that change nobody's identity."""
        check_positive("damping", self.damping, or_zero=True)
        check_positive("whitening", self.whitening, or_zero=True)
        count, people = len(X), np.unique(y, return_inverse=True)[1]
        self.vectors_, self.nuisance_ = X, X[:0] if nuisance is None else nuisance
        self._centre()
        # A new person lies farther from the mean than those who made it.
        newcomers = (people.max() + 2) / people.max().clip(1)
        self.lengths_ = np.sqrt(newcomers * self._squares(X).mean(axis=0)).clip(1)

        self.weights_: Floats = np.ones(self.n_views)
        by_view = self._span_products()
        apart = np.stack([_distances(view[:count, :count]) for view in by_view], axis=-1)
        self.weights_ = view_weights(apart, people, self.weight_power)
        products = np.tensordot(self.weights_, by_view, 1)

        # Woodbury's identity needs only the products among the rows of N.
        deviate = _deviations(people, len(products))
        scatter = self.whitening * deviate @ (deviate @ products).T + np.eye(len(products))
        factor = cholesky(scatter, lower=True, overwrite_a=True, check_finite=False)
        scaled = np.sqrt(self.whitening) * deviate.toarray()
        shrinker = solve_triangular(factor, scaled, lower=True, check_finite=False)
        self.shrinker_ = np.ascontiguousarray(shrinker)  # as a model file gives it back
        self.removed_ = products[:count] @ self.shrinker_.T
        kept = products[:count, :count] - self.removed_ @ self.removed_.T
        self.squares_ = kept.diagonal().copy()
        return _distances(kept)

    def transform(self, X: Array) -> Floats:
        """It takes the sets themselves too."""
        check_is_fitted(self, "squares_")
        X = log_vectors(X) if X.ndim == 4 else X
        return np.concatenate([self._compare(X[rows]) for rows in even_slices(len(X), _BATCH)])

    def among(self, X: Array) -> Floats:
        """The distances between any samples."""
        prepared = _scaled(X, self.mean_, self._factors(self._squares(X)))
        removed = prepared @ self._span().T @ self.shrinker_.T
        return _distances(prepared @ prepared.T - removed @ removed.T)

    def _compare(self, X: Array) -> Floats:
        factors = self._factors(squares := self._squares(X))
        products = self._products(X, factors)
        removed = products @ self.shrinker_.T
        kept = products[:, : len(self.vectors_)] - removed @ self.removed_.T
        own = np.vecdot(factors**2, squares) - np.vecdot(removed, removed)
        return np.sqrt((own[:, None] + self.squares_ - 2 * kept).clip(0))

    def _factors(self, squares: Floats) -> Floats:
        """What steps 1 and 2 multiply each centred part by. Usual parts' squares sum to 1."""
        each = len(self.lengths_) // self.n_views
        excess = np.maximum(np.sqrt(squares) / self.lengths_ / _KNEE, 1)
        return np.sqrt(self.weights_ / each).repeat(each) / self.lengths_ / excess**self.damping

    def _span_factors(self) -> Floats:
        """For the training samples and then the nuisance, which is not damped."""
        undamped = np.zeros((len(self.nuisance_), len(self.lengths_)))
        return self._factors(np.vstack([self._squares(self.vectors_), undamped]))

    # Only the rest touches the samples themselves.

    def _centre(self) -> None:
        self._spanned = None
        total = self.vectors_.sum(axis=0, dtype=np.int32)
        self.mean_ = (total / len(self.vectors_)).astype(np.float32)

    def _squares(self, X: Array) -> Floats:
        return part_squares(X, self.mean_)

    def _span_products(self) -> Floats:
        """(views, span, span)."""
        views, self._spanned = np.split(self._span(), self.n_views, axis=1), None
        return np.stack([view @ view.T for view in views]).astype(float)

    def _products(self, X: Array, factors: Floats) -> Floats:
        """(samples, span)."""
        return (_scaled(X, self.mean_, factors) @ self._span().T).astype(float)

    def _span(self) -> Floats:
        if self._spanned is None:
            count, factors = len(self.vectors_), self._span_factors()
            span = np.empty((len(factors), *self.mean_.shape), np.float32)
            _scale(self.vectors_, self.mean_, factors[:count], span[:count])
            _scale(self.nuisance_, np.zeros_like(self.mean_), factors[count:], span[count:])
            self._spanned = span.reshape(len(span), -1)
        return self._spanned


def _scaled(vectors: Array, mean: Floats, factors: Floats) -> Floats:
    _scale(vectors, mean, factors, scaled := np.empty(vectors.shape, np.float32))
    return scaled.reshape(len(vectors), -1)


def _deviations(people: Array, size: int) -> csr_array:
    """The matrix that takes its person's mean from each training row, and keeps later rows."""
    rows = np.arange(len(people))
    shares = 1 / np.sqrt(np.bincount(people))[people]
    members = csr_array((shares, (rows, people)), shape=(size, people.max() + 1))
    return csr_array((np.ones(size), (np.arange(size),) * 2)) - members @ members.T


def _distances(products: Floats) -> Floats:
    squares = products.diagonal()
    return np.sqrt((squares[:, None] + squares - products - products.T).clip(0))


@compiled
def part_squares(vectors: Array, mean: Floats) -> Floats:
    """`((vectors - mean) ** 2).sum(axis=2)`, with no copy."""
    squares = np.empty(vectors.shape[:2])
    for i in range(len(vectors)):
        for part in range(len(mean)):
            total = np.float32(0)
            for k in range(mean.shape[1]):
                total += (np.float32(vectors[i, part, k]) - mean[part, k]) ** 2
            squares[i, part] = total
    return squares


@compiled
def _scale(vectors: Array, mean: Floats, factors: Floats, out: Floats) -> None:
    for i in range(len(vectors)):
        for part in range(len(mean)):
            factor = np.float32(factors[i, part])
            for k in range(mean.shape[1]):
                out[i, part, k] = factor * (np.float32(vectors[i, part, k]) - mean[part, k])
