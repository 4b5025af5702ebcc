"""A data set's entries → faces of one working size, by the rule in `faces.framing`."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from tksdl.arrays import Array
from tksdl.datasets.decoding import UnreadableError
from tksdl.datasets.entries import Entry, Quad
from tksdl.datasets.likeness import thumbnail
from tksdl.datasets.pictures import Reader
from tksdl.errors import InputError
from tksdl.faces.face import Face, Shape
from tksdl.faces.framing import (
    SAMPLE,
    USUAL_SHAPE,
    WIDE,
    Framed,
    Framing,
    NoFaceError,
    Place,
    crop_for,
    framed,
    misplaced_face,
    resized,
    shrunk,
    survey,
    working_shape,
)
from tksdl.features.images import as_bytes
from tksdl.limits import MAX_WORKING_PIXELS

_EYE_GAP, _EYE_HEIGHT = 0.378, 0.108  # in a face's sides, so that both crops agree
_MIDDLE = Place(0.5, 0.5, 0.5)


class Framer:
    """Decodes and frames a gallery, and keeps what is wrong with the entries that give no face.

    The first entries settle what `framing` leaves open. If `every_photo` must give a face, one in
    which none is found gives its middle. With `at_most_heads`, photos count as loose heads. Those
    that are `joining` a model are framed as its probes are.
    """

    def __init__(
        self,
        framing: Framing,
        *,
        every_photo: bool = False,
        at_most_heads: bool = False,
        joining: bool = False,
    ) -> None:
        self.at_most_heads, self.joining = at_most_heads, joining
        self.framing, self.every_photo, self.reader = framing, every_photo, Reader(None)
        self.damaged = self.reader.damaged
        self.faceless: dict[Entry, str] = {}
        self.faces: dict[Entry, Array] = {}
        self.aligned: dict[Entry, Array] = {}  # of loose heads
        self.sizes: dict[Entry, Shape] = {}  # of the whole pictures
        self.thumbnails: dict[Entry, Array] = {}  # likewise
        self._usual_size = USUAL_SHAPE

    def read(self, entries: Sequence[Entry]) -> None:
        if not self.framing.kind or (self.framing.crop and not self.framing.place):
            self.framing = self._surveyed(entries)
        self.reader.each([e for e in entries if e not in self.sizes], self._frame, "Reading")

    def stack(self, entries: Sequence[Entry]) -> tuple[Array, Array | None, Framing]:
        """These entries' faces (n, h, w), any aligned ones, and how to frame others alike."""
        shape, sizes = self.framing.shape, [self.sizes[entry] for entry in entries]
        shape = shape or (USUAL_SHAPE if self.framing.crop else working_shape(sizes))
        faces = np.stack([resized(self.faces[entry], shape) for entry in entries])
        framing = self.framing._replace(shape=shape)
        # Boxes are drawn in many ways.
        if framing.crop and not self.joining and any(entry.box for entry in entries):
            framing = framing._replace(place=survey(spread(faces)).place or WIDE)
        return (
            faces,
            np.stack([self.aligned[e] for e in entries]) if self.aligned else None,
            framing,
        )

    def _surveyed(self, entries: Sequence[Entry]) -> Framing:
        if any(entry.eyes or entry.box for entry in entries):
            return Framing("photos", self.framing.shape, WIDE)
        sizes, pictures = _sample(entries)
        self._usual_size = sizes[len(sizes) // 2] if sizes else USUAL_SHAPE
        found = survey(pictures)._replace(shape=self.framing.shape)
        if self.framing.crop or (found.crop and not self.at_most_heads):
            return found._replace(kind="photos", place=crop_for(found, self._usual_size))
        return found._replace(kind="heads") if found.crop else found

    def _frame(self, entry: Entry, picture: Array) -> None:
        self.sizes[entry], self.thumbnails[entry] = picture.shape, thumbnail(picture)
        cropping = self.framing._replace(shape=self.framing.shape or USUAL_SHAPE)
        try:
            if entry.eyes or entry.box or cropping.crop or self.joining:
                self.faces[entry] = face_of(entry, picture, cropping).image
            else:
                self.faces[entry] = self._unless_photo(picture)
            if cropping.kind == "heads" and not self.joining:
                self.aligned[entry] = framed(picture, cropping).image
        except NoFaceError as fault:
            self.faceless[entry] = str(fault)
            if self.every_photo:
                middle = Framed.around(_MIDDLE.on(picture.shape), picture, cropping).image
                (self.aligned if cropping.kind == "heads" else self.faces)[entry] = middle

    def _unless_photo(self, picture: Array) -> Array:
        """Face crops stay as they are, however they differ. A photo among them does not."""
        if self.framing.kind == "faces" and picture.shape != self._usual_size:
            own = self.framing._replace(shape=working_shape([self._usual_size]))
            if face := misplaced_face(picture, own._replace(place=None)):
                return Framed.around(face, picture, own).image
        return shrunk(picture, MAX_WORKING_PIXELS)


def face_of(entry: Entry, picture: Array, framing: Framing) -> Framed:
    """Eyes or a box from a sheet take the detector's place."""
    assert framing.shape
    if entry.eyes:
        return Framed.around(_between(entry.eyes, picture.shape), picture, framing)
    if entry.box:
        left, top, width, height = map(round, entry.box)
        inside = picture[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
        if min(inside.shape) < 2 or inside.size < width * height / 2:
            raise UnreadableError(
                f"has a box {entry.box} that is empty or lies mostly outside the image"
            )
        return Framed(resized(inside, framing.shape), (left, top, width, height))
    return framed(picture, framing)


def refusal(faults: list[str], images: int) -> InputError:
    """Every fault at once; but where all of many images fail, the first stands for them."""
    if len(faults) == images > 3:
        return InputError(f"None of the {images:,} images can be used. {faults[0]}")
    return InputError("\n".join(faults))


def spread(items: Sequence[Any] | Array) -> list[Any]:
    """As many as a survey needs, drawn at random but always alike."""
    return [items[i] for i in np.random.default_rng(0).permutation(len(items))[:SAMPLE]]


def _sample(entries: Sequence[Entry]) -> tuple[list[Shape], list[Array]]:
    """A few pictures, and their sizes in order. Damage is reported with all the others."""
    sample, sizes, pictures = spread(entries), [], {}

    def look(entry: Entry, picture: Array) -> None:
        sizes.append(picture.shape)
        pictures[entry] = as_bytes(shrunk(picture, 4 * MAX_WORKING_PIXELS))

    Reader(whites={}).each(sample, look)
    return sorted(sizes, key=math.prod), [pictures[e] for e in sample if e in pictures]


def _between(eyes: Quad, shape: Shape) -> Face:
    points = np.reshape(eyes, (2, 2))
    left, right = points[points[:, 0].argsort()]  # Sources disagree on which eye is the left one.
    across, down = right - left
    if across < 2 or (points < 0).any() or (points > shape[::-1]).any():
        raise UnreadableError(f"has eye positions {eyes} that are no two pixels of the image")
    x, y = (left + right) / 2 + np.array([-down, across]) * _EYE_HEIGHT / _EYE_GAP
    angle = -math.degrees(math.atan2(down, across))
    return Face(x, y, math.hypot(across, down) / _EYE_GAP, angle, shape)
