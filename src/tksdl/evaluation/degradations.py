"""Damage of the kinds that real test images have."""

import math
from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from PIL import Image
from scipy import ndimage

from tksdl.arrays import Array, Floats


def blur(image: Floats, sigma: float, _: Generator) -> Floats:
    return ndimage.gaussian_filter(image, sigma, mode="nearest")


def noise(image: Floats, sigma: float, random: Generator) -> Floats:
    return image + random.normal(0, sigma, image.shape)


def resolution(image: Floats, factor: float, _: Generator) -> Floats:
    size = image.shape[::-1]
    width, height = (max(round(side / factor), 1) for side in size)
    small = Image.fromarray(image).resize((width, height), Image.Resampling.BILINEAR)
    return np.asarray(small.resize(size, Image.Resampling.BILINEAR))


def occlusion(image: Floats, share: float, random: Generator) -> Floats:
    """The texture has detail at every scale, as a photo has."""
    width = min(max(round(math.sqrt(share * image.size)), 1), image.shape[1])
    height = min(max(round(share * image.size / width), 1), image.shape[0])
    width = min(max(round(share * image.size / height), 1), image.shape[1])
    top, left = random.integers(np.subtract(image.shape, (height, width)) + 1)
    grain = random.normal(size=(4, height, width))
    texture = sum(2**i * ndimage.gaussian_filter(layer, 2**i) for i, layer in enumerate(grain))
    covered = image.copy()
    covered[top : top + height, left : left + width] = 128 + 80 * texture
    return covered


def mask(image: Floats, share: float, _: Generator) -> Floats:
    is_covered = np.arange(len(image)) >= round((1 - share) * len(image))
    return np.where(is_covered[:, None], 200, image)


def shift(image: Floats, pixels: float, random: Generator) -> Floats:
    """To the nearest whole pixels, lest it blur too."""
    angle = random.uniform(0, 2 * math.pi)
    step = np.round(pixels * np.array([math.sin(angle), math.cos(angle)]))
    return ndimage.shift(image, step, order=0, mode="nearest")


DEGRADATIONS: dict[str, Callable[[Floats, float, Generator], Floats]] = {
    function.__name__: function for function in (blur, noise, resolution, occlusion, mask, shift)
}


def degraded(images: Array, name: str, level: float, seed: int) -> Array:
    """Of the images' own type. An image's damage depends on no other image."""
    damaged = np.empty_like(images)
    for index, image in enumerate(images):
        random = np.random.default_rng([seed, index, *name.encode()])
        levels = DEGRADATIONS[name](image.astype(np.float32), level, random).clip(0, 255)
        damaged[index] = levels.round() if images.dtype == np.uint8 else levels
    return damaged
