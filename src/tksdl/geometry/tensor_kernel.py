"""The tensor kernel as a scikit-learn transformer."""

from typing import Any, Self

from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from tksdl.arrays import Floats
from tksdl.geometry.distances import Gallery
from tksdl.geometry.kernels import choose_bandwidth, gaussian_kernel, median_square
from tksdl.geometry.metrics import Metric
from tksdl.geometry.views import view_weights, weighted


class TensorKernel(TransformerMixin, BaseEstimator):
    """Map SPD matrices, or sets of them, to their kernel with the training set (Eq. 13).

    Input is (n, d, d) or (n, parts, d, d). Output is (n, training samples).

    Parameters
    ----------
    metric, fusion : as for `pairwise_distances`.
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
        gallery = Gallery.of(X, self.metric)
        by_view = gallery.within(self.fusion, self.n_views)
        self.weights_ = view_weights(by_view, y, self.weight_power)
        distances = weighted(by_view, self.weights_)
        self.bandwidth_ = choose_bandwidth(distances, self.bandwidth, self.bandwidth_scale)
        self.gallery_, self.median_square_ = gallery, median_square(distances)
        return gaussian_kernel(distances, self.bandwidth_)

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "gallery_")
        by_view = self.gallery_.to(X, self.fusion, self.n_views)
        return gaussian_kernel(weighted(by_view, self.weights_), self.bandwidth_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = False, True
        return tags
