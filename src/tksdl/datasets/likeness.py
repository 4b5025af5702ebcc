"""Whether one picture is another that was saved again, resized or mirrored.

Two shots of a still scene can differ less than a JPEG differs from its source. But compression
spreads its error thinly over the finest detail, while a head that moves changes whole patches.
docs/your-data.md says what the limits here were set on, and what they find.
"""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from PIL import Image

from tksdl.arrays import Array, Floats

_THUMBNAIL = 8  # cells a side
_COMPARED = 128  # A difference is judged at about this many pixels a side, at most.
_PATCH = 4  # pixels a side
_ROUNDING = 0.5  # grey levels


def thumbnail(picture: Array) -> Floats:
    step = max(min(picture.shape) // 512, 1)  # A huge photo as floats would take much memory.
    return _averaged(np.asarray(Image.fromarray(picture).reduce(step)) if step > 1 else picture)


def _averaged(picture: Array, shape: tuple[int, int] = (_THUMBNAIL, _THUMBNAIL)) -> Floats:
    down, across = map(_weights, picture.shape, shape, strict=True)
    return down @ picture.astype(np.float32, copy=False) @ across.T


@lru_cache(1024)
def _weights(length: int, cells: int) -> Floats:
    """Each cell is a mean of pixels under a triangle."""
    offsets = (np.arange(length) + 0.5) / length - (np.arange(cells)[:, None] + 0.5) / cells
    weights = np.maximum(1 - abs(offsets) * min(cells, length), 0)
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)


def thumbnail_tolerance(side: Floats, other_side: Floats, contrast: Floats) -> Floats:
    """The most by which the thumbnails of two copies differ, as a root mean square.

    The last term allows for resizing by dropping pixels, which shifts a picture.
    """
    return 1 + 60 / np.minimum(side, other_side) + 12 * abs(1 / side - 1 / other_side) * contrast


def is_copy(picture: Array, other: Array, *, mirrored: bool) -> bool:
    small, large = (p.astype(np.float32) for p in sorted((picture, other), key=np.size))
    # Resizing can favour one side, so it matters whether it came before the mirroring.
    pairs = [(small[:, ::-1], large), (small, large[:, ::-1])] if mirrored else [(small, large)]
    return any(
        _is_noise(difference, small.std()) for pair in pairs for difference in _differences(*pair)
    )


def _differences(small: Floats, large: Floats) -> Iterator[Floats]:
    """What is left once the large picture is resized, as each usual program would do it."""
    if small.shape == large.shape:
        yield small - large
        return
    image, size, filters = Image.fromarray(large), small.shape[::-1], Image.Resampling
    down, across = np.divide(large.shape, small.shape)
    yield small - (smooth := np.asarray(image.resize(size, filters.BICUBIC)))
    yield small - np.asarray(image.resize(size, filters.NEAREST))
    rows, columns = (np.arange(length) for length in small.shape)
    for steps in ((down, across), np.round([down, across])):  # each cell's first pixel
        places = (rows * steps[0]).astype(int), (columns * steps[1]).astype(int)
        yield small - large.take(places[0], 0, mode="clip").take(places[1], 1, mode="clip")
    if min(size) > 2:
        scaling = Image.Transform.AFFINE, (across, 0, 0, 0, down, 0)
        unsmoothed = np.asarray(image.transform(size, *scaling, filters.BILINEAR))
        others = [np.asarray(image.resize(size, f)) for f in (filters.BOX, filters.BILINEAR)]
        yield _unexplained(small - smooth, smooth, [o - smooth for o in (unsmoothed, *others)])


def _unexplained(difference: Floats, picture: Floats, aliasing: list[Floats]) -> Floats:
    """Less what another filter explains, and a size that was rounded by up to half a pixel."""
    (y, x), (down, right) = np.indices(picture.shape), np.gradient(picture)
    curvature = np.gradient(down, axis=0) + np.gradient(right, axis=1)
    causes = [down * y / len(picture), right * x / len(picture.T), curvature, *aliasing]
    flat = np.reshape(causes, (len(causes), -1))
    shares = np.linalg.lstsq(flat @ flat.T, flat @ difference.ravel())[0]
    shares[:2] = shares[:2].clip(-0.5, 0.5)
    return difference - (shares @ flat).reshape(picture.shape)


def _is_noise(difference: Floats, contrast: float) -> bool:
    if (zoom := _COMPARED / math.sqrt(difference.size)) < 1:
        difference = _averaged(difference, _scaled(difference.shape, zoom))
    patches, side = (
        _averaged(difference, _scaled(difference.shape, 1 / _PATCH)),
        min(difference.shape),
    )
    fine, coarse, peak = _size(difference) + _ROUNDING, _size(patches), abs(patches).max()
    # Very dark shots differ by little, but that is much for them.
    slight = coarse <= max(0.045 * contrast, min(0.1 * contrast, 1.2), 1e-3)
    even = peak <= max(fine, 2.5) * min(side / 65, 1.5) or (coarse <= 0.17 * fine and peak <= fine)
    return bool(slight and even)


def _scaled(shape: tuple[int, ...], zoom: float) -> tuple[int, int]:
    return max(int(shape[0] * zoom), 5), max(int(shape[1] * zoom), 5)


def _size(values: Floats) -> float:
    return math.sqrt(np.vdot(values, values) / values.size)
