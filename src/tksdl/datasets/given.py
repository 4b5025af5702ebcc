"""The images that a Python user hands to the recogniser: arrays, paths or Pillow images."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from tksdl.arrays import Array
from tksdl.datasets.decoding import pixels_of
from tksdl.datasets.entries import Entry
from tksdl.datasets.files import disk_file
from tksdl.datasets.framing import Framing, frame
from tksdl.errors import InputError
from tksdl.features.images import as_list
from tksdl.limits import MAX_WORKING_PIXELS


def prepare(images: Iterable[Any], framing: Framing, *, decide: bool) -> tuple[Array, Framing]:
    """Faces (n, h, w), and how they were framed. Every image must give one."""
    entries = [_entry(index, image) for index, image in enumerate(as_list(images))]
    framed = frame(entries, framing, decide=decide and not _look_framed(entries))
    faults = {e: f"{e.place} {fault}. Replace it." for e, fault in framed.damaged.items()}
    faults |= {
        e: f"{e.place}: {why}. Drop it, or set crop=False." for e, why in framed.faceless.items()
    }
    if faults:
        raise InputError("\n".join(faults[entry] for entry in entries if entry in faults))
    return np.stack(list(framed.images.values())), framed.framing


def _entry(index: int, image: Any) -> Entry:
    if isinstance(image, str | PathLike):
        return Entry(str(image), disk_file(Path(image), str(image)))
    return Entry(
        f"Image {index}", pixels_of(image) if isinstance(image, Image.Image) else np.asarray(image)
    )


def _look_framed(entries: list[Entry]) -> bool:
    """Arrays of one working size, as `load_dataset` gives, are taken as they are."""
    shapes = {getattr(entry.source, "shape", ())[:2] for entry in entries}
    return len(shapes) == 1 and () not in shapes and np.prod(min(shapes)) <= MAX_WORKING_PIXELS
