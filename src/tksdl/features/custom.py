"""A user's own descriptor: call it on each image, and check what it returns."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tksdl.arrays import Array, Floats
from tksdl.errors import InputError
from tksdl.features.transformer import ImageTransformer


class Descriptor(ImageTransformer):
    """Describe each image by `function(image, **params)`.

    The function gets a grey image (h, w) in 0-255. It returns a vector (k,), an SPD matrix (d, d)
    or a set of them (parts, d, d), of one shape for all images.
    """

    def __init__(
        self, function: Callable[..., ArrayLike], params: Mapping[str, Any] | None = None
    ) -> None:
        self.function = function
        self.params = params

    def describe(self, images: Array) -> Floats:
        # It gets copies and gives copies, so that it may work in place.
        found = [np.array(self.function(image.copy(), **self.params or {})) for image in images]
        for each in found:
            if each.dtype.kind not in "fiub" or not np.isfinite(each).all():
                raise _fault("values that are not finite and real", "an array of numbers")
            if not each.size or not (each.ndim == 1 or is_square(each.shape)):
                raise _fault(f"shape {each.shape}", "a vector, or matrices that are square")
            if each.shape != found[0].shape:
                raise _fault(f"shapes {found[0].shape} and {each.shape}", "one shape")
        return np.array(found, float)


def is_square(shape: tuple[int, ...]) -> bool:
    """Whether it is that of a matrix, or of a set of them."""
    return len(shape) in (2, 3) and shape[-1] == shape[-2]


def _fault(found: str, wanted: str) -> InputError:
    return InputError(f"The descriptor returned {found}. Make it return {wanted}.")
