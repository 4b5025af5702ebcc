"""An image → the Gabor responses of each of its views."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tksdl.arrays import Array, Floats
from tksdl.errors import InputError, check_choice, check_count, check_positive
from tksdl.features.filters import GaborBank
from tksdl.features.gabor import gabor_responses
from tksdl.features.views import VIEWS, resampled, resized_shape


@dataclass(frozen=True)
class Filtering(GaborBank):
    """A bank, and what is done before and after it. `GRCM` explains the settings."""

    resize_to: int | None
    views: Sequence[str]
    border: str
    stride: int
    local_contrast: float | None
    even_scales: bool

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.views, str) or not self.views:
            raise InputError(f"views is {self.views!r}. Use a list, such as ['pixels'].")
        for view in self.views:
            check_choice("A view", view, VIEWS)
        check_choice("border", self.border, ("zeros", "edge"))
        check_count("stride", self.stride)
        if self.resize_to is not None:
            check_count("resize_to", self.resize_to)
        if self.local_contrast is not None:
            check_positive("local_contrast", self.local_contrast, or_zero=True)

    def response_shape(self, image_shape: tuple[int, ...]) -> tuple[int, int, int, int]:
        height, width = (
            -(-side // self.stride) for side in resized_shape(image_shape, self.resize_to)
        )
        return len(self.views), len(self), height, width

    def responses(self, image: Array) -> list[Floats]:
        """For each view, float32 (filters, h, w)."""
        image = resampled(image, resized_shape(image.shape, self.resize_to))
        found = [
            gabor_responses(VIEWS[view](image), self, self.border, self.stride)
            for view in self.views
        ]
        if self.even_scales:
            found = [evened(responses, self.n_scales) for responses in found]
        if self.local_contrast is None:
            return found
        return [normalised(responses, self.local_contrast) for responses in found]


def evened(responses: Floats, n_scales: int) -> Floats:
    """Each scale over the square of its mean root, since blur weakens the fine ones."""
    by_scale = responses.reshape(-1, n_scales, *responses.shape[1:])
    strengths = np.sqrt(by_scale).mean(axis=(0, 2, 3), keepdims=True) ** 2
    return (by_scale / (strengths + np.float32(1e-6))).reshape(responses.shape)


def normalised(responses: Floats, local_share: float) -> Floats:
    """Square roots, relative to a blend of their mean at the pixel and their mean in the image."""
    roots = np.sqrt(responses)
    local = roots.mean(axis=0)
    roots /= local**local_share * local.mean() ** (1 - local_share) + np.float32(1e-6)
    roots -= 1
    return roots
