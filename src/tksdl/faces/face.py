"""Where a face is in a picture, and a crop around it."""

import cmath
import math
from typing import NamedTuple

import numpy as np
from PIL import Image

from tksdl.arrays import Array
from tksdl.features.images import as_bytes

Shape = tuple[int, int]
_OFF_CENTRE = 0.45  # of the picture's sides: a face so far from the middle counts 1/e as much


class Face(NamedTuple):
    """A square from the forehead to the chin: its centre and side in pixels, its roll in degrees
    anticlockwise, and the (height, width) of the picture that it is in.
    """

    x: float
    y: float
    size: float
    angle: float
    within: Shape

    @property
    def box(self) -> tuple[int, int, int, int]:
        """(x, y, width, height) from the top left: the square, unturned, cut to the picture."""
        left, right, top, bottom = (
            min(max(round(centre + half), 0), side)
            for centre, side in ((self.x, self.within[1]), (self.y, self.within[0]))
            for half in (-self.size / 2, self.size / 2)
        )
        return left, top, right - left, bottom - top

    @property
    def share(self) -> float:
        """Its side, over that of a square of the picture's area."""
        return self.size / math.sqrt(math.prod(self.within))

    @property
    def prominence(self) -> float:
        """Its share, less for lying far from the middle."""
        offset = math.hypot(self.x / self.within[1] - 0.5, self.y / self.within[0] - 0.5)
        return self.share * math.exp(-((offset / _OFF_CENTRE) ** 2))

    def overlaps(self, other: Face) -> bool:
        return math.dist(self[:2], other[:2]) < max(self.size, other.size) / 2


def crop(picture: Array, face: Face, place: Face) -> Array:
    """Move, scale and turn the picture until the face is on `place`. Its edges are mirrors."""
    height, width = place.within
    pitch = cmath.rect(face.size / place.size, math.radians(place.angle - face.angle))
    origin = complex(face.x, face.y) - pitch * complex(place.x, place.y)
    corners = origin + pitch * np.array([0, width, 1j * height, width + 1j * height])
    points, step = corners.view(float).reshape(4, 2), abs(pitch)
    start, end = points.min(axis=0) - 3 * step, points.max(axis=0) + 3 * step
    low = start.clip(0, np.subtract(picture.shape[::-1], 1))
    high = end.clip(low + 1, picture.shape[::-1])

    # Pillow scales without aliasing, but turns only with it. So it does the two apart.
    size = np.ceil((high - low) / step).astype(int)
    part = Image.fromarray(picture).resize(size.tolist(), box=(*low, *high))
    zoom = size / (high - low)
    margins = np.ceil(np.array([low - start, end - high]).clip(0) * zoom).astype(int)
    padded = Image.fromarray(np.pad(np.asarray(part, np.float32), margins.T[::-1], "symmetric"))
    shift = zoom * ((origin.real, origin.imag) - low) + margins[0]
    matrix = np.c_[zoom[:, None] * [[pitch.real, -pitch.imag], [pitch.imag, pitch.real]], shift]
    affine, cubic = Image.Transform.AFFINE, Image.Resampling.BICUBIC
    turned = padded.transform((width, height), affine, matrix.ravel().tolist(), cubic)
    return as_bytes(np.asarray(turned))
