"""The one rule by which a picture becomes the face that the descriptor sees.

`survey` tells from a sample what kind of pictures a gallery has, and where its faces lie. `framed`
then brings any picture to that. The detector is slow to import, so it waits until it is needed.
"""

import math
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from PIL import Image

from tksdl.arrays import Array
from tksdl.faces.face import Face, Shape, crop
from tksdl.features.images import as_bytes
from tksdl.limits import MAX_WORKING_PIXELS

Kind = Literal["photos", "heads", "faces", "whole"]
KINDS: dict[Kind, str] = {
    "photos": "cropped to the face from photos",
    "heads": "loose head crops, which `align` crops to the face",
    "faces": "not cropped",
    "whole": "not cropped",
}
USUAL_SHAPE = (112, 92)  # ORL's, which the paper's filters suit
SAMPLE = 24  # pictures that a survey needs
_SMALLEST_PHOTO = 48  # pixels a side; a smaller picture has no room for a face and a scene
# Shares: LFW's faces have 0.49, Caltech's head crops 0.62, and ORL's 0.89.
_PHOTO_SHARE, _HEAD_SHARE, _PLAIN_PHOTO_SHARE = 0.65, 0.8, 0.5
_SAME_PROPORTIONS, _SLIGHT, _STRAYING = 0.03, 0.08, 0.26  # as logarithms of a ratio


class Place(NamedTuple):
    """Where a face lies: its centre in parts of the width and height, and its `Face.share`."""

    x: float
    y: float
    share: float

    def on(self, shape: Shape) -> Face:
        size = self.share * math.sqrt(math.prod(shape))
        return Face(self.x * shape[1], self.y * shape[0], size, 0, shape)


# A close crop needs little more than the face itself, and so suits probes that are cut tightly.
# Small faces have too little detail for that, and are better told apart with hair and ears.
CLOSE, WIDE = Place(0.5, 0.5, 1.03), Place(0.5, 0.5, 1.2**-0.5)
_DETAILED_FACE = 64  # pixels


class Framing(NamedTuple):
    """Decided once for a gallery, and kept by its model. None is yet to be decided.

    kind : `photos` and loose `heads` are cropped to the face. `faces` are crops already, and only
        a picture that is framed otherwise is cropped. `whole` pictures never are.
    shape : the working size.
    place : where the faces lie at that size; for `heads`, in the pictures as they came.
        It stays None for faces that the detector cannot see.
    """

    kind: Kind | None = None
    shape: Shape | None = None
    place: Place | None = None

    @classmethod
    def asked(cls, crop: bool | None, size: Shape | None) -> Framing:
        return cls(None if crop is None else "photos" if crop else "whole", size)

    @classmethod
    def of(cls, stored: Sequence[Any]) -> Framing:
        """From its fields, as JSON gives them back."""
        kind, shape, place = stored
        return cls(kind, tuple(shape), place and Place(*place))

    @property
    def crop(self) -> bool | None:
        return {"photos": True, "whole": False}.get(str(self.kind))

    @property
    def crops_all(self) -> bool:
        return self.kind in ("photos", "heads")

    @property
    def target(self) -> Place:
        """Where a crop puts the face."""
        return CLOSE if self.kind == "heads" else self.place or WIDE

    def unaligned(self) -> Framing:
        """For a recipe that takes loose head crops as they are."""
        return self._replace(kind="faces") if self.kind == "heads" else self


class Framed(NamedTuple):
    image: Array
    box: tuple[int, int, int, int]  # the face's in the picture, or else the whole picture's

    @classmethod
    def whole(cls, picture: Array, shape: Shape) -> Framed:
        return cls(resized(picture, shape), (0, 0, picture.shape[1], picture.shape[0]))

    @classmethod
    def around(cls, face: Face, picture: Array, framing: Framing) -> Framed:
        place = framing.target.on(framing.shape or USUAL_SHAPE)
        return cls(crop(as_bytes(picture), face, place), face.box)


class NoFaceError(Exception):
    """The message says why a photo gives no crop."""


def survey(pictures: Sequence[Array]) -> Framing:
    """Their kind, and where in them the faces lie."""
    roomy = [picture for picture in pictures if min(picture.shape) >= _SMALLEST_PHOTO]
    faces = [face for picture in roomy for face in _subjects(picture, sure=True)[:1]]
    # Profiles and dark faces go unseen, so a few faces must be enough.
    if len(faces) <= len(roomy) / 12:
        return Framing("faces")
    places = [(face.x / face.within[1], face.y / face.within[0], face.share) for face in faces]
    place = Place(*np.median(places, axis=0).tolist())
    if place.share < _PHOTO_SHARE:
        return Framing("photos", None, place)
    # Crops that differ in their proportions were cut by eye, and no two alike.
    slimness = np.array([_slimness(face.within) for face in faces])
    by_eye = np.median(abs(slimness - np.median(slimness))) > _SAME_PROPORTIONS / 2
    return Framing(
        "heads" if place.share < (1 if by_eye else _HEAD_SHARE) else "faces", None, place
    )


def crop_for(found: Framing, size: Shape) -> Place:
    """Where to put the faces of photos, from their `survey` and their usual size."""
    return CLOSE if found.place and found.place.on(size).size >= _DETAILED_FACE else WIDE


def framed(picture: Array, framing: Framing) -> Framed:
    """The picture's subject, as the gallery's faces are."""
    assert framing.shape
    face = None
    if framing.kind == "faces":
        face = misplaced_face(picture, framing)
    elif framing.crops_all:
        face = _subject(picture, sure=False)
    if not face and framing.kind == "heads" and framing.place:
        face = framing.place.on(picture.shape)
    if not face and framing.kind == "photos" and picture.shape != framing.shape:
        raise NoFaceError("no face was found")
    return Framed.around(face, picture, framing) if face else Framed.whole(picture, framing.shape)


def misplaced_face(picture: Array, framing: Framing) -> Face | None:
    """The face in a picture that is not framed as a gallery of `faces` is.

    A picture of the gallery's very size is likely one of its kind, whose heads may stray by nature.
    """
    assert framing.shape
    place, is_sized = framing.place, picture.shape == framing.shape
    if min(picture.shape) < _SMALLEST_PHOTO or (is_sized and not place):
        return None
    if not place:
        face = _subject(picture, sure=True)
        return face if face and face.share < _PLAIN_PHOTO_SHARE else None
    if is_sized and _shows(picture, place):
        return None
    face = _subject(picture, sure=is_sized)
    if not face or abs(_slimness(picture.shape) - _slimness(framing.shape)) > _SAME_PROPORTIONS:
        return face
    zoom, expected = abs(math.log(face.share / place.share)), place.on(picture.shape)
    if is_sized:
        return face if zoom > _STRAYING else None
    return face if max(zoom, math.dist(face[:2], expected[:2]) / face.size) > _SLIGHT else None


def _subject(picture: Array, *, sure: bool) -> Face | None:
    faces = _subjects(picture, sure=sure)
    if len(faces) > 1:
        raise NoFaceError("shows two faces that are about as large and as central")
    return faces[0] if faces else None


def _subjects(picture: Array, *, sure: bool) -> list[Face]:
    from tksdl.faces.detection import subjects_in

    return subjects_in(picture, sure=sure)


def _shows(picture: Array, place: Place) -> bool:
    from tksdl.faces.detection import face_near

    face = face_near(picture, place.on(picture.shape))
    return face is not None and abs(math.log(face.share / place.share)) < _SLIGHT


def _slimness(shape: Shape) -> float:
    return math.log(shape[0] / shape[1])


def working_shape(sizes: list[Shape]) -> Shape:
    """The median height and width; but if that is over the limit, reduced to ORL's area."""
    shape = np.quantile(sizes or [USUAL_SHAPE], 0.5, axis=0, method="higher")
    return _with_area(
        shape, math.prod(USUAL_SHAPE) if shape.prod() > MAX_WORKING_PIXELS else shape.prod()
    )


def _with_area(shape: Shape | Array, area: float) -> Shape:
    height, width = (max(round(side * math.sqrt(area / math.prod(shape))), 1) for side in shape)
    return height, width


def shrunk(picture: Array, most_pixels: int) -> Array:
    return resized(picture, _with_area(picture.shape, min(picture.size, most_pixels)))


def resized(picture: Array, shape: Shape) -> Array:
    if picture.shape == shape:
        return picture
    return np.asarray(Image.fromarray(picture).resize(shape[::-1], Image.Resampling.LANCZOS))
