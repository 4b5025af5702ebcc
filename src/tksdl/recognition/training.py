"""A roster → its fitted estimators, at a cost that grows in step with a large roster."""

from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from tksdl.arrays import Array, Floats, Indices, even_slices
from tksdl.learning.elm import ELM
from tksdl.learning.kernel_elm import KernelELM
from tksdl.learning.labels import all_class_scores
from tksdl.recognition.descriptors import LogVectors
from tksdl.recognition.factory import build_pipeline
from tksdl.recognition.roster import Roster

MOST_ANCHORS = 2000  # rows. The cost of the kernel and the dictionary goes with their cube.
_ANCHORS_A_PERSON = 4
_BATCH = 512


def trained(roster: Roster, random_state: Any) -> Pipeline:
    """Its classes are places in the roster's `labels`."""
    pipeline = build_pipeline(roster.kind.recipe, random_state, roster.kind.level)
    extras = {"adaptation__nuisance": roster.nuisance()} if _adapts(roster) else {}
    first = anchors(roster)
    rows = roster.kind.given(anchor_rows(roster))
    if not _is_large(roster):
        pipeline[1:].fit(rows, roster.people[first].repeat(1 + roster.kind.recipe.mirror), **extras)
        return pipeline

    coder, classifier = pipeline[1:-1].fit(rows, roster.people[first], **extras), pipeline[-1]
    order = _by_chance(roster)
    codes = np.empty((len(order), pipeline["dictionary"].atoms_.shape[1]))
    for batch in even_slices(len(order), _BATCH):
        codes[batch] = coder.transform(_averaged(roster, roster.descriptors[order[batch]]))
    if isinstance(classifier, ELM):
        # With more people than neurons, a small ridge would magnify noise.
        crowding = len(roster.labels) / min(codes.shape[1], classifier.n_hidden)
        classifier.alpha = max(classifier.alpha, crowding)
    classifier.fit(codes, roster.people[order])
    if isinstance(classifier, KernelELM):
        # Damping draws a covered face to the mean face, which must favour nobody.
        classifier.set_origin(coder.transform(pipeline["adaptation"].mean_[None]))
    return pipeline


def outputs_for(pipeline: Pipeline, roster: Roster, rows: Array) -> Floats:
    """The classifier's (rows, people)."""
    rows = _averaged(roster, rows[:, None]) if _is_large(roster) else rows
    return all_class_scores(pipeline[1:].decision_function(roster.kind.given(rows)))


def anchors(roster: Roster) -> Indices:
    """The photos on which all but the classifier is fitted."""
    return _by_chance(roster)[:MOST_ANCHORS] if _is_large(roster) else np.arange(len(roster))


def anchor_rows(roster: Roster) -> Array:
    if _is_large(roster):
        return _averaged(roster, roster.descriptors[anchors(roster)])
    rows = roster.kind.rows(roster.descriptors)
    return rows.reshape(-1, *rows.shape[2:])


def _adapts(roster: Roster) -> bool:
    return isinstance(roster.kind, LogVectors)


def _is_large(roster: Roster) -> bool:
    return _adapts(roster) and len(roster) * (1 + roster.kind.recipe.mirror) > MOST_ANCHORS


def _averaged(roster: Roster, descriptors: Array) -> Array:
    """One row a photo, the mean of it and its mirror image, so that twice as many are anchors."""
    rows = roster.kind.rows(descriptors)
    return (rows[:, 0] >> 1) + ((rows[:, -1] + 1) >> 1)


def _by_chance(roster: Roster) -> Indices:
    """A few photos of each person in turn, and then the rest; whatever order they came in."""
    lots, turns = np.zeros((2, len(roster)), np.int64)
    for photos in roster.photos_of:
        own = roster.fingerprints[photos]
        lots[photos], turns[photos[own.argsort(kind="stable")]] = own.min(), np.arange(len(own))
    return np.lexsort((turns, lots, turns // _ANCHORS_A_PERSON))
