"""Pictures of any size, with or without surroundings → faces of one working size."""

import hashlib
import math
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from PIL import Image

from tksdl.arrays import Array
from tksdl.datasets.decoding import UnreadableError, decode
from tksdl.datasets.entries import Entry, File, Quad
from tksdl.errors import InputError
from tksdl.features.images import as_bytes, as_grey
from tksdl.hardware.threads import for_each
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


class NoFaceError(Exception):
    """The message says why a photo gives no crop."""


@dataclass
class Framed:
    """The images that could be framed, by entry, and what is wrong with the other entries."""

    framing: Framing
    images: dict[Entry, Array] = field(default_factory=dict)
    sizes: dict[Entry, Shape] = field(default_factory=dict)  # as found
    digests: dict[Entry, bytes] = field(default_factory=dict)  # likewise
    damaged: dict[Entry, str] = field(default_factory=dict)
    faceless: dict[Entry, str] = field(default_factory=dict)


def frame(entries: Sequence[Entry], framing: Framing, *, decide: bool = True) -> Framed:
    """Decode, crop and resize. Only one picture a thread is ever held at full size."""
    with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
        crop = _are_photos(entries) if decide and framing.crop is None else framing.crop
        shape = framing.shape or (_USUAL_SHAPE if crop else None)
        framed = Framed(Framing(crop, shape))

        def read(entry: Entry) -> None:
            try:
                picture = _picture(entry)
                framed.sizes[entry] = picture.shape
                framed.digests[entry] = hashlib.sha256(picture.tobytes()).digest()
                framed.images[entry] = _face(picture, entry, crop, shape or _USUAL_SHAPE)
            except UnreadableError as fault:
                framed.damaged[entry] = str(fault)
            except NoFaceError as fault:
                framed.faceless[entry] = str(fault)

        for_each(read, sorted(entries, key=lambda entry: entry.offset), "Reading")
    shape = shape or working_shape([framed.sizes[entry] for entry in framed.images])
    framed.images = {e: _resized(framed.images[e], shape) for e in entries if e in framed.images}
    framed.framing = Framing(crop, shape)
    return framed


def working_shape(sizes: list[Shape]) -> Shape:
    """The median height and width; but if that is over the limit, reduced to ORL's area."""
    shape = np.quantile(sizes or [_USUAL_SHAPE], 0.5, axis=0, method="higher")
    return _with_area(
        shape, math.prod(_USUAL_SHAPE) if shape.prod() > MAX_WORKING_PIXELS else shape.prod()
    )


def _picture(entry: Entry) -> Array:
    if isinstance(entry.source, File):
        return decode(entry.source)
    try:
        return as_grey(entry.source)
    except InputError as fault:
        raise UnreadableError(f"cannot be used: {fault}") from None


def _are_photos(entries: Sequence[Entry]) -> bool:
    if any(entry.eyes or entry.box for entry in entries):
        return True
    from tksdl.datasets.detection import are_photos  # scikit-image is slow to import.

    def look(entry: Entry) -> None:
        with suppress(UnreadableError):  # It is reported with all the others.
            pictures[entry] = as_bytes(_shrunk(_picture(entry), 4 * MAX_WORKING_PIXELS))

    pictures: dict[Entry, Array] = {}
    sample = [entries[i] for i in np.random.default_rng(0).permutation(len(entries))[:_SAMPLE]]
    for_each(look, sorted(sample, key=lambda entry: entry.offset))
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
        from tksdl.datasets.detection import is_plainly_a_photo

        crop = is_plainly_a_photo(as_bytes(picture))
    if not crop:
        return _shrunk(picture, MAX_WORKING_PIXELS)
    from tksdl.datasets.detection import crop_face, find_faces, has_rival

    faces = find_faces(picture := as_bytes(picture))
    if not faces or has_rival(faces):
        raise NoFaceError("shows a second face of like size" if faces else "no face was found")
    return crop_face(picture, faces[0], shape)


def _by_eyes(picture: Array, eyes: Quad, shape: Shape) -> Array:
    from tksdl.datasets.detection import Face, crop_face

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


def _shrunk(picture: Array, most_pixels: int) -> Array:
    return _resized(picture, _with_area(picture.shape, min(picture.size, most_pixels)))


def _resized(picture: Array, shape: Shape) -> Array:
    if picture.shape == shape:
        return picture
    return np.asarray(
        Image.fromarray(as_bytes(picture)).resize(shape[::-1], Image.Resampling.LANCZOS)
    )
