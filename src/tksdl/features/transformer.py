"""What the descriptors have in common as scikit-learn transformers."""

from collections.abc import Iterable
from typing import Any, Self

from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin

from tksdl.arrays import Array, Floats
from tksdl.features.images import as_images, integer_whites


class ImageTransformer(TransformerMixin, BaseEstimator):
    """Takes images, and learns only their grey scale."""

    def fit(self, X: Iterable[ArrayLike], y: ArrayLike | None = None) -> Self:
        self.whites_ = integer_whites(X)
        return self

    def transform(self, X: Iterable[ArrayLike]) -> Floats:
        shape, whites = (getattr(self, name, None) for name in ("image_shape_", "whites_"))
        return self.describe(as_images(X, shape, whites))

    def describe(self, images: Array) -> Floats:
        """`transform`, for grey images (n, h, w) that are known to be in 0-255."""
        raise NotImplementedError

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = False, True
        tags.requires_fit = False
        return tags
