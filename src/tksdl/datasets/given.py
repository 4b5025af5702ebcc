"""The images that a Python user hands to the recogniser: arrays, paths or Pillow images."""

import math
from collections.abc import Iterable
from contextlib import suppress
from os import PathLike, fspath
from typing import Any

import numpy as np
from PIL import Image

from tksdl.arrays import Array
from tksdl.datasets.decoding import pixels_of
from tksdl.datasets.entries import Entry, Picture
from tksdl.datasets.files import disk_file
from tksdl.datasets.framing import Framer, Framing, refusal
from tksdl.errors import InputError
from tksdl.features.images import as_list, least_white
from tksdl.limits import MAX_WORKING_PIXELS
from tksdl.text import user_path


def prepare(images: Iterable[Any], framing: Framing, *, decide: bool) -> tuple[Array, Framing]:
    """Faces (n, h, w), and how they were framed. Every image must give one."""
    entries = [_entry(index, image) for index, image in enumerate(as_list(images))]
    framer = Framer(framing, decide=decide and not _look_framed(entries))
    framer.read(entries)
    faults = {e: f"{e.place} {fault}. Replace it." for e, fault in framer.damaged.items()}
    faults |= {
        e: f"{e.place}: {why}. Drop it, or set crop=False." for e, why in framer.faceless.items()
    }
    if faults:
        raise refusal([faults[entry] for entry in entries if entry in faults], len(entries))
    return framer.stack(entries)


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
    """Arrays of one working size, as `load_dataset` gives, are taken as they are."""
    shapes = {e.source.values.shape[:2] if isinstance(e.source, Picture) else () for e in entries}
    return len(shapes) == 1 and () not in shapes and math.prod(min(shapes)) <= MAX_WORKING_PIXELS
