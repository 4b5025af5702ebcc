"""FERET: `00001fa010_930831.tif` in grey, `00001_930831_fa_a.ppm` in colour, often as `.bz2`.

NIST ships both families, which show the same photos, and the colour one at three sizes.
"""

import re
from collections import Counter, defaultdict

from tksdl.datasets.columns import EYES
from tksdl.datasets.entries import Entry, File, LeftOut
from tksdl.patterns import Fields
from tksdl.text import counted

GREY_NAME = r"(?P<person>\d{5})(?P<kind>[a-z]{2})(\d{3}(?P<variant>[a-z]*)_?(?P<date>\d{6}))?"
COLOUR_NAME = r"(?P<person>\d{5})_(?P<date>\d{6})_(?P<kind>[a-z]{2})(_(?P<variant>[a-z]))?"
# Nearest to frontal first: 0°, 15°, 22.5° and 25°.
_NEAR_FRONTAL = ["fa", "fb", "ba", "bj", "bk", "be", "bf", "rb", "rc", "ql", "qr", "bd", "bg"]
_OTHER_PHOTOS = "abc"  # with glasses or other hair; later letters mark electronic changes
_PEOPLE, _IMAGES = 292, 11
_LARGEST_TEXT = 2**24
_NUMBER = r"[ \t]*(\d+(?:\.\d*)?)\b"
_EYE = re.compile(rf"(?:left|right)_eye_coord(?:inate)?s[ \t]*={_NUMBER}{_NUMBER}")
_LIST_LINE = re.compile(rf"^[ \t]*(\d{{5}}\S+)[ \t]{_NUMBER * 4}[ \t\d.\r]*$", re.MULTILINE)


def columns(fields: Fields, family: str) -> Fields:
    return {key: text.lower() for key, text in fields.items()} | {"family": family}


def is_feret(entries: list[Entry]) -> bool:
    return any({"family", "kind", "variant"} <= entry.columns.keys() for entry in entries)


def distinct(entries: list[Entry], left_out: LeftOut) -> list[Entry]:
    """One file of each photo, from the family that has more near-frontal ones."""

    def photo(entry: Entry) -> tuple[str, ...]:
        variant = "".join(c for c in entry.columns.get("variant", "") if c in _OTHER_PHOTOS)
        keys = (entry.columns.get(key, entry.name) for key in ("family", "kind", "date"))
        return *keys, entry.label, variant

    def merit(entry: Entry) -> tuple[int, int]:
        return -len(entry.columns.get("variant", "")), getattr(entry.source, "size", 0)

    best = {photo(entry): entry for entry in sorted(entries, key=merit)}
    frontal = Counter(family for family, kind, *_ in best if kind in _NEAR_FRONTAL)
    present = {entry.columns.get("family") for entry in entries}
    family = max((f for f in ("colour", "grey") if f in present), key=frontal.__getitem__)

    def objection(entry: Entry) -> str | None:
        if entry.columns.get("family", family) != family:
            return f"not of FERET's {family} family, which is used"
        kept = best[photo(entry)]
        return None if kept is entry else f"a smaller or retouched copy of {kept.name}"

    return left_out.sift(entries, objection)


def with_eyes(entries: list[Entry], others: list[File], left_out: LeftOut) -> list[Entry]:
    """Give each image its eye positions, where some text file has them."""
    eyes: dict[str, Fields] = {}
    for file in sorted(others, key=lambda file: file.offset):
        if file.size < _LARGEST_TEXT:
            text = file.read(-1).decode("latin-1")
            found = _LIST_LINE.findall(text)
            if len(own := _EYE.findall(text)) == 2:
                found.append((file.name, *own[0], *own[1]))
            for name, *numbers in found:
                eyes[_stem(name)] = dict(zip(EYES, numbers, strict=True))
                left_out[file.name] = "not an image; read for eye positions"
    return [entry.with_columns(eyes.get(_stem(entry.name), {})) for entry in entries]


def subset(entries: list[Entry], left_out: LeftOut) -> list[Entry]:
    """The 292 people with the most near-frontal images, and the 11 most frontal of each."""
    entries = left_out.sift(
        entries, lambda e: None if e.columns.get("kind") in _NEAR_FRONTAL else "not near-frontal"
    )
    by_person = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: _NEAR_FRONTAL.index(entry.columns["kind"])):
        by_person[entry.label].append(entry)
    people = sorted(by_person, key=lambda person: (-len(by_person[person]), person))[:_PEOPLE]
    chosen = {entry for person in people for entry in by_person[person][:_IMAGES]}
    reason = "not among the 11 most frontal images of the 292 people with most"
    return left_out.sift(entries, lambda entry: None if entry in chosen else reason)


def basis(entries: list[Entry]) -> str:
    """What a result on these images rests on."""
    counts, kinds = Counter(e.label for e in entries), {e.columns.get("kind") for e in entries}
    poses = "near-frontal photos (up to 25°)" if kinds <= set(_NEAR_FRONTAL) else "photos"
    fewest, most = min(counts.values()), max(counts.values())
    family = max(entry.columns.get("family", "") for entry in entries)
    return (
        f"FERET's {family} family alone: {len(entries):,} distinct {poses} of "
        f"{counted(len(counts), 'person', 'people')}, "
        f"{most if fewest == most else f'{fewest} to {most}'} each. "
        f"The paper used {_IMAGES} of each of {_PEOPLE}."
    )


def _stem(name: str) -> str:
    return name.rpartition("/")[2].partition(".")[0].lower()
