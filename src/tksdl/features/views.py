"""Views of an image: what the filters are given to look at."""

import math

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter

from tksdl.arrays import Array, Floats

_SIDE_STEP = 8  # so that grids of regions cut an image and its mirror image alike


def pixels(image: Floats) -> Floats:
    """Tells people apart best in even light."""
    return image


def detail(image: Floats) -> Floats:
    """The logarithm's fine detail. Light multiplies a face and varies slowly, so it cancels."""
    logarithm = np.log(np.maximum(image, 0) + np.float32(0.25))
    return logarithm - gaussian_filter(logarithm, 1.0)


VIEWS = {"pixels": pixels, "detail": detail}


def resized_shape(shape: tuple[int, ...], side: int | None) -> tuple[int, int]:
    """About side² pixels, in the same proportions. Enlarging more than twice only blurs."""
    if side is None:
        return shape[0], shape[1]
    steps = min(side / math.sqrt(math.prod(shape)), 2) / _SIDE_STEP
    height, width = (_SIDE_STEP * max(round(length * steps), 1) for length in shape)
    return height, width


def resampled(image: Array, shape: tuple[int, int]) -> Floats:
    floats = image.astype(np.float32)
    if shape == image.shape:
        return floats
    return np.asarray(Image.fromarray(floats).resize(shape[::-1], Image.Resampling.BILINEAR))
