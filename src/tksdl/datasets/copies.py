"""One picture under two names would land on both sides of a split."""

import hashlib
import re

from tksdl.datasets.decoding import header_size
from tksdl.datasets.entries import Entry, File, LeftOut
from tksdl.datasets.framing import Framed
from tksdl.errors import InputError

_REDUCED = re.compile(r"(?P<stem>.+)_(?P<factor>[248])(?P<suffix>\.\w+)")


def without_reduced(entries: list[Entry], left_out: LeftOut) -> list[Entry]:
    """Leave out `x_2.pgm` where `x.pgm` is exactly twice its size, as in the CMU set."""
    by_name = {entry.name: entry for entry in entries}

    def objection(entry: Entry) -> str | None:
        match = _REDUCED.fullmatch(entry.name)
        if not match or not (original := by_name.get(match["stem"] + match["suffix"])):
            return None
        small, large = (
            isinstance(e.source, File) and header_size(e.source) for e in (entry, original)
        )
        reduced = small and large == tuple(side * int(match["factor"]) for side in small)
        return f"a reduced copy of {original.name}" if reduced else None

    return left_out.sift(entries, objection)


def without_repeats(framed: Framed, left_out: LeftOut) -> list[Entry]:
    """Keep the first of identical pictures, or the one that a fixed split trains on."""
    by_face: dict[bytes, Entry] = {}
    by_picture: dict[tuple[bytes, str], Entry] = {}  # A group photo may serve several people.
    conflicts, repeats = [], {}
    for entry in sorted(framed.images, key=lambda entry: not entry.in_training):
        kept = by_picture.setdefault((framed.digests[entry], entry.label), entry)
        if kept is entry:
            kept = by_face.setdefault(
                hashlib.sha256(framed.images[entry].tobytes()).digest(), entry
            )
        if kept.label != entry.label:
            conflicts.append(
                f"{kept.place} and {entry.place} are one picture under two labels, `{kept.label}` "
                f"and `{entry.label}`. Remove the wrong one, or list it under `exclude`."
            )
        elif kept is not entry:
            repeats[entry] = f"the same picture as {kept.name}"
    if conflicts:
        raise InputError("\n".join(conflicts))
    return left_out.sift(list(framed.images), repeats.get)
