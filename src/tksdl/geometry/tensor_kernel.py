"""The tensor kernel as a scikit-learn transformer."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from tksdl.arrays import Floats
from tksdl.errors import InputError
from tksdl.geometry.distances import Gallery
from tksdl.geometry.kernels import choose_bandwidth, gaussian_kernel, median_square
from tksdl.geometry.metrics import Metric
from tksdl.geometry.views import view_weights, weighted


class TensorKernel(TransformerMixin, BaseEstimator):
    """Map SPD matrices, or sets of them, to their kernel with the training set (Eq. 13).

    Input is (n, d, d) or (n, parts, d, d). Output is (n, training samples).

    Parameters
    ----------
    metric, fusion : as for `pairwise_distances`. With the metric "precomputed", input is the fused
        distances to the training samples: (n, training samples), with a last axis of any views.
    bandwidth : the paper's γ, in k = exp(-d² / γ). None learns it from the training set.
    bandwidth_scale : the learned γ is this x the median squared distance.
    n_views : cuts a set's parts into this many equal runs. Each is fused alone, and then weighted
        by how well it separates the training classes, to the `weight_power`.

    Attributes
    ----------
    bandwidth_, weights_ : the γ and the views' weights in use.
    median_square_ : the median positive squared distance between training samples.
    """

    def __init__(
        self,
        metric: str | Metric = "prmhd",
        *,
        bandwidth: float | None = None,
        bandwidth_scale: float = 2.0,
        fusion: str = "sum_minus_max",
        n_views: int = 1,
        weight_power: float = 4.0,
    ) -> None:
        self.metric = metric
        self.bandwidth = bandwidth
        self.bandwidth_scale = bandwidth_scale
        self.fusion = fusion
        self.n_views = n_views
        self.weight_power = weight_power

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: ArrayLike, y: ArrayLike | None = None) -> Floats:
        if self.metric == "precomputed":
            by_view = _given_distances(X, len(np.asarray(X)), self.n_views)
        else:
            self.gallery_ = Gallery.of(X, self.metric)
            by_view = self.gallery_.within(self.fusion, self.n_views)
        self.weights_ = view_weights(by_view, y, self.weight_power)
        distances = weighted(by_view, self.weights_)
        self.median_square_ = median_square(distances)
        self.bandwidth_ = choose_bandwidth(distances, self.bandwidth, self.bandwidth_scale)
        return gaussian_kernel(distances, self.bandwidth_)

    def transform(self, X: ArrayLike) -> Floats:
        distances = self.distances(X)
        return gaussian_kernel(distances, self.bandwidth_)

    def distances(self, X: ArrayLike) -> Floats:
        """The d of Eq. 13, to each training sample."""
        check_is_fitted(self, "weights_")
        if self.metric == "precomputed":
            return weighted(_given_distances(X, None, self.n_views), self.weights_)
        return weighted(self.gallery_.to(X, self.fusion, self.n_views), self.weights_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = False, True
        tags.input_tags.pairwise = self.metric == "precomputed"
        return tags


def _given_distances(X: ArrayLike, n_train: int | None, n_views: int) -> Floats:
    distances = np.atleast_3d(np.asarray(X, float))
    if distances.shape[1:] != (n_train or distances.shape[1], n_views):
        raise InputError(
            f"X has shape {np.shape(X)}. Pass distances (samples, training samples, {n_views})."
        )
    return distances
