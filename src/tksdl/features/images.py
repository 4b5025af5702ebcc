"""Bring the arrays that users hold images in to grey levels from 0 to 255."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from tksdl.arrays import Array
from tksdl.errors import InputError

_OVERSHOOT = 64  # grey levels that interpolation may add beyond black and white


def as_grey(image: ArrayLike) -> Array:
    """One image (h, w) or (h, w, channels) → (h, w) in 0-255.

    Each image is judged alone, so that others cannot change its answer. Floats below 2 are taken to
    run from 0 to 1, and large integers to be 10, 12 or 16 bits deep. Transparent is white.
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


def _white(integers: Array, high: float) -> int:
    """Cameras keep 10 or 12 bits in 16. A dark 16-bit copy of 8 bits shows by its coarse steps."""
    if high <= 255 + _OVERSHOOT * (integers.dtype.kind == "i"):
        return 255
    if high > 4095 or not all((integers % step).any() for step in (256, 257)):
        return 65535
    return 1023 if high <= 1023 else 4095


def _levels(array: Array) -> Array:
    low, high = float(array.min()), float(array.max())
    if not np.isfinite([low, high]).all():
        raise InputError("it holds NaN or infinity")
    white = _white(array, high) if array.dtype.kind in "iu" else 1 if high < 2 else 255
    scale = 255 / white
    if low * scale < -_OVERSHOOT or high * scale > 255 + _OVERSHOOT:
        raise InputError(f"its values run from {low:g} to {high:g}, not within 0-1 or 0-255")
    return (array * float(scale)).astype(np.float32)


def as_list(images: Iterable[Any]) -> list[Any]:
    """Refuse one image where several are due: its rows would pass for images."""
    shape: tuple[int, ...] = getattr(images, "shape", ())
    one_array = (len(shape) == 2 and shape[1] > 1) or (len(shape) == 3 and shape[2] in (3, 4))
    if one_array or isinstance(images, str | bytes) or not isinstance(images, Iterable):
        raise InputError("Pass a list of images, also for one: [image].")
    if not (listed := list(images)):
        raise InputError("There are no images. Pass one or more.")
    return listed


def as_images(images: Iterable[ArrayLike], shape: Sequence[int] | None = None) -> Array:
    """Grey images (n, h, w) of one size, which is `shape` if that is given."""
    greys: list[Array] = []
    for index, image in enumerate(as_list(images)):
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
    return np.stack(greys)


def with_variants(images: Array, mirror: bool) -> Array:
    """The rows to describe: each image, followed by its mirror image if asked."""
    if not mirror:
        return images
    return np.stack([images, images[:, :, ::-1]], axis=1).reshape(-1, *images.shape[1:])
