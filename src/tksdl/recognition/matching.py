"""How far to trust a name: a score of one scale for all galleries, and where strangers end.

A classifier only ranks people, and in a small gallery it is as sure of a stranger as of a member.
So the score asks how much nearer a face is to that person than to the next few, part by part.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tksdl.arrays import Array, Floats, Indices
from tksdl.evaluation.variants import first_by_chance
from tksdl.hardware.threads import for_each
from tksdl.recognition.roster import Roster

SHORTLIST = 8  # people, among whom the rivals are sought
_RIVALS = 3
_KEPT_PARTS = 0.75  # The rest may be covered.
_PHOTOS_SAY = 0.3  # The enrolled photo's own distance from the rivals counts this much.
_TRIALS, _MOST_PAIRS = (40, 100), 100_000  # photos that play a stranger, each against all photos
# The mean and deviation of strangers' scores on ORL, Caltech and CMU, by the recipe's base
_USUAL = {"robust": (0.053, 0.033), "paper": (0.15, 0.105)}
_USUAL_WEIGHT = 6  # people
_MARGIN = 2.1  # standard deviations
_LEAST_RANGE = 0.05  # of one face's scores, so that they still rank where the best is 0


class Match(NamedTuple):
    score: float
    photo: int  # the person's nearest


class _Nearest(NamedTuple):
    distance: float
    photo: int
    variant: int
    squares: Floats  # of each part


def match(roster: Roster, row: Array, people: Sequence[Indices]) -> Match:
    """A face against the first of these people's photos. The others are possible rivals."""
    named, *others = _nearest_of_each(roster, row, people)
    rivals = sorted(others, key=lambda rival: rival.distance)[:_RIVALS]
    own = roster.kind.rows(roster.descriptors[[named.photo]])[0, named.variant]
    between = roster.kind.squares(own, roster.descriptors[[rival.photo for rival in rivals]])
    from_photo = between[range(len(rivals)), [rival.variant for rival in rivals]].mean(axis=0)
    from_face = np.mean([rival.squares for rival in rivals], axis=0)
    usual = from_face ** (1 - _PHOTOS_SAY) * from_photo**_PHOTOS_SAY
    # A part that is alike in all, as a blank one is, says nothing.
    ratios = np.divide(named.squares, usual, out=np.ones(len(usual)), where=usual > 0)
    kept = np.sort(ratios)[: math.floor(_KEPT_PARTS * len(ratios)) or None]
    return Match(1 - math.sqrt(kept.mean()), named.photo)


def _nearest_of_each(roster: Roster, row: Array, people: Sequence[Indices]) -> list[_Nearest]:
    found = []
    everyone = roster.kind.squares(row, roster.descriptors[np.concatenate(people)])
    ends = np.cumsum([len(photos) for photos in people])
    for photos, squares in zip(people, np.split(everyone, ends[:-1]), strict=True):
        distances = np.sqrt(squares).sum(axis=2)
        photo, variant = divmod(int(distances.argmin()), distances.shape[1])
        found.append(_Nearest(distances.min(), photos[photo], variant, squares[photo, variant]))
    return found


def nearest_photo(roster: Roster, row: Array, person: int) -> int:
    return _nearest_of_each(roster, row, [roster.photos_of[person]])[0].photo


def match_scores(roster: Roster, rows: Array, outputs: Floats) -> Floats:
    """Scores (rows, people). The classifier's choice gets its `match`, and the other people lie
    between that and 0 as their outputs do.
    """
    best = np.empty((len(rows), 1))
    for index, row in enumerate(rows):
        people = [roster.photos_of[person] for person in leaders(outputs[index])]
        best[index] = match(roster, row, people).score
    gaps = outputs.max(axis=1, keepdims=True) - outputs
    shares = gaps / gaps.max(axis=1, keepdims=True).clip(1e-300)
    return best - shares * np.maximum(best, _LEAST_RANGE)


def leaders(outputs: Floats) -> Indices:
    return np.argsort(-outputs, kind="stable")[:SHORTLIST]


def stranger_scores(roster: Roster) -> Floats:
    """What some enrolled photos score when their own person is left out, if two others remain."""
    count = np.clip(_MOST_PAIRS // len(roster), *_TRIALS) if len(roster.labels) > 2 else 0
    trials = first_by_chance(roster.fingerprints, count)
    scores = np.empty(len(trials))

    def score(trial: int) -> None:
        row, nearness = roster.descriptors[trials[trial], 0], np.full(len(roster.labels), -np.inf)
        distances = np.sqrt(roster.kind.squares(row, roster.descriptors)).sum(axis=2).min(axis=1)
        np.maximum.at(nearness, roster.people, -distances)
        nearness[own := roster.people[trials[trial]]] = -np.inf
        others = [roster.photos_of[person] for person in leaders(nearness) if person != own]
        scores[trial] = match(roster, row, others).score

    for_each(score, range(len(trials)))
    return scores


def threshold(strangers: Floats, roster: Roster) -> float:
    """Above nearly all strangers: by the gallery's scores, and the usual ones if it is small."""
    mean, spread = _USUAL[roster.kind.recipe.base]
    if len(strangers):
        # Higher scores come from a photo under the wrong name, or one person under two.
        scores = strangers.clip(max=mean + 4 * spread)
        weights = len(roster.labels) - 2, _USUAL_WEIGHT
        mean = np.average([scores.mean(), mean], weights=weights)
        spread = math.sqrt(np.average([scores.var(ddof=1), spread**2], weights=weights))
    return round(float(mean + _MARGIN * spread), 3)
