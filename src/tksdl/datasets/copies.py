"""One picture under two names would land on both sides of a split."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from tksdl.arrays import Array, even_slices
from tksdl.datasets.entries import Entry
from tksdl.datasets.framer import Framer
from tksdl.datasets.likeness import is_copy, thumbnail_tolerance
from tksdl.faces.framing import shrunk

_BLOCK = 256  # thumbnails that are compared with the others at once
_MOST_SUSPECTS = 4  # for each picture, lest the frames of a video cost the square of their number
_MOST_PIXELS = 640 * 480  # of a suspect, which is held until all have been read again


class _Suspect(NamedTuple):
    """A picture, and one with at least as many pixels that it may be a copy of."""

    copy: Entry
    source: Entry
    mirrored: bool


def find_copies(entries: list[Entry], framer: Framer) -> dict[Entry, str]:
    """Why each is left out. Of one person's copies we keep a training one, and then the largest."""
    by_size = sorted(entries, key=lambda entry: -np.prod(framer.sizes[entry]))
    groups = _groups(by_size, _confirmed(list(_suspects(by_size, framer)), framer))
    return _all_but_one(groups, "picture")


def find_equal(values: dict[Entry, Array]) -> dict[Entry, str]:
    groups = defaultdict(list)
    for entry, array in values.items():
        groups[array.tobytes()].append(entry)
    return _all_but_one(groups.values(), "sample")


def _all_but_one(groups: Iterable[list[Entry]], kind: str) -> dict[Entry, str]:
    reasons = {}
    for group in groups:
        kept = min(group, key=lambda entry: entry.in_training is False)
        for entry in group:
            if rival := next((e for e in group if e.label != entry.label), None):
                reasons[entry] = f"the same {kind} as {rival.name}, which is labelled {rival.label}"
            elif entry is not kept:
                reasons[entry] = f"the same {kind} as {kept.name}"
    return reasons


def _suspects(entries: list[Entry], framer: Framer) -> Iterator[_Suspect]:
    """For each picture, the earlier ones whose thumbnails are nearest, if they are near enough."""
    if not entries:
        return
    thumbnails = np.array([framer.thumbnails[entry] for entry in entries])
    order = np.argsort(thumbnails.mean(axis=(1, 2)), kind="stable")
    thumbnails = thumbnails[order] - thumbnails.mean()
    plain, mirrored = (t.reshape(len(t), -1) for t in (thumbnails, thumbnails[..., ::-1]))
    means, squares, contrast = plain.mean(axis=1), np.mean(plain**2, axis=1), plain.std(axis=1)
    sides = np.array([min(framer.sizes[entries[index]]) for index in order], np.float32)
    reach = np.maximum(*(thumbnail_tolerance(sides, s, contrast) for s in (min(sides), max(sides))))

    for rows in even_slices(len(entries), _BLOCK):
        most = reach[rows].max()  # Two means differ no more than their thumbnails.
        near = slice(*means.searchsorted([means[rows][0] - most, means[rows][-1] + most]))
        products = [side[rows] @ plain[near].T for side in (plain, mirrored)]
        gaps = np.maximum(*products) * (-2 / plain.shape[1]) + squares[near]
        found = np.nonzero(gaps <= (reach[rows] ** 2 - squares[rows])[:, None])
        i, j = found[0] + rows.start, found[1] + near.start
        gap, flipped = gaps[found] + squares[i], products[1][found] > products[0][found]
        close = gap <= thumbnail_tolerance(sides[i], sides[j], contrast[i]) ** 2
        pairs = np.flatnonzero(close & (order[j] < order[i]))
        pairs = pairs[np.lexsort((gap[pairs], i[pairs]))]
        places = np.arange(len(pairs)) - i[pairs].searchsorted(i[pairs])
        for k in pairs[places < _MOST_SUSPECTS]:
            yield _Suspect(entries[order[i[k]]], entries[order[j[k]]], flipped[k])


def _confirmed(suspects: list[_Suspect], framer: Framer) -> Iterator[tuple[Entry, Entry]]:
    pictures: dict[Entry, Array] = {}
    framer.reader.each(
        {entry for suspect in suspects for entry in suspect[:2]},
        lambda entry, picture: pictures.update({entry: shrunk(picture, _MOST_PIXELS)}),
    )
    explained = set()
    for copy, source, mirrored in suspects:
        # One group photo may serve several people.
        apart = copy.label != source.label and any(e.box or e.eyes for e in (copy, source))
        first, second = ((framer.faces if apart else pictures)[e] for e in (copy, source))
        # A small copy may fit two like shots, and must not join them.
        bridges = copy in explained and framer.sizes[copy] != framer.sizes[source]
        if not bridges and is_copy(first, second, mirrored=mirrored):
            explained.add(copy)
            yield copy, source


def _groups(entries: list[Entry], pairs: Iterator[tuple[Entry, Entry]]) -> list[list[Entry]]:
    """The entries that the pairs connect, each group in the given order."""
    leaders: dict[Entry, Entry] = {}

    def leader(entry: Entry) -> Entry:
        while leaders.setdefault(entry, entry) is not entry:
            entry = leaders[entry]
        return entry

    for copy, source in pairs:
        leaders[leader(copy)] = leader(source)
    groups = defaultdict(list)
    for entry in entries:
        if entry in leaders:
            groups[leader(entry)].append(entry)
    return list(groups.values())
