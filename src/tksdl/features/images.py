"""Bring the arrays that users hold images in to grey levels from 0 to 255."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from tksdl.arrays import Array
from tksdl.errors import InputError

_OVERSHOOT = 64  # grey levels that interpolation may add beyond black and white


def as_grey(image: ArrayLike) -> Array:
    """One image (h, w) or (h, w, channels) → (h, w) in 0-255.

    Each image is judged alone, so that others cannot change its answer. Floats below 2 are taken to
    run from 0 to 1, and integers above 255 to be 16 bits deep. What is transparent becomes white.
    """
    array = np.asarray(image)
    channels = array.shape[2] if array.ndim == 3 else 1
    if array.dtype.kind not in "biuf" or array.ndim not in (2, 3) or channels > 4 or not array.size:
        raise InputError(f"it is {array.dtype} of shape {array.shape}, not (h, w) or (h, w, 3)")
    levels = array if array.dtype == np.uint8 else _levels(array)
    if channels == 1:
        return levels.reshape(array.shape[:2])
    colours = Image.fromarray(as_bytes(levels))
    if colours.has_transparency_data:
        colours = Image.alpha_composite(
            Image.new("RGBA", colours.size, "white"), colours.convert("RGBA")
        )
    return np.asarray(colours.convert("L"))


def as_bytes(levels: Array) -> Array:
    return levels if levels.dtype == np.uint8 else levels.round().clip(0, 255).astype(np.uint8)


def _levels(array: Array) -> Array:
    low, high = float(array.min()), float(array.max())
    if not np.isfinite([low, high]).all():
        raise InputError("it holds NaN or infinity")
    if array.dtype.kind in "iu":
        scale = 1.0 if high <= 255 else 1 / 257
    else:
        scale = 255 if high < 2 else 1
    if low * scale < -_OVERSHOOT or high * scale > 255 + _OVERSHOOT:
        raise InputError(f"its values run from {low:g} to {high:g}, not within 0-1 or 0-255")
    return (array * float(scale)).astype(np.float32)


def as_images(images: Iterable[ArrayLike], shape: Sequence[int] | None = None) -> Array:
    """Grey images (n, h, w) of one size, which is `shape` if that is given."""
    greys: list[Array] = []
    for index, image in enumerate(images):
        try:
            greys.append(as_grey(image))
        except InputError as fault:
            raise InputError(
                f"Image {index} cannot be used: {fault}. Pass a list of images."
            ) from None
        if greys[-1].shape != (expected := greys[0].shape if shape is None else tuple(shape)):
            raise InputError(
                f"Image {index} has size {greys[-1].shape}, but the others have {expected}. "
                "Resize it, or use FaceRecognizer, which does."
            )
    if not greys:
        raise InputError("There are no images. Pass one or more.")
    return np.stack(greys)


def with_variants(images: Array, mirror: bool) -> Array:
    """The rows to describe: each image, followed by its mirror image if asked."""
    if not mirror:
        return images
    return np.stack([images, images[:, :, ::-1]], axis=1).reshape(-1, *images.shape[1:])
