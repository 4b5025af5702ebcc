"""What a gallery says of itself: how well it is recognised, and which photos look mislabelled."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from sklearn.pipeline import Pipeline

from tksdl.arrays import Array, Indices, even_slices
from tksdl.evaluation.splits import places_within
from tksdl.recognition.matching import leaders, match, match_scores
from tksdl.recognition.roster import Roster
from tksdl.recognition.training import outputs_for, trained

_MOST_FOLDS = 10
_ENOUGH_TESTS = 300  # A large gallery needs only one fold for them.
_BATCH = 512


class HeldOut(NamedTuple):
    tested: int = 0
    right: int = 0
    named: int = 0  # right, and above the threshold


def held_out(roster: Roster, min_score: float, random_state: Any) -> HeldOut:
    """Refit without one photo at a time of each person who has another, and ask about those."""
    counts = np.zeros(3, int)
    for mask in _folds(roster.people):
        rest, asked = roster.only(~mask), np.flatnonzero(mask)[:_ENOUGH_TESTS]
        rows = roster.descriptors[asked, 0]
        scores = match_scores(rest, rows, outputs_for(trained(rest, random_state), rest, rows))
        right = scores.argmax(axis=1) == roster.people[asked]
        counts += len(right), right.sum(), np.sum(right & (scores.max(axis=1) >= min_score))
        if counts[0] >= _ENOUGH_TESTS:
            break
    return HeldOut(*counts.tolist())


def _folds(people: Array) -> Iterator[Array]:
    places, counts = places_within(people, np.random.default_rng(0))
    folds = ((places == place) & (counts > 1) for place in range(_MOST_FOLDS))
    return (fold for fold in folds if fold.any())


def mislabelled(
    roster: Roster, pipeline: Pipeline, min_score: float, photos: Indices
) -> Iterator[tuple[int, int]]:
    """Those of these photos that would be named as another person, and that person.

    It takes two of the other's photos to say so, since one of them may be the stray.
    """
    if max(map(len, roster.photos_of)) < 2:
        return
    for batch in (photos[rows] for rows in even_slices(len(photos), _BATCH)):
        outputs = outputs_for(pipeline, roster, roster.descriptors[batch, 0])
        for photo, own_outputs in zip(batch.tolist(), outputs, strict=True):
            row, own = roster.descriptors[photo, 0], roster.people[photo]
            others = {p: roster.photos_of[p] for p in {own, *leaders(own_outputs)}}
            others[own] = others[own][others[own] != photo]
            people = sorted(
                (person for person in others if len(others[person])),
                key=lambda person: _second_nearest(roster, row, others[person]),
            )
            is_other = len(people) > 1 and people[0] != own and len(others[people[0]]) > 1
            if is_other and match(roster, row, [others[p] for p in people]).score >= min_score:
                yield photo, people[0]


def _second_nearest(roster: Roster, row: Array, photos: Indices) -> float:
    squares = roster.kind.squares(row, roster.descriptors[photos])
    return np.sort(np.sqrt(squares).sum(axis=2).min(axis=1))[:2].max()
