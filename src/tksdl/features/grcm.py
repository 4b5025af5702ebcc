"""The GRCM descriptor as a scikit-learn transformer."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import fields
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin

from tksdl.arrays import Floats
from tksdl.errors import check_positive
from tksdl.features.covariance import region_covariances
from tksdl.features.filters import GaborBank
from tksdl.features.gabor import gabor_responses
from tksdl.features.images import as_images
from tksdl.features.regions import PAPER_REGIONS, region_boxes
from tksdl.hardware.threads import for_each


class GRCM(TransformerMixin, BaseEstimator):
    """Describe each image by a set of Gabor region covariance matrices (Eq. 1-4).

    Input is images of one size, grey or colour, in 0-255 or as floats in 0-1.
    Output is (n, regions, d, d), where d is 2 + the
    number of filters. The defaults are the paper's for ORL, and give (n, 5, 42, 42).

    Parameters
    ----------
    n_scales, n_orientations : the size of the filter bank.
    max_frequency, spacing, sigma : the paper's k_max, f and σ.
    kernel_size : the filters' side in pixels, or (height, width).
    regions : grids as "ROWSxCOLUMNS". Each cell of each grid is a region.
    ridge : added to each diagonal, so that a flat region has a positive definite covariance.
    """

    def __init__(
        self,
        *,
        n_scales: int = 5,
        n_orientations: int = 8,
        max_frequency: float = math.pi / 2,
        spacing: float = math.sqrt(2),
        sigma: float = 2 * math.pi,
        kernel_size: int | tuple[int, int] = 21,
        regions: Sequence[str] = PAPER_REGIONS,
        ridge: float = 1e-4,
    ) -> None:
        self.n_scales = n_scales
        self.n_orientations = n_orientations
        self.max_frequency = max_frequency
        self.spacing = spacing
        self.sigma = sigma
        self.kernel_size = kernel_size
        self.regions = regions
        self.ridge = ridge

    def fit(self, X: Iterable[ArrayLike], y: ArrayLike | None = None) -> Self:
        """Remember the images' size: descriptors of different sizes cannot be compared."""
        self.image_shape_ = as_images(X).shape[1:]
        return self

    def transform(self, X: Iterable[ArrayLike]) -> Floats:
        images = as_images(X, getattr(self, "image_shape_", None))
        bank = GaborBank(**{field.name: getattr(self, field.name) for field in fields(GaborBank)})
        check_positive("ridge", self.ridge, or_zero=True)
        parts, size = len(region_boxes(self.regions, *images.shape[1:])), len(bank) + 2
        sets = np.empty((len(images), parts, size, size))

        def describe(index: int) -> None:
            responses = gabor_responses(images[index], bank)
            sets[index] = region_covariances(responses, self.regions, self.ridge)

        for_each(describe, range(len(images)), "Describing")
        return sets

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = False, True
        tags.requires_fit = False
        return tags
