"""An entry of `datasets`: where the images are, and how to read them."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from tksdl.limits import MAX_WORKING_PIXELS
from tksdl.settings.model import AnyCase, Count, Name, OneOrMore, Settings, lower_case
from tksdl.text import user_path

ORL = "orl"
_CONTAINER_SUFFIX = re.compile(r"(?<=.)\.(zip|tar|tar\.\w+|tgz|mat|csv|tsv|txt)$", re.IGNORECASE)
Column = Literal[
    "path", "label", "age", "split",
    "left_eye_x", "left_eye_y", "right_eye_x", "right_eye_y",
    "box_x", "box_y", "box_width", "box_height",
]  # fmt: skip


def _has_person(pattern: str) -> str:
    try:
        groups = re.compile(pattern).groups
    except re.error as error:
        raise ValueError(f"This is no regular expression: {error}") from None
    if not groups:
        raise ValueError("Put brackets round the person's part of the name, as in `^(.+)_[0-9]+`")
    return pattern


def _workable(size: tuple[int, int]) -> tuple[int, int]:
    if size[0] * size[1] > MAX_WORKING_PIXELS:
        raise ValueError(f"The limit is {MAX_WORKING_PIXELS:,} pixels, as in [384, 256].")
    return size


class Dataset(Settings):
    path: Annotated[str, Field(min_length=1, coerce_numbers_to_str=True)]
    """`orl`, a folder, a zip or tar, a MATLAB file, or a CSV or TSV sheet."""
    name: Name
    """Its name in tables and figures. Left out, it is the last part of `path`."""
    pattern: Annotated[str, AfterValidator(_has_person)] | None = None
    """A regular expression to find in each file's path below `path`. Its group `person`, or its
    first, is the label, and a group `age` is the age. Files that do not match are left out."""
    columns: dict[Annotated[Column, AnyCase], Name] = {}
    """A sheet's own headings for our columns, as in `{label: patient}`."""
    exclude: OneOrMore[str] | None = None
    """Files to leave out, as names or patterns such as `ana/03.pgm` or `*_old.*`."""
    only: str | None = None
    """A text file that lists the images to use, one a line. It replaces `subset`."""
    subset: Annotated[Literal["ar", "feret"], AnyCase] | None = None
    """`ar` or `feret`: choose images from that set as the paper's experiment needs."""
    sample: Count | None = None
    """Use only this many images, drawn at random but always alike. Those with an age come first."""
    anonymous: bool = False
    """Whether the data may leave out who is who. Each such image then counts as its own person."""
    crop: bool | None = None
    """Whether to find the face in each image and crop to it. `null` decides from a sample."""
    size: Annotated[tuple[Count, Count], AfterValidator(_workable)] | None = None
    """The working size, `[height, width]`. `null` follows the images."""
    show_faces: bool = False
    """Whether figures may show its faces. Reports get passed around, so only ORL's do unasked."""

    @classmethod
    def from_word(cls, word: str) -> dict[str, Any]:
        return {"path": word}

    @classmethod
    def expand(cls, given: dict[str, Any]) -> dict[str, Any]:
        path = str(given.get("path") or "")
        if lower_case(path) == ORL:
            return {"name": ORL, "show_faces": True, "crop": False} | given | {"path": ORL}
        last = user_path(path).resolve().name
        return {"name": _CONTAINER_SUFFIX.sub("", last)[:80] or "data"} | given

    @property
    def location(self) -> Path:
        return user_path(self.path)
