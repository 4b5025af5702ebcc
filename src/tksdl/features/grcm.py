"""The GRCM descriptor as a scikit-learn transformer."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import fields
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from tksdl.arrays import Array, Floats, Indices
from tksdl.errors import check_positive
from tksdl.features.covariance import region_covariances
from tksdl.features.images import as_images
from tksdl.features.regions import PAPER_REGIONS, grid_shapes, region_boxes
from tksdl.features.responses import Filtering
from tksdl.features.transformer import ImageTransformer
from tksdl.hardware.threads import for_each


class GRCM(ImageTransformer):
    """Describe each image by a set of Gabor region covariance matrices (Eq. 1-4).

    Input is images of one size, grey or colour, in 0-255 or as floats in 0-1. Output is
    (n, views x regions, d, d), where d is 2 + the number of filters. The defaults are the paper's
    for ORL, and give (n, 5, 42, 42).

    Parameters
    ----------
    n_scales, n_orientations : the size of the filter bank.
    max_frequency, spacing, sigma : the paper's k_max, f and σ.
    kernel_size : the filters' side in pixels, or (height, width).
    zero_mean : whether each filter sums to exactly zero, and so ignores brightness.
    resize_to : first resize each image to about this many pixels squared, or twice its size.
    views : what is filtered: "pixels", or their logarithm's fine "detail".
    border : what lies beyond the image: "zeros", or its "edge" repeated.
    stride : keep the responses at every so many pixels.
    local_contrast : if given, take the responses' square roots, and divide them by their mean at
        the pixel to this power, and their mean in the image to the rest of 1.
    even_scales : whether to give each scale's responses the same strength in the image.
    with_mean : whether to fold each region's mean into its matrix, which adds 1 to d.
    regions : grids as "ROWSxCOLUMNS". Each cell of each grid is a region.
    overlap : the views whose regions are larger, and share half with each neighbour.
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
        zero_mean: bool = False,
        resize_to: int | None = None,
        views: Sequence[str] = ("pixels",),
        border: str = "zeros",
        stride: int = 1,
        local_contrast: float | None = None,
        even_scales: bool = False,
        with_mean: bool = False,
        regions: Sequence[str] = PAPER_REGIONS,
        overlap: Sequence[str] = (),
        ridge: float = 1e-4,
    ) -> None:
        self.n_scales = n_scales
        self.n_orientations = n_orientations
        self.max_frequency = max_frequency
        self.spacing = spacing
        self.sigma = sigma
        self.kernel_size = kernel_size
        self.zero_mean = zero_mean
        self.resize_to = resize_to
        self.views = views
        self.border = border
        self.stride = stride
        self.local_contrast = local_contrast
        self.even_scales = even_scales
        self.with_mean = with_mean
        self.regions = regions
        self.overlap = overlap
        self.ridge = ridge

    def fit(self, X: Iterable[ArrayLike], y: ArrayLike | None = None) -> Self:
        """Remember the images' size too: descriptors of different sizes cannot be compared."""
        self.image_shape_ = as_images(X).shape[1:]
        return super().fit(X)

    def mirroring(self) -> tuple[Indices, Indices, Indices]:
        """Which region and which row of its matrix each becomes in a mirror, and each row's sign.

        That is exact but for the pixel that `stride` or an uneven grid shifts.
        """
        regions: list[int] = []
        for rows, columns in grid_shapes(self.regions) * len(self.views):
            regions += list(
                len(regions) + np.arange(rows * columns).reshape(rows, -1)[:, ::-1].ravel()
            )
        first = 2 + self.with_mean
        filters = np.arange(self.n_orientations * self.n_scales).reshape(-1, self.n_scales)
        order = np.r_[:first, first + filters[-np.arange(self.n_orientations)].ravel()]
        return np.array(regions), order, np.where(order == first - 2, -1, 1)

    def describe(self, images: Array) -> Floats:
        filtering = Filtering(
            **{field.name: getattr(self, field.name) for field in fields(Filtering)}
        )
        check_positive("ridge", self.ridge, or_zero=True)
        views, filters, height, width = filtering.response_shape(images.shape[1:])
        parts, size = (
            views * len(region_boxes(self.regions, height, width)),
            filters + 2 + self.with_mean,
        )
        sets = np.empty((len(images), parts, size, size))

        def describe(index: int) -> None:
            responses = zip(self.views, filtering.responses(images[index]), strict=True)
            sets[index] = region_covariances(
                responses, self.regions, self.overlap, self.ridge, self.with_mean
            )

        for_each(describe, range(len(images)), "Describing")
        return sets
