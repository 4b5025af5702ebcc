"""Bio-Inspired Features as a scikit-learn transformer."""

from collections.abc import Iterable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from tksdl.arrays import Floats
from tksdl.errors import check_choice
from tksdl.features.bio_inspired import N_FEATURES, SHAPE, bio_inspired_features
from tksdl.features.images import as_images
from tksdl.features.transformer import ImageTransformer
from tksdl.features.views import resampled
from tksdl.hardware.threads import for_each


class BIF(ImageTransformer):
    """Describe each image, resized to 70 x 60, by 2568 Bio-Inspired Features.

    Parameters
    ----------
    pooling : over each window, the "max" or the standard deviation, "std".
    """

    def __init__(self, pooling: str = "max") -> None:
        self.pooling = pooling

    def fit(self, X: Iterable[ArrayLike], y: ArrayLike | None = None) -> Self:
        return self

    def transform(self, X: Iterable[ArrayLike]) -> Floats:
        check_choice("pooling", self.pooling, ("max", "std"))
        images = as_images(X)
        features = np.empty((len(images), N_FEATURES))

        def describe(index: int) -> None:
            image = resampled(images[index], SHAPE)
            features[index] = bio_inspired_features(image, self.pooling == "std")

        for_each(describe, range(len(images)), "Describing")
        return features
