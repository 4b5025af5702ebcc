"""The AR face database: `M-001-01.bmp` when cropped, `m-001-1.raw` as first distributed."""

import re
from collections import Counter

import numpy as np

from tksdl.arrays import Array
from tksdl.datasets.entries import Entry, File, LeftOut

NAME = re.compile(r"(?P<person>[mw]-\d{3})-(?P<shot>\d\d?)(\.\w+)*", re.IGNORECASE)
_RAW_SHAPE = (3, 576, 768)
_UNOCCLUDED = {*range(1, 8), *range(14, 21)}
_PEOPLE_OF_EACH_SEX = 50


def is_raw(file: File) -> bool:
    return file.path.suffix.lower() == ".raw" and bool(NAME.fullmatch(file.path.name))


def raw_pixels(content: bytes) -> Array:
    """Three colour planes, with no header."""
    if len(content) != np.prod(_RAW_SHAPE):
        raise ValueError(f"{len(content):,} bytes, where an AR image has {np.prod(_RAW_SHAPE):,}")
    return np.frombuffer(content, np.uint8).reshape(_RAW_SHAPE).transpose(1, 2, 0)


def subset(entries: list[Entry], left_out: LeftOut) -> list[Entry]:
    """The 14 unoccluded shots of the first 50 men and 50 women who have them all."""

    def occluded(entry: Entry) -> str | None:
        match = NAME.fullmatch(entry.name.rpartition("/")[2])
        return None if match and int(match["shot"]) in _UNOCCLUDED else "not an unoccluded AR shot"

    entries = left_out.sift(entries, occluded)
    counts = Counter(entry.label for entry in entries)
    complete = sorted(person for person, count in counts.items() if count >= len(_UNOCCLUDED))
    chosen = {
        person
        for sex in "MW"
        for person in [p for p in complete if p.upper().startswith(sex)][:_PEOPLE_OF_EACH_SEX]
    }
    reason = "not of the first 50 men or women with all 14 unoccluded shots"
    return left_out.sift(entries, lambda entry: None if entry.label in chosen else reason)
