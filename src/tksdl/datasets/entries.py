"""An image that has been found, but not yet decoded."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath

from tksdl.arrays import Array

Quad = tuple[float, float, float, float]
TRAINING_WORDS = dict.fromkeys(("train", "training", "gallery"), True) | dict.fromkeys(
    ("test", "testing", "probe", "probes", "val", "valid", "validation"), False
)


@dataclass(frozen=True, eq=False)
class File:
    name: str  # below the data set's path, with forward slashes
    place: str  # as the user would find it
    size: int
    read: Callable[[int], bytes]  # at most that many bytes; -1 is all
    offset: int = 0  # A compressed tar is quick to read only in this order.

    @property
    def path(self) -> PurePosixPath:
        """The name, less the suffix of any compression."""
        path = PurePosixPath(self.name)
        return path.with_suffix("") if path.suffix.lower() in (".bz2", ".gz") else path


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    source: File | Array
    label: str = ""
    age: float | None = None
    in_training: bool | None = None
    eyes: Quad | None = None  # x, y, x, y
    box: Quad | None = None  # left, top, width, height

    @property
    def place(self) -> str:
        return self.source.place if isinstance(self.source, File) else self.name

    @property
    def offset(self) -> int:
        return self.source.offset if isinstance(self.source, File) else 0


class LeftOut(dict[str, str]):
    """The reason for each file that is not used."""

    def sift(self, entries: list[Entry], objection: Callable[[Entry], str | None]) -> list[Entry]:
        """The entries to which there is no objection."""
        reasons = [objection(entry) for entry in entries]
        self.update((e.name, why) for e, why in zip(entries, reasons, strict=True) if why)
        return [entry for entry, why in zip(entries, reasons, strict=True) if not why]
