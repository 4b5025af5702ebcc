"""The six representation classifiers that the paper compares with."""

from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array, check_consistent_length
from sklearn.utils.validation import check_is_fitted

from tksdl.arrays import Floats
from tksdl.errors import InputError, check_choice, check_positive
from tksdl.geometry.kernels import choose_bandwidth, gaussian_kernel
from tksdl.learning.comparing import ComparingClassifier, cosines, pixel_distances
from tksdl.learning.labels import ScoringClassifier, one_hot
from tksdl.learning.representation import LassoCoder, Representation, RidgeCoder

if TYPE_CHECKING:
    from tksdl.geometry.metrics import Metric


class _OnPixels(ComparingClassifier):
    """Either kernel gives the samples unit length."""

    alpha: float
    _sparse: ClassVar[bool]
    _gaussian: ClassVar[bool]

    def check_params(self) -> None:
        check_positive("alpha", self.alpha)

    def compare(self, x: Floats, y: Floats) -> Floats:
        return pixel_distances(x, y) if self._gaussian else cosines(x, y)

    def learn(self, compared: Floats, targets: Floats) -> None:
        if self._gaussian:
            self.bandwidth_ = choose_bandwidth(compared)
        coder = LassoCoder if self._sparse else RidgeCoder
        self.model_ = Representation(self._kernel(compared), targets, coder, self.alpha)

    def score_compared(self, compared: Floats) -> Floats:
        return -self.model_.residuals(self._kernel(compared), per_energy=not self._sparse)

    def _kernel(self, compared: Floats) -> Floats:
        return gaussian_kernel(compared, self.bandwidth_) if self._gaussian else compared

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = not self._gaussian  # in the checks' two dimensions
        return tags


class SRC(_OnPixels):
    """Sparse representation: a lasso of weight `alpha`, and the least class residual."""

    _sparse, _gaussian = True, False

    def __init__(self, alpha: float = 0.01) -> None:
        self.alpha = alpha


class KSRC(SRC):
    """`SRC` under a Gaussian kernel on the pixels."""

    _gaussian = True


class CRC(_OnPixels):
    """Collaborative representation: a ridge of `alpha`, and the least residual over ‖a_c‖²."""

    _sparse, _gaussian = False, False

    def __init__(self, alpha: float = 0.01) -> None:
        self.alpha = alpha


class KCRC(CRC):
    """`CRC` under a Gaussian kernel on the pixels."""

    _gaussian = True

    def __init__(self, alpha: float = 0.001) -> None:
        self.alpha = alpha


class TKCRC(ScoringClassifier):
    """Collaborative representation under a tensor kernel for each part of a set.

    Parameters
    ----------
    metric : as for `pairwise_distances`, with sets as input; or "precomputed", with distances to
        the training sets as input (samples, training samples, parts).
    strategy : 1 codes once, under the mean of the parts' kernels. 2 codes each part, and adds the
        residuals.
    alpha : the ridge.
    """

    def __init__(
        self,
        # Quoted, since scikit-learn evaluates this signature.
        metric: "str | Metric" = "prmhd",  # noqa: UP037
        *,
        strategy: int = 1,
        alpha: float = 0.001,
    ) -> None:
        self.metric = metric
        self.strategy = strategy
        self.alpha = alpha

    def check_params(self) -> None:
        check_choice("strategy", self.strategy, (1, 2))
        check_positive("alpha", self.alpha)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.check_params()
        check_consistent_length(X, y)
        self.classes_, targets = one_hot(y)
        if self.metric != "precomputed":
            from tksdl.geometry.distances import Gallery  # Stored distances need no numba.

            self.gallery_ = Gallery.of(X, self.metric)
            X = self.gallery_.within(fusion=None)
        parts = _by_part(X, len(targets))
        self.bandwidths_ = [choose_bandwidth(part) for part in parts]
        self.models_ = [
            Representation(kernel, targets, RidgeCoder, self.alpha)
            for kernel in self._kernels(parts)
        ]
        self.n_features_in_ = len(targets)
        return self

    def class_scores(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "models_")
        distances = X if self.metric == "precomputed" else self.gallery_.to(X, fusion=None)
        kernels = self._kernels(_by_part(distances, self.n_features_in_))
        return -np.sum([m.residuals(k) for m, k in zip(self.models_, kernels, strict=True)], axis=0)

    def _kernels(self, parts: Floats) -> list[Floats]:
        kernels = [gaussian_kernel(*pair) for pair in zip(parts, self.bandwidths_, strict=True)]
        return [np.mean(kernels, axis=0)] if self.strategy == 1 else kernels

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = False, True
        tags.input_tags.pairwise = self.metric == "precomputed"
        return tags


def _by_part(distances: ArrayLike, n_train: int) -> Floats:
    array = np.atleast_3d(check_array(distances, allow_nd=True))
    if array.ndim != 3 or array.shape[1] != n_train:
        raise InputError(f"X has shape {array.shape}. Pass distances (samples, {n_train}, parts).")
    return np.moveaxis(array, -1, 0)
