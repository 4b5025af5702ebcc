"""An entry of `datasets`: where the images are, and how to read them."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from tksdl.limits import MAX_WORKING_PIXELS
from tksdl.patterns import Pattern
from tksdl.settings.model import AnyCase, Count, Name, OneOrMore, PaperTable, Settings, lower_case
from tksdl.settings.protocols import ColumnName, Protocol
from tksdl.text import user_path

ORL = "tksdl:orl"  # the packaged faces
_CONTAINER_SUFFIX = re.compile(
    r"(?<=.)\.(zip|tar|tar\.\w+|tgz|mat|npz|csv|tsv|txt|xlsx)$", re.IGNORECASE
)
_NOT_READING = ("path", "name", "by", "show_faces", "background")
Column = Literal[
    "path", "label", "age", "split",
    "left_eye_x", "left_eye_y", "right_eye_x", "right_eye_y",
    "box_x", "box_y", "box_width", "box_height",
]  # fmt: skip


def _workable(size: tuple[int, int]) -> tuple[int, int]:
    if size[0] * size[1] > MAX_WORKING_PIXELS:
        raise ValueError(f"The limit is {MAX_WORKING_PIXELS:,} pixels, as in [384, 256].")
    return size


def is_packaged_orl(path: str) -> bool:
    return lower_case(path) == ORL or (lower_case(path) == "orl" and not Path(path).exists())


def _is_off(value: Any) -> bool:
    return not value or lower_case(value) in ("false", "no", "off")


class Dataset(Settings):
    path: Annotated[str, Field(min_length=1, coerce_numbers_to_str=True)]
    """A folder, a zip or tar, a MATLAB or `.npz` file, or a CSV, TSV or Excel sheet. `tksdl:orl` is
    the packaged ORL set, and so is `orl` where nothing has that name."""
    name: Name
    """Its name in tables and figures. Left out, it is the last part of `path`."""
    pattern: Annotated[str, AfterValidator(lambda text: Pattern.of(text).text)] | None = None
    """A [template](../docs/your-data.md#patterns) such as `{session}/{person}/*`, or a regular
    expression, for each file's path below `path`. Files that do not match are left out."""
    person: Name | None = None
    """The one person whom all the images show."""
    columns: dict[Annotated[Column, AnyCase], OneOrMore[Name]] = {}
    """A sheet's own headings for our columns, as in `{label: patient}` or
    `{label: [name, surname]}`."""
    worksheet: Name | None = None
    """The worksheet to read, where a workbook has several that could be meant."""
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
    protocol: Protocol | None = None
    """[How it is split](../docs/protocols.md). `null` is the data's own split, or random ones."""
    by: OneOrMore[ColumnName] | None = None
    """Columns by which to break the CRR down."""
    background: Dataset | None = None
    """[Other people's images](../docs/models.md#a-background), as a path or such an entry, from
    which `robust` learns how one person's vary."""
    show_faces: bool = False
    """Whether figures may show its faces. Reports get passed around, so only ORL's do unasked."""
    reproduces: PaperTable | None = None
    """`table2`, `table3` or `table4`: the paper's table whose images these are. The packaged ORL,
    read as it is, has `table2`."""

    @classmethod
    def from_word(cls, word: str) -> dict[str, Any]:
        return {"path": word}

    @classmethod
    def expand(cls, given: dict[str, Any]) -> dict[str, Any]:
        path = str(given.get("path") or "")
        if is_packaged_orl(path):
            packaged = {"name": "orl", "show_faces": True, "crop": False}
            as_it_is = all(key in _NOT_READING or _is_off(value) for key, value in given.items())
            return packaged | {"reproduces": "table2" if as_it_is else None} | given | {"path": ORL}
        last = user_path(path).resolve().name
        return {"name": _CONTAINER_SUFFIX.sub("", last)[:80] or "data"} | given

    @model_validator(mode="after")
    def _can_be_broken_down(self) -> Self:
        if self.by and self.pairs:
            raise ValueError("`by` breaks down the CRR, which pairs do not have. Remove it.")
        return self

    @property
    def pairs(self) -> str | None:
        """The file of pairs. One that is not where the run starts may lie in the data's folder."""
        if not (file := self.protocol and self.protocol.pairs):
            return None
        inside = self.location / file
        return str(inside) if inside.is_file() and not user_path(file).exists() else file

    @property
    def location(self) -> Path:
        return user_path(self.path)
