"""Damaged variants of training images, which show what must not count as another person."""

import math
import zlib
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.random import Generator
from PIL import Image
from scipy.ndimage import gaussian_filter, uniform_filter1d
from scipy.special import expit

from tksdl.arrays import Array, Floats, Indices, even_slices
from tksdl.evaluation.degradations import blur, noise, resolution
from tksdl.features.transformer import ImageTransformer
from tksdl.geometry.adaptation import log_vectors

MOST_VARIED = 64  # images that get variants: damage changes all faces much alike
_BATCH = 128  # images whose matrices are held at once
_SIDE = 100  # pixels, for which the strengths are given


def soft(image: Floats, random: Generator) -> Floats:
    """Shaken; or more often out of focus, and enlarged from a few pixels."""
    unit = math.sqrt(image.size) / _SIDE
    if random.random() < 0.25:
        streak = max(round(random.uniform(5, 11) * unit), 1)
        return uniform_filter1d(image, streak, axis=int(random.random() < 0.7))
    blurred = blur(image, random.uniform(0, 2.2) * unit, random)
    return resolution(blurred, max(random.uniform(1.5, 4.5) * unit, 1), random)


def noisy(image: Floats, random: Generator) -> Floats:
    return noise(image, random.uniform(8, 24), random)


def blocky(image: Floats, random: Generator) -> Floats:
    factor = max(random.uniform(2.5, 5) * math.sqrt(image.size) / _SIDE, 1)
    size = [max(round(side / factor), 1) for side in image.shape[::-1]]
    small = Image.fromarray(image).resize(size, Image.Resampling.BOX)
    return np.asarray(small.resize(image.shape[::-1], Image.Resampling.NEAREST))


def shaded(image: Floats, random: Generator) -> Floats:
    """Lit from one side, with shadows that have soft edges."""
    patches = gaussian_filter(random.normal(size=image.shape), image.shape[1] / 10)
    slope = random.choice([-1.5, 1.5]) * np.linspace(-1, 1, image.shape[1])
    return image * (0.08 + 0.92 * expit(4 * (patches / (patches.std() or 1) + slope)))


def sunglasses(image: Floats, random: Generator) -> Floats:
    y, x = np.indices(image.shape) / np.reshape(image.shape, (2, 1, 1))
    down, across = random.uniform([0.36, 0.47], [0.46, 0.53])
    lenses = np.hypot((abs(x - across) - 0.2) / 0.18, (y - down) / 0.095) < 1
    return np.where(lenses, random.uniform(0.1, 0.4) * image, image)


VARIANTS: dict[str, Callable[[Floats, Generator], Floats]] = {
    function.__name__: function for function in (soft, noisy, blocky, shaded, sunglasses)
}


def fingerprint(image: Array) -> int:
    """Chance goes by the pixels, so that the images' order and names play no part."""
    return zlib.crc32(np.ascontiguousarray(image).data)


def first_by_chance(fingerprints: Array, most: int) -> Indices:
    return np.argsort(fingerprints, kind="stable")[:most]


def vectors_of(images: Array, descriptor: ImageTransformer) -> Array:
    """The `log_vectors` of each image."""
    vectors = np.empty(0)
    for rows in even_slices(len(images), _BATCH):
        found = log_vectors(descriptor.describe(images[rows]))
        if not rows.start:
            vectors = np.empty((len(images), *found.shape[1:]), found.dtype)
        vectors[rows] = found
    return vectors


class Mirror(NamedTuple):
    """A mirror image's `log_vectors` are the image's own, in another order."""

    parts: Indices
    places: Indices  # in the flattened vectors
    signs: Array

    @classmethod
    def of(cls, descriptor: Any) -> Self:
        parts, order, signs = descriptor.mirroring()
        places, (columns, rows) = np.empty((len(order),) * 2, int), np.triu_indices(len(order))
        places[rows, columns] = places[columns, rows] = np.arange(len(rows))
        places = len(rows) * parts[:, None] + places[order[rows], order[columns]]
        return cls(parts, places, (signs[rows] * signs[columns]).astype(np.int16))

    def beside(self, vectors: Array) -> Array:
        """(n, parts, k) → (n, 2, parts, k): each image's, and then its mirror image's."""
        mirrored = vectors.reshape(len(vectors), -1).take(self.places, axis=1)
        return np.stack([vectors, mirrored * self.signs], axis=1)


def changes(
    images: Array, vectors: Array, names: Sequence[str], descriptor: ImageTransformer
) -> Array:
    """What each variant adds to each image's vectors: (images, variants, parts, k)."""
    found = np.empty((len(images), len(names), *vectors.shape[1:]), np.int16)
    for place, name in enumerate(names if len(images) else []):
        damaged = [
            VARIANTS[name](image.astype(np.float32), np.random.default_rng(fingerprint(image)))
            for image in images
        ]
        found[:, place] = vectors_of(np.clip(damaged, 0, 255).round(), descriptor) - vectors
    return found
