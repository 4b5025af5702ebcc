"""Models from before format 3 have no threshold, and do not say whose each descriptor is."""

from dataclasses import replace

import numpy as np
from sklearn.pipeline import Pipeline

from tksdl.arrays import Array, Floats
from tksdl.errors import InputError
from tksdl.learning.labels import all_class_scores, one_hot
from tksdl.recognition.roster import UNRECORDED, Roster
from tksdl.recognition.training import anchor_rows


def is_earlier(roster: Roster) -> bool:
    return roster.people[0] == UNRECORDED


def earlier_scores(pipeline: Pipeline, roster: Roster, rows: Array) -> Floats:
    """The scale on which their users chose a `--min-score`.

    The classifier's best output is averaged with how near the image is to the gallery at all, and
    the other people trail by as much as their outputs do.
    """
    kernel = pipeline["kernel"].transform(roster.kind.given(rows))
    outputs = all_class_scores(pipeline[-2:].decision_function(kernel))
    outputs = outputs * np.sqrt(kernel.shape[1] / outputs.shape[1])  # undoes the targets' scaling
    squares = -pipeline["kernel"].bandwidth_ * np.log(np.maximum(kernel.max(axis=1), 1e-300))
    nearness = 1 - np.sqrt(squares / pipeline["kernel"].median_square_)
    best = outputs.max(axis=1, keepdims=True)
    return (best + nearness[:, None]) / 2 - (best - outputs)


def with_people(pipeline: Pipeline, roster: Roster) -> Roster:
    """The classifier names its own training rows, and the dictionary proves it right: only the
    labels that made the atoms make Eq. 18's matrix diagonal.
    """
    if not is_earlier(roster):
        return roster
    kernel = pipeline["kernel"].transform(roster.kind.given(anchor_rows(roster)))
    outputs = all_class_scores(pipeline[-2:].decision_function(kernel))
    people = outputs.reshape(len(roster), -1, len(roster.labels)).sum(axis=1).argmax(axis=1)
    if len(set(people.tolist())) == len(roster.labels):
        codes = kernel @ pipeline["dictionary"].atoms_
        codes -= codes.mean(axis=0)
        sums = one_hot(people.repeat(roster.descriptors.shape[1]))[1].T @ codes
        product = sums.T @ sums + codes.T @ codes
        scales = np.sqrt(product.diagonal())
        if abs(product - np.diag(scales**2)).max() < 1e-5 * scales.max() ** 2:
            return replace(roster, people=people)
    raise InputError(
        "This model is from before format 3, and whose each descriptor is cannot be told from it. "
        "Enroll its photos again; the new model can then be changed."
    )
