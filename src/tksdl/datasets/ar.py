"""The AR face database: `M-001-01.bmp` when cropped, `m-001-1.raw` as first distributed."""

import re
from collections import Counter

import numpy as np

from tksdl.arrays import Array
from tksdl.datasets.entries import Entry, File, LeftOut
from tksdl.patterns import Fields

NAME = r"(?P<person>[mw]-\d{3})-(?P<shot>0?[1-9]|1\d|2[0-6])"
_RAW_SHAPE = (3, 576, 768)
_UNOCCLUDED = ["neutral", "smile", "anger", "scream", "left_light", "right_light", "both_lights"]
_SESSION = [*_UNOCCLUDED, *["sunglasses"] * 3, *["scarf"] * 3]  # Each occlusion has three lights.
_PEOPLE_OF_EACH_SEX = 50


def columns(fields: Fields) -> Fields:
    session, place = divmod(int(fields["shot"]) - 1, len(_SESSION))
    return {
        "person": fields["person"].upper(),
        "shot": str(int(fields["shot"])),
        "session": str(session + 1),
        "condition": _SESSION[place],
    }


def is_raw(file: File) -> bool:
    return bool(re.fullmatch(rf"{NAME}\.raw", file.path.name, re.IGNORECASE))


def raw_pixels(content: bytes) -> Array:
    """Three colour planes, with no header."""
    if len(content) != np.prod(_RAW_SHAPE):
        raise ValueError(f"{len(content):,} bytes, where an AR image has {np.prod(_RAW_SHAPE):,}")
    return np.frombuffer(content, np.uint8).reshape(_RAW_SHAPE).transpose(1, 2, 0)


def subset(entries: list[Entry], left_out: LeftOut) -> list[Entry]:
    """The 14 unoccluded shots of the first 50 men and 50 women who have them all."""
    entries = left_out.sift(
        entries,
        lambda e: (
            None if e.columns.get("condition") in _UNOCCLUDED else "not an unoccluded AR shot"
        ),
    )
    shots = {(entry.label, entry.columns.get("shot")) for entry in entries}
    counts = Counter(person for person, _ in shots)
    complete = sorted(person for person, count in counts.items() if count == 2 * len(_UNOCCLUDED))
    chosen = {
        person
        for sex in "MW"
        for person in [p for p in complete if p.upper().startswith(sex)][:_PEOPLE_OF_EACH_SEX]
    }
    reason = "not of the first 50 men or women with all 14 unoccluded shots"
    return left_out.sift(entries, lambda entry: None if entry.label in chosen else reason)
