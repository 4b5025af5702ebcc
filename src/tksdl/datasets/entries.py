"""An image that has been found, but not yet decoded."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any, NamedTuple, Self

from tksdl.arrays import Array
from tksdl.datasets.columns import BOX, EYES, TRAIN

Quad = tuple[float, float, float, float]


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


class Picture(NamedTuple):
    """Values as they were stored, grey or colour, and which is white if the source says so."""

    values: Array
    white: float | None = None


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    source: File | Picture
    columns: Mapping[str, str] = field(default_factory=dict)

    def with_columns(self, columns: Mapping[str, str]) -> Self:
        return replace(self, columns={**self.columns, **columns})

    @property
    def label(self) -> str:
        return self.columns.get("person", "")

    @property
    def in_training(self) -> bool | None:
        return self.columns["split"] == TRAIN if "split" in self.columns else None

    @property
    def eyes(self) -> Quad | None:
        return self._quad(EYES)

    @property
    def box(self) -> Quad | None:
        return self._quad(BOX)

    @property
    def file_name(self) -> str:
        return self.name.rpartition("/")[2]

    @property
    def place(self) -> str:
        return self.source.place if isinstance(self.source, File) else self.name

    def _quad(self, names: list[str]) -> Any:
        return tuple(float(self.columns[n]) for n in names) if self.columns.get(names[0]) else None


def in_stored_order(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: getattr(entry.source, "offset", 0))


class LeftOut(dict[str, str]):
    """The reason for each file that is not used."""

    def sift(self, entries: list[Entry], objection: Callable[[Entry], str | None]) -> list[Entry]:
        """The entries to which there is no objection."""
        reasons = [objection(entry) for entry in entries]
        self.update((e.name, why) for e, why in zip(entries, reasons, strict=True) if why)
        return [entry for entry, why in zip(entries, reasons, strict=True) if not why]
