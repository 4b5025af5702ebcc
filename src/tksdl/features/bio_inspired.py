"""Bio-Inspired Features: cosine Gabor filters in 8 bands, pooled over overlapping windows.

Beyond its border the image is mirrored, which makes it a sum of cosines. A filter scales each
cosine, and its diagonal part turns it into a sine. So all 64 filters take two matrix products.
"""

import math
from functools import cache

import numpy as np

from tksdl.arrays import Array, Floats
from tksdl.hardware.jit import compiled

SHAPE = (70, 60)
N_FEATURES = 2568
_SIZES = range(7, 39, 2)
_SIGMAS = (2.8, 3.6, 4.5, 5.4, 6.3, 7.3, 8.2, 9.2, 10.2, 11.3, 12.3, 13.4, 14.6, 15.8, 17.0, 18.2)
_WAVES = (3.5, 4.6, 5.6, 6.8, 7.9, 9.1, 10.3, 11.5, 12.7, 14.1, 15.4, 16.8, 18.2, 19.7, 21.2, 22.8)
_ASPECT = 0.3


def bio_inspired_features(image: Array, deviation: bool) -> Floats:
    """An image of `SHAPE` → features by band, orientation (0°, 45°, 90°, 135°), row and column.

    Each is a window's maximum, or its standard `deviation`.
    """
    (cos_y, sin_y), (cos_x, sin_x) = map(_bases, SHAPE)
    spectrum = cos_y.T @ (image - image.mean()).astype(np.float32) @ cos_x
    even, odd = (
        (down @ (gains * spectrum[:, None]).reshape(SHAPE[0], -1)).reshape(-1, SHAPE[1]) @ across.T
        for down, gains, across in zip((cos_y, sin_y), _gains(), (cos_x, sin_x), strict=True)
    )
    features = np.empty(N_FEATURES)
    _pool(even.reshape(SHAPE[0], 16, 3, -1), odd.reshape(SHAPE[0], 16, -1), deviation, features)
    return features


@cache
def _bases(length: int) -> tuple[Floats, Floats]:
    """The orthonormal cosine basis (pixels, frequencies), and the sines to match."""
    phases = np.pi / length * np.outer(np.arange(length) + 0.5, np.arange(length))
    norms = np.sqrt(np.where(np.arange(length), 2, 1) / length)
    return (norms * np.cos(phases)).astype(np.float32), (norms * np.sin(phases)).astype(np.float32)


@cache
def _gains() -> tuple[Floats, Floats]:
    """For each frequency (y, filter, x): the gains at 0°, 45° and 90°, and 45°'s diagonal gain."""
    even, odd = [], []
    for size, sigma, wavelength in zip(_SIZES, _SIGMAS, _WAVES, strict=True):
        offsets = np.arange(size) - size // 2
        down, across = (np.pi / length * np.outer(np.arange(length), offsets) for length in SHAPE)
        filters = [_filter(offsets, angle, sigma, wavelength) for angle in np.radians([0, 45, 90])]
        even += [np.cos(down) @ taps @ np.cos(across).T for taps in filters]
        odd.append(np.sin(down) @ filters[1] @ np.sin(across).T)
    return np.stack(even, axis=1, dtype=np.float32), np.stack(odd, axis=1, dtype=np.float32)


def _filter(offsets: Array, angle: float, sigma: float, wavelength: float) -> Floats:
    """With mean 0 and length 1."""
    x, y = np.meshgrid(offsets, offsets)
    along, aside = x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)
    envelope = np.exp(-(along**2 + (_ASPECT * aside) ** 2) / (2 * sigma**2))
    taps = envelope * np.cos(2 * np.pi * along / wavelength)
    return (taps - taps.mean()) / np.linalg.norm(taps - taps.mean())


@compiled
def _pool(even: Floats, odd: Floats, deviation: bool, features: Floats) -> None:
    height, width = SHAPE
    strongest, filled = np.empty(SHAPE, np.float32), 0
    totals, squares, peaks = np.empty((3, width))
    for band in range(8):
        small, large, window = 2 * band, 2 * band + 1, 8 + 2 * band
        for orientation in range(4):
            # 135° is 45° with its diagonal part negated.
            kind, sign = (0, 1, 2, 1)[orientation], np.float32((0, 1, 0, -1)[orientation])
            for y in range(height):
                for x in range(width):
                    first = even[y, small, kind, x] + sign * odd[y, small, x]
                    second = even[y, large, kind, x] + sign * odd[y, large, x]
                    strongest[y, x] = max(abs(first), abs(second))
            for top in range(0, height - window + 1, window // 2):
                totals[:] = squares[:] = peaks[:] = 0
                for row in strongest[top : top + window]:
                    for x in range(width):
                        value = np.float64(row[x])
                        totals[x] += value
                        squares[x] += value * value
                        peaks[x] = max(peaks[x], value)
                for left in range(0, width - window + 1, window // 2):
                    mean = square = peak = 0.0
                    for x in range(np.uint64(left), np.uint64(left + window)):
                        mean, square, peak = (
                            mean + totals[x],
                            square + squares[x],
                            max(peak, peaks[x]),
                        )
                    variance = square / window**2 - (mean / window**2) ** 2
                    features[filled] = math.sqrt(max(variance, 0)) if deviation else peak
                    filled += 1
