"""Pictures of any size, with or without surroundings → faces of one working size."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from tksdl.arrays import Array
from tksdl.datasets.decoding import UnreadableError
from tksdl.datasets.entries import Entry, Quad
from tksdl.datasets.likeness import thumbnail
from tksdl.datasets.pictures import Reader
from tksdl.errors import InputError
from tksdl.features.images import Whites, as_bytes
from tksdl.limits import MAX_WORKING_PIXELS

Shape = tuple[int, int]
_USUAL_SHAPE = (112, 92)  # ORL's, which the paper's filters suit
_SAMPLE = 24
_SMALLEST_PHOTO = 48  # pixels a side; a smaller image has no room for a face and a scene
_EYE_GAP, _EYE_HEIGHT = 0.378, 0.108  # in the detector's boxes, so that both crops agree


class Framing(NamedTuple):
    """Decided once for a data set, and kept by a model. None is yet to be decided.

    A model of face crops leaves `crop` open: an image of another size is cropped if it is a photo.
    """

    crop: bool | None
    shape: Shape | None
    whites: Whites | None = None


class NoFaceError(Exception):
    """The message says why a photo gives no crop."""


class Framer:
    """Decodes, crops and resizes, and keeps what is wrong with the entries that give no face.

    If it may `decide`, the first entries settle whether to crop. If `every_photo` must give a
    face, one in which none is found gives its middle.
    """

    def __init__(self, framing: Framing, *, decide: bool = True, every_photo: bool = False) -> None:
        self.every_photo = every_photo
        self.crop, self.shape, self.decide = framing.crop, framing.shape, decide
        self.reader = Reader(framing.whites)
        self.damaged = self.reader.damaged
        self.faceless: dict[Entry, str] = {}
        self.faces: dict[Entry, Array] = {}
        self.sizes: dict[Entry, Shape] = {}  # of the whole pictures
        self.thumbnails: dict[Entry, Array] = {}  # likewise

    def read(self, entries: Sequence[Entry]) -> None:
        if self.decide and self.crop is None:
            self.crop = _are_photos(entries)
        self.shape = self.shape or (_USUAL_SHAPE if self.crop else None)

        def frame(entry: Entry, picture: Array) -> None:
            self.sizes[entry], self.thumbnails[entry] = picture.shape, thumbnail(picture)
            try:
                self.faces[entry] = _face(picture, entry, self.crop, self.shape or _USUAL_SHAPE)
            except NoFaceError as fault:
                self.faceless[entry] = str(fault)
                if self.every_photo:
                    self.faces[entry] = _middle(picture, self.shape or _USUAL_SHAPE)

        self.reader.each([e for e in entries if e not in self.sizes], frame, "Reading")

    def stack(self, entries: Sequence[Entry]) -> tuple[Array, Framing]:
        """These entries' faces (n, h, w), and how to frame others alike."""
        shape = self.shape or working_shape([self.sizes[entry] for entry in entries])
        faces = np.stack([_resized(self.faces[entry], shape) for entry in entries])
        return faces, Framing(self.crop, shape, self.reader.whites)


def refusal(faults: list[str], images: int) -> InputError:
    """Every fault at once; but where all of many images fail, the first stands for them."""
    if len(faults) == images > 3:
        return InputError(f"None of the {images:,} images can be used. {faults[0]}")
    return InputError("\n".join(faults))


def working_shape(sizes: list[Shape]) -> Shape:
    """The median height and width; but if that is over the limit, reduced to ORL's area."""
    shape = np.quantile(sizes or [_USUAL_SHAPE], 0.5, axis=0, method="higher")
    return _with_area(
        shape, math.prod(_USUAL_SHAPE) if shape.prod() > MAX_WORKING_PIXELS else shape.prod()
    )


def _are_photos(entries: Sequence[Entry]) -> bool:
    if any(entry.eyes or entry.box for entry in entries):
        return True
    from tksdl.faces.detection import are_photos  # scikit-image is slow to import.

    def look(entry: Entry, picture: Array) -> None:
        pictures[entry] = as_bytes(shrunk(picture, 4 * MAX_WORKING_PIXELS))

    pictures: dict[Entry, Array] = {}
    sample = [entries[i] for i in np.random.default_rng(0).permutation(len(entries))[:_SAMPLE]]
    Reader(whites={}).each(sample, look)  # Damage is reported with all the others.
    roomy = [
        entry
        for entry in sample
        if entry in pictures and min(pictures[entry].shape) >= _SMALLEST_PHOTO
    ]
    return are_photos([pictures[entry] for entry in roomy])


def _face(picture: Array, entry: Entry, crop: bool | None, shape: Shape) -> Array:
    if entry.eyes:
        return _by_eyes(as_bytes(picture), entry.eyes, shape)
    if entry.box:
        return _resized(_by_box(picture, entry.box), shape)
    if crop is None and picture.shape != shape and min(picture.shape) >= _SMALLEST_PHOTO:
        from tksdl.faces.detection import is_plainly_a_photo

        crop = is_plainly_a_photo(as_bytes(picture))
    if not crop:
        return shrunk(picture, MAX_WORKING_PIXELS)
    from tksdl.faces.detection import crop_face, find_faces, has_rival

    faces = find_faces(picture := as_bytes(picture))
    if not faces or has_rival(faces):
        raise NoFaceError("shows a second face of like size" if faces else "no face was found")
    return crop_face(picture, faces[0], shape)


def _middle(picture: Array, shape: Shape) -> Array:
    from tksdl.faces.detection import Face, crop_face

    height, width = picture.shape
    return crop_face(
        as_bytes(picture), Face(width / 2, height / 2, min(height, width) / 2, 0), shape
    )


def _by_eyes(picture: Array, eyes: Quad, shape: Shape) -> Array:
    from tksdl.faces.detection import Face, crop_face

    points = np.reshape(eyes, (2, 2))
    left, right = points[points[:, 0].argsort()]  # Sources disagree on which eye is the left one.
    across, down = right - left
    if across < 2 or (points < 0).any() or (points > picture.shape[::-1]).any():
        raise UnreadableError(f"has eye positions {eyes} that are no two pixels of the image")
    x, y = (left + right) / 2 + np.array([-down, across]) * _EYE_HEIGHT / _EYE_GAP
    face = Face(x, y, math.hypot(across, down) / _EYE_GAP, -math.degrees(math.atan2(down, across)))
    return crop_face(picture, face, shape)


def _by_box(picture: Array, box: Quad) -> Array:
    left, top, width, height = map(round, box)
    inside = picture[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
    if min(inside.shape) < 2 or inside.size < width * height / 2:
        raise UnreadableError(f"has a box {box} that is empty or lies mostly outside the image")
    return inside


def _with_area(shape: Shape | Array, area: float) -> Shape:
    height, width = (max(round(side * math.sqrt(area / math.prod(shape))), 1) for side in shape)
    return height, width


def shrunk(picture: Array, most_pixels: int) -> Array:
    return _resized(picture, _with_area(picture.shape, min(picture.size, most_pixels)))


def _resized(picture: Array, shape: Shape) -> Array:
    if picture.shape == shape:
        return picture
    return np.asarray(Image.fromarray(picture).resize(shape[::-1], Image.Resampling.LANCZOS))
