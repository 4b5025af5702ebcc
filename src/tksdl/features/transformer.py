"""What the descriptors have in common as scikit-learn transformers."""

from typing import Any

from sklearn.base import BaseEstimator, TransformerMixin


class ImageTransformer(TransformerMixin, BaseEstimator):
    """Takes images, and learns nothing from them."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = False, True
        tags.requires_fit = False
        return tags
