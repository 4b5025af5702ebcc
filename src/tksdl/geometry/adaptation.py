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
        self.mean_ = (X.sum(axis=0, dtype=np.int32) / count).astype(np.float32)
        # A new person lies farther from the mean than those who made it.
        newcomers = (people.max() + 2) / max(people.max(), 1)
        self.lengths_ = np.sqrt(newcomers * part_squares(X, self.mean_).mean(axis=0)).clip(1)

        self.weights_: Floats = np.ones(self.n_views)
        self._spanned = None
        views = self._span().reshape(count + len(self.nuisance_), self.n_views, -1)
        by_view = np.stack([view @ view.T for view in views.swapaxes(0, 1)]).astype(float)
        apart = np.stack([_distances(view[:count, :count]) for view in by_view], axis=-1)
        self.weights_ = view_weights(apart, people, self.weight_power)
        del views
        self._spanned = None  # It had equal weights.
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
        prepared, products = self._products(X)
        removed = products @ self.shrinker_.T
        return _distances(prepared @ prepared.T - removed @ removed.T)

    def _compare(self, X: Array) -> Floats:
        prepared, products = self._products(X)
        removed = products @ self.shrinker_.T
        kept = products[:, : len(self.vectors_)] - removed @ self.removed_.T
        squares = np.vecdot(prepared, prepared) - np.vecdot(removed, removed)
        return np.sqrt((squares[:, None] + self.squares_ - 2 * kept).clip(0))

    def _products(self, X: Array) -> tuple[Floats, Floats]:
        """The samples after steps 1 and 2, and their products with the span."""
        prepared = np.empty(X.shape, np.float32)
        _prepare(X, self.mean_, self.lengths_, self._units(), self.damping, prepared)
        flat = prepared.reshape(len(X), -1)
        return flat, (flat @ self._span().T).astype(float)

    def _span(self) -> Floats:
        """The training samples after steps 1 and 2, and then the nuisance on the same scale."""
        if self._spanned is None:
            count, origin = len(self.vectors_), np.zeros_like(self.mean_)
            span = np.empty((count + len(self.nuisance_), *origin.shape), np.float32)
            scales = self.lengths_, self._units()
            _prepare(self.vectors_, self.mean_, *scales, self.damping, span[:count])
            _prepare(self.nuisance_, origin, *scales, 0.0, span[count:])
            self._spanned = span.reshape(len(span), -1)
        return self._spanned

    def _units(self) -> Floats:
        """The length of each usual part. Their squares sum to the weights."""
        each = len(self.lengths_) // self.n_views
        return np.sqrt(self.weights_ / each).repeat(each)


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
def _prepare(
    vectors: Array, mean: Floats, lengths: Floats, units: Floats, damping: float, out: Floats
) -> None:
    for i in range(len(vectors)):
        squares = part_squares(vectors[i : i + 1], mean)[0]
        for part in range(len(mean)):
            excess = max(np.sqrt(squares[part]) / lengths[part] / _KNEE, 1.0)
            factor = np.float32(units[part] / lengths[part] / excess**damping)
            for k in range(mean.shape[1]):
                out[i, part, k] = factor * (np.float32(vectors[i, part, k]) - mean[part, k])
