"""How well a gallery is recognised, and how it scores strangers, from the gallery alone."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from sklearn.base import clone

from tksdl.arrays import Array, Floats
from tksdl.datasets.faces import Faces
from tksdl.evaluation.splits import Split, places_within
from tksdl.features.images import with_variants
from tksdl.recognition.factory import match_scores
from tksdl.recognition.recognizer import FaceRecognizer

_MOST_FOLDS = 10
_ENOUGH_TESTS = 300  # A large gallery needs only one fold for them.
STRANGERS_REJECTED = 0.95


class Assessment(NamedTuple):
    right: Array  # for each held-out image of an enrolled person
    known_scores: Floats  # their best scores
    stranger_scores: Floats  # the best scores of images of people who were left out

    def min_score(self) -> float:
        """The least score, to three decimals, that rejects 95% of the strangers."""
        score = np.quantile(self.stranger_scores, STRANGERS_REJECTED, method="higher")
        return float(np.floor(score * 1000 + 1) / 1000)


def assess(model: FaceRecognizer, faces: Faces) -> Assessment:
    """Refit the model without some images, and then without some people."""
    rows = with_variants(faces.images, model.recipe_.mirror)
    sets, variants = model.pipeline_["descriptor"].describe(rows), len(rows) // len(faces.images)
    labels = faces.labels.repeat(variants)

    def trial(held_out: Iterator[Array]) -> tuple[Array, Floats]:
        right: list[bool] = []
        best: list[float] = []
        for mask in held_out:
            split = Split(0, 0, np.flatnonzero(~mask), np.flatnonzero(mask)).rows(variants)
            learner = clone(model.pipeline_[1:]).fit(sets[split.train], labels[split.train])
            scores = match_scores(learner, sets[split.test])
            right += list(learner.classes_[scores.argmax(axis=1)] == labels[split.test])
            best += list(scores.max(axis=1))
            if len(best) >= _ENOUGH_TESTS:
                break
        return np.array(right), np.array(best)

    return Assessment(*trial(_images_out(faces.labels)), trial(_people_out(faces.labels))[1])


def _images_out(labels: Array) -> Iterator[Array]:
    """One image at a time of each person who has another."""
    places, counts = places_within(labels, np.random.default_rng(0))
    folds = ((places == place) & (counts > 1) for place in range(_MOST_FOLDS))
    return (fold for fold in folds if fold.any())


def _people_out(labels: Array) -> Iterator[Array]:
    """A tenth of the people at a time, if two remain."""
    names, people = np.unique(labels, return_inverse=True)
    folds = min(len(names), _MOST_FOLDS) if len(names) > 2 else 0
    return (people % folds == fold for fold in range(folds))
