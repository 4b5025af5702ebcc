"""FERET: `00001fa010_930831.tif` in grey, `00001_930831_fa_a.ppm` in colour, often as `.bz2`."""

import re
from collections import defaultdict
from dataclasses import replace

from tksdl.datasets.entries import Entry, File, LeftOut, Quad

NAME = re.compile(
    r"(?P<person>\d{5})(_\d{6}_)?(?P<kind>[a-z]{2})(\d{3}[a-z_]*\d{6}|_[a-z])?(\.\w+)*", re.I
)
# Nearest to frontal first: 0°, 15°, about 25°, then 40° and 60°, which the b series needs for 11.
_KINDS = "fa fb ba bj bk be bf rb rc ql qr bd bg bc bh bb bi".split()  # noqa: SIM905
_PEOPLE, _IMAGES = 292, 11
_LARGEST_TEXT = 2**24
_NUMBER = r"[ \t]*(\d+(?:\.\d*)?)\b"
_EYE = re.compile(rf"(?:left|right)_eye_coord(?:inate)?s[ \t]*={_NUMBER}{_NUMBER}")
_LIST_LINE = re.compile(rf"^[ \t]*(\S+)[ \t]{_NUMBER * 4}\s*$", re.MULTILINE)


def complete(entries: list[Entry], others: list[File], left_out: LeftOut) -> list[Entry]:
    """Keep one copy of each image, and give it its eye positions where some text file has them."""
    # The colour set repeats each name at smaller sizes, in sibling folders.
    full_size = {
        _stem(e.name): e for e in sorted(entries, key=lambda e: getattr(e.source, "size", 0))
    }
    entries = left_out.sift(
        entries, lambda e: None if full_size[_stem(e.name)] is e else "a smaller copy"
    )
    eyes: dict[str, Quad] = {}
    for file in sorted(others, key=lambda file: file.offset):
        if file.size < _LARGEST_TEXT:
            text = file.read(-1).decode("latin-1")
            found = _LIST_LINE.findall(text)
            if len(own := _EYE.findall(text)) == 2:
                found.append((file.name, *own[0], *own[1]))
            for name, x1, y1, x2, y2 in found:
                eyes[_stem(name)] = float(x1), float(y1), float(x2), float(y2)
                left_out[file.name] = "not an image; read for eye positions"
    return [replace(entry, eyes=eyes.get(_stem(entry.name))) for entry in entries]


def subset(entries: list[Entry], left_out: LeftOut) -> list[Entry]:
    """The 292 people with the most near-frontal images, and the 11 most frontal of each."""
    by_person = defaultdict(list)
    for entry in entries:
        match = NAME.fullmatch(entry.name.rpartition("/")[2])
        if match and match["kind"].lower() in _KINDS:
            by_person[entry.label].append((_KINDS.index(match["kind"].lower()), entry.name))
    people = sorted(by_person, key=lambda person: (-len(by_person[person]), person))[:_PEOPLE]
    chosen = {name for person in people for _, name in sorted(by_person[person])[:_IMAGES]}
    reason = "not among the 11 most frontal images of the 292 people with most"
    return left_out.sift(entries, lambda entry: None if entry.name in chosen else reason)


def _stem(name: str) -> str:
    return name.rpartition("/")[2].partition(".")[0].lower()
