"""Scores → rates of true and false accepts, in percent.

A run draws thousands of curves, so these use one sort where scikit-learn's `roc_curve`, which they
are tested against, takes ten times as long.
"""

from typing import NamedTuple

import numpy as np

from tksdl.arrays import Array, Floats

FALSE_ACCEPTS = np.array(
    [round(step * 10.0**power, 4) for power in range(-2, 2) for step in (1, 1.5, 2, 3, 5, 7)]
    + [100]
)
FALSE_ALARMS = np.array([0, 1, 2, 5, 10, 20, 50, 100])


class Roc(NamedTuple):
    auc: float
    eer: float
    tar: Floats  # at each of `FALSE_ACCEPTS`


def roc(genuine: Floats, impostor: Floats) -> Roc:
    """The equal error rate lies on the straight line between two thresholds."""
    genuine, impostor = np.sort(genuine), np.sort(impostor)
    # The curve's corners, from the top right: just below and just above each genuine score.
    true, false = (
        1 - np.stack([s.searchsorted(genuine, side) for side in ("left", "right")], 1) / len(s)
        for s in (genuine, impostor)
    )
    order = np.argsort((true + false).ravel())
    eer = np.interp(1, (true + false).ravel()[order], false.ravel()[order])
    return Roc(100 * (1 - false.mean()), 100 * eer, accepted(genuine, impostor, FALSE_ACCEPTS))


def accepted(genuine: Floats, impostor: Floats, false_rates: Floats) -> Floats:
    """The most genuine scores that pass a threshold that at most so many impostors' pass."""
    allowed = np.floor(false_rates * len(impostor) / 100 + 1e-9).astype(int)
    thresholds = np.append(np.sort(impostor)[::-1], -np.inf)[allowed]
    return 100 - 100 * np.sort(genuine).searchsorted(thresholds, "right") / len(genuine)


def open_set_rates(best: Floats, is_known: Array, is_right: Array) -> Floats:
    """Known probes that are both accepted and named rightly, at each of `FALSE_ALARMS`."""
    named = np.where(is_right, best, -np.inf)[is_known]
    return accepted(named, best[~is_known], FALSE_ALARMS)


def best_threshold(scores: Floats, same: Array) -> float:
    """The lowest at which most pairs are right, halfway between two scores."""
    values = np.unique(scores)
    candidates = np.concatenate([[-np.inf], (values[1:] + values[:-1]) / 2, [np.inf]])
    missed, refused = (np.sort(scores[kind]).searchsorted(candidates) for kind in (same, ~same))
    return float(candidates[np.argmax(refused - missed)])
