"""Bring the arrays that users hold images in to grey levels from 0 to 255."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from tksdl.arrays import Array
from tksdl.errors import InputError

_OVERSHOOT = 1.25  # Interpolation may go a quarter beyond black and white.
_FRACTIONAL_WHITES = (1 / 255, 1, 255)  # The first is 0-1 that was divided by 255 again.
_DEEP_WHITES = (1023, 4095, 16383, 65535)  # Cameras keep 10, 12 or 14 bits in 16.
_LUMA = np.array([0.299, 0.587, 0.114])  # ITU-R 601, as Pillow has it

Whites = Mapping[str, float]  # the value of white for each stored depth, such as "uint16"


def least_white(image: Array) -> float:
    """The least usual value of white that the image allows. It is checked on the way."""
    channels = image.shape[2] if image.ndim == 3 else 1
    if image.dtype.kind not in "biuf" or image.ndim not in (2, 3) or channels > 4 or not image.size:
        raise InputError(f"it is {image.dtype} of shape {image.shape}, not (h, w) or (h, w, 3)")
    if image.dtype in (np.uint8, bool):
        return 1 if image.dtype == bool else 255
    colours = image[..., :-1] if channels in (2, 4) else image
    low, high = float(colours.min()), float(colours.max())
    if not np.isfinite([low, high]).all():
        raise InputError("it holds NaN or infinity")
    loose = {"f": _FRACTIONAL_WHITES, "i": (255,)}.get(image.dtype.kind, ())
    whites = [white for white in loose if high <= _OVERSHOOT * white]
    whites += [white for white in (255, *_DEEP_WHITES) if high <= white]
    if not whites or low < (1 - _OVERSHOOT) * whites[0]:
        raise InputError(f"its values run from {low:g} to {high:g}, not within 0-1 or 0-255")
    # A dark 16-bit copy of 8 bits shows by its coarse steps.
    if low < high and whites[0] > 255 and not all((colours % step).any() for step in (256, 257)):
        return 65535
    return whites[0]


def shared_whites(needs: Iterable[tuple[str, float]]) -> dict[str, float]:
    """For each depth, the greatest of its images' least whites."""
    return dict(sorted(needs))


def as_grey(image: Array, white: float) -> Array:
    """(h, w) or (h, w, channels) → (h, w) in 0-255: bytes if it was, and float32 otherwise.

    Transparent is white.
    """
    layers = np.atleast_3d(image)
    count = layers.shape[2]
    if image.dtype == np.uint8 and white == 255:
        if count == 1:
            return layers[..., 0]
        colours = Image.fromarray(image)
        if colours.has_transparency_data:
            backdrop = Image.new("RGBA", colours.size, "white")
            colours = Image.alpha_composite(backdrop, colours.convert("RGBA"))
        return np.asarray(colours.convert("L"))
    levels = (layers[..., :3] @ _LUMA if count > 2 else layers[..., 0]) * (255 / white)
    if count in (2, 4) and (opaque := layers[..., -1].max()):
        levels = 255 - (255 - levels) * (layers[..., -1] / opaque)
    return levels.astype(np.float32)


def as_bytes(levels: Array) -> Array:
    return levels if levels.dtype == np.uint8 else levels.round().clip(0, 255).astype(np.uint8)


def as_list(images: Iterable[Any]) -> list[Any]:
    """Refuse one image where several are due: its rows would pass for images."""
    shape: tuple[int, ...] = getattr(images, "shape", ())
    one_array = (len(shape) == 2 and shape[1] > 1) or (len(shape) == 3 and shape[2] in (3, 4))
    if one_array or isinstance(images, str | bytes) or not isinstance(images, Iterable):
        raise InputError("Pass a list of images, also for one: [image].")
    if not (listed := list(images)):
        raise InputError("There are no images. Pass one or more.")
    return listed


def integer_whites(images: Iterable[ArrayLike]) -> dict[str, float]:
    """The scales that these images share. Floats may be in 0-1 or 0-255, each as it comes."""
    return shared_whites((i.dtype.name, w) for i, w in _checked(images) if i.dtype.kind in "iu")


def as_images(
    images: Iterable[ArrayLike], shape: Sequence[int] | None = None, whites: Whites | None = None
) -> Array:
    """Grey images (n, h, w) of one size, which is `shape` if that is given.

    Only `whites` and the image itself decide its scale, so that others cannot change its answer.
    """
    greys: list[Array] = []
    for index, (image, white) in enumerate(_checked(images)):
        greys.append(as_grey(image, max(white, (whites or {}).get(image.dtype.name, 0))))
        if greys[-1].shape != (expected := greys[0].shape if shape is None else tuple(shape)):
            raise InputError(
                f"Image {index} has size {greys[-1].shape}, but the others have {expected}. "
                "Resize it, or use FaceRecognizer, which does."
            )
    return np.stack(greys)


def _checked(images: Iterable[ArrayLike]) -> Iterator[tuple[Array, float]]:
    for index, image in enumerate(map(np.asarray, as_list(images))):
        try:
            yield image, least_white(image)
        except InputError as fault:
            raise InputError(
                f"Image {index} cannot be used: {fault}. Pass a list of images."
            ) from None


def with_variants(images: Array, mirror: bool) -> Array:
    """The rows to describe: each image, followed by its mirror image if asked."""
    if not mirror:
        return images
    return np.stack([images, images[:, :, ::-1]], axis=1).reshape(-1, *images.shape[1:])
