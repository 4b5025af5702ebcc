"""Check the images that an estimator is given."""

import numpy as np
from numpy.typing import ArrayLike

from tksdl.arrays import Array
from tksdl.errors import InputError


def as_images(images: ArrayLike, shape: tuple[int, ...] | None = None) -> Array:
    """Grey images (n, h, w), each of the given `shape` if there is one."""
    expected = "Pass grey images of one size, as an array (n, height, width) in 0-255."
    try:
        array = np.asarray(images)
    except ValueError:
        raise InputError(f"The images differ in size. {expected}") from None
    if array.dtype.kind not in "fiu" or array.ndim != 3 or array.size == 0:
        raise InputError(f"The images are {array.dtype} of shape {array.shape}. {expected}")
    finite = np.isfinite(array).all(axis=(1, 2))
    if not finite.all():
        raise InputError(f"Image {finite.argmin()} holds NaN or infinity. Repair it or drop it.")
    if shape is not None and array.shape[1:] != shape:
        raise InputError(
            f"The images have size {array.shape[1:]}, but the training images had {shape}. "
            "Resize them to match."
        )
    return array


def with_variants(images: Array, mirror: bool) -> Array:
    """The rows to describe: each image, followed by its mirror image if asked."""
    if not mirror:
        return images
    return np.stack([images, images[:, :, ::-1]], axis=1).reshape(-1, *images.shape[1:])
