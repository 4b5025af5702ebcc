"""Bio-Inspired Features as a scikit-learn transformer."""

import numpy as np

from tksdl.arrays import Array, Floats
from tksdl.errors import check_choice
from tksdl.features.bio_inspired import N_FEATURES, SHAPE, bio_inspired_features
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

    def describe(self, images: Array) -> Floats:
        check_choice("pooling", self.pooling, ("max", "std"))
        features = np.empty((len(images), N_FEATURES))

        def describe(index: int) -> None:
            image = resampled(images[index], SHAPE)
            features[index] = bio_inspired_features(image, self.pooling == "std")

        for_each(describe, range(len(images)), "Describing")
        return features
