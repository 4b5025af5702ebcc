"""The images that a Python user hands to the recogniser: arrays, paths or Pillow images."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike, fspath
from typing import Any

import numpy as np
from PIL import Image

from tksdl.arrays import Array, Indices
from tksdl.datasets.decoding import pixels_of
from tksdl.datasets.entries import Entry, Picture
from tksdl.datasets.faces import Faces
from tksdl.datasets.files import disk_file
from tksdl.datasets.framer import Framer, refusal, spread
from tksdl.datasets.pictures import Reader
from tksdl.datasets.probes import read_probes
from tksdl.errors import InputError
from tksdl.faces.face import Face
from tksdl.faces.framing import USUAL_SHAPE, Framing, resized, survey
from tksdl.features.images import Whites, as_list, least_white
from tksdl.limits import MAX_WORKING_PIXELS
from tksdl.text import user_path

Images = Iterable[Any] | Faces


def find_faces(image: Any) -> list[Face]:
    """Every face in an array, a file or a Pillow image, the largest and most central first.

    Each has a `box` (x, y, width, height), in pixels of the upright image.

    >>> from skimage import data
    >>> (face,) = find_faces(data.astronaut())
    >>> x, y, width, height = face.box
    >>> x < 225 < x + width and y < 120 < y + height  # her nose
    True
    """
    from tksdl.faces.detection import faces_in

    entry, found = _entry(0, image), list[Face]()
    (reader := Reader({})).each([entry], lambda _, picture: found.extend(faces_in(picture)))
    _refuse([entry], reader.damaged, {})
    return found


def as_gallery(X: Images, asked: Framing, *, align: bool) -> Faces:
    """The images as a recipe takes them, with how to frame later ones alike."""
    if not isinstance(X, Faces):
        X = _read(_entries(X), asked)
    elif not X.framing.kind or (asked.crop and not X.cropped):
        again = _read(_entries(X), asked)
        X = replace(X, samples=again.samples, aligned=again.aligned, framing=again.framing)
    framing = asked if asked.crop is False else X.framing if align else X.framing.unaligned()
    images = X.images if framing.kind != "heads" or X.aligned is None else X.aligned
    if framing.kind == "faces":  # The gallery may be a part of the set that was surveyed.
        framing = framing._replace(place=survey(spread(images)).place)
    shape = asked.shape or images.shape[1:]
    if shape != images.shape[1:]:
        images = np.stack([resized(image, shape) for image in images])
    return replace(X, samples=images, aligned=None, framing=framing._replace(shape=shape))


def as_probes(X: Images, framing: Framing, whites: Whites) -> Array:
    """Faces (n, h, w), framed as a gallery was. Every image must give one."""
    if (crops := _already_framed(X, framing)) is not None:
        return crops
    probes = read_probes(entries := _entries(X), framing, whites)
    _refuse(entries, probes.damaged, probes.faceless)
    return np.stack([probes.faces[entry][0].image for entry in entries])


def as_newcomers(X: Images, framing: Framing, whites: Whites) -> Faces:
    """Named faces, to join a gallery."""
    X = X if isinstance(X, Faces) else as_list(X)
    names = X.names if isinstance(X, Faces) else np.array([entry.name for entry in _entries(X)])
    return Faces(as_probes(X, framing, whites), names, names, framing=framing)


def framed_ones(faces: Faces, framing: Framing) -> tuple[Indices, Array]:
    """Which of these can be framed as a gallery was, and their images so."""
    if (crops := _already_framed(faces, framing)) is not None:
        return np.arange(len(crops)), crops
    found = read_probes(entries := _entries(faces), framing, {}).faces
    kept = np.flatnonzero([entry in found for entry in entries])
    return kept, np.array([found[entries[index]][0].image for index in kept])


def _already_framed(X: Images, framing: Framing) -> Array | None:
    if isinstance(X, Faces) and X.framing == framing and X.aligned is None:
        return X.images
    if not isinstance(X, Faces) or not framing.crops_all or X.framing.target != framing.target:
        return None
    crops, shape = X.images if X.cropped else X.aligned, framing.shape or USUAL_SHAPE
    return None if crops is None else np.stack([resized(image, shape) for image in crops])


def _read(entries: list[Entry], asked: Framing) -> Faces:
    (framer := Framer(asked, at_most_heads=_look_framed(entries))).read(entries)
    _refuse(entries, framer.damaged, framer.faceless)
    images, aligned, framing = framer.stack(entries)
    names, whites = np.array([entry.name for entry in entries]), dict(framer.reader.whites or {})
    return Faces(images, names, names, framing=framing, aligned=aligned, whites=whites)


def _refuse(
    entries: Sequence[Entry], damaged: dict[Entry, str], faceless: dict[Entry, str]
) -> None:
    faults = {e: f"{e.place} {fault}. Replace it." for e, fault in damaged.items()}
    faults |= {e: f"{e.place}: {why}. Drop it, or set crop=False." for e, why in faceless.items()}
    if faults:
        raise refusal([faults[entry] for entry in entries if entry in faults], len(entries))


def _entries(X: Images) -> list[Entry]:
    images = [Picture(image, 255) for image in X.images] if isinstance(X, Faces) else as_list(X)
    return [_entry(index, image) for index, image in enumerate(images)]


def _entry(index: int, image: Any) -> Entry:
    if isinstance(image, str | PathLike):
        return Entry(name := fspath(image), disk_file(user_path(name), name))
    if not isinstance(image, Picture):
        image = pixels_of(image) if isinstance(image, Image.Image) else Picture(np.asarray(image))
    if image.values.dtype.kind == "f" and not image.white:
        with suppress(InputError):  # It is reported with all the others.
            if (white := least_white(image.values)) <= 255:  # 0-1 and 0-255 may be mixed.
                image = image._replace(white=white)
    return Entry(f"Image {index}", image)


def _look_framed(entries: list[Entry]) -> bool:
    """Arrays of one working size, as `load_dataset` gives. None is refused for showing no face."""
    shapes = {e.source.values.shape[:2] if isinstance(e.source, Picture) else () for e in entries}
    return len(shapes) == 1 and () not in shapes and math.prod(min(shapes)) <= MAX_WORKING_PIXELS
