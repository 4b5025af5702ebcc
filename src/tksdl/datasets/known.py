"""Public sets whose file names say who is in each image, and more."""

import math
import re
from collections.abc import Callable

from tksdl.datasets import ar, feret
from tksdl.datasets.entries import Entry, LeftOut
from tksdl.patterns import Fields

_YALE_B = r"(?P<person>yaleB\d\d)_P(?P<pose>\d\d)A(?P<azimuth>[-+]\d+)E(?P<elevation>[-+]\d+)"
_YALE = r"(?P<person>subject\d\d)(\.(?!gif$|png$|pgm$|jpe?g$|bmp$|tiff?$)(?P<condition>[a-z]+))?"
_CMU = (
    r"(?P<person>\w+?)_(?P<pose>left|right|straight|up)_(?P<expression>angry|happy|neutral|sad)"
    r"_(?P<eyes>open|sunglasses)(_[24])?"
)
_FG_NET = r"(?P<person>\d{3})A(?P<age>\d\d)[a-z]?"
_POINTING = r"person(ne)?(?P<person>\d\d)(?P<series>\d)\d\d(?P<tilt>[-+]\d+)(?P<pan>[-+]\d+)"
_SUBSET_ENDS = (12, 25, 50, 77)  # degrees between the light and the camera's axis


def _lighting_subset(fields: Fields) -> Fields:
    """As Georghiades, Belhumeur and Kriegman (2001) group Yale B's lights."""
    azimuth, elevation = (math.radians(int(fields[key])) for key in ("azimuth", "elevation"))
    angle = round(math.degrees(math.acos(math.cos(azimuth) * math.cos(elevation))))
    return {"subset": str(1 + sum(angle > end for end in _SUBSET_ENDS))}


# A file's name without its suffixes, and the columns that follow from its fields.
_SETS: dict[str, Callable[[Fields], Fields]] = {
    ar.NAME: ar.columns,
    feret.COLOUR_NAME: lambda fields: feret.columns(fields, "colour"),
    feret.GREY_NAME: lambda fields: feret.columns(fields, "grey"),
    _YALE_B: _lighting_subset,
    _YALE: lambda _: {},
    _CMU: lambda _: {},
    _FG_NET: lambda _: {},
    _POINTING: lambda fields: {"person": f"Person{fields['person']}"},
}
_NAMES = [
    (re.compile(rf"{name}(\.[a-z]\w*)*", re.IGNORECASE), more) for name, more in _SETS.items()
]
_REDUCED_CMU = re.compile(r"(_open|_sunglasses)_[24](?=\.pgm$)")


def known_columns(entries: list[Entry]) -> dict[Entry, Fields]:
    """The columns of each image of a known set; or nothing, unless nine in ten are such."""
    found = {entry: fields for entry in entries if (fields := _columns(entry.file_name))}
    return found if len(found) > 0.9 * len(entries) else {}


def _columns(name: str) -> Fields | None:
    for expression, more in _NAMES:
        if match := expression.fullmatch(name):
            fields = match.groupdict("")
            return fields | more(fields)
    return None


def without_spares(entries: list[Entry], left_out: LeftOut) -> list[Entry]:
    """Leave out what public sets ship beside their photos, before it is decoded."""
    names = {entry.name for entry in entries}
    has_series = any("-90+0" in name for name in names)

    def objection(entry: Entry) -> str | None:
        if entry.name.lower().endswith(".bad"):  # Extended Yale B and CMU mark spoilt images so.
            return "marked as bad"
        if re.search(r"yaleb\w*_ambient", entry.name, re.IGNORECASE):
            return "the empty scene of Extended Yale B"
        if re.search(r"(^|/)Front/personne\d{5}\+0\+0", entry.name) and has_series:
            return "Pointing'04's second copy of a frontal pose"
        original = _REDUCED_CMU.sub(r"\1", entry.name)
        reduced = original != entry.name and original in names
        return f"a reduced copy of {original}" if reduced else None

    return left_out.sift(entries, objection)
