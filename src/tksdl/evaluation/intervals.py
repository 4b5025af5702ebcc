"""95% intervals by a bootstrap over people. Splits overlap, so they are no independent sample."""

from typing import NamedTuple

import numpy as np
from scipy.stats import bootstrap

from tksdl.arrays import Floats, Indices

_RESAMPLES = 9999


class Interval(NamedTuple):
    value: Floats
    low: Floats
    high: Floats


def crr_interval(right: Floats, tests: Floats, seed: int) -> Interval:
    """100 Σ right / Σ tests for each row of `right` (rows, people), with its percentile interval.

    All rows share each resample, so a row of differences between two methods gives a paired one.
    """

    def rates(people: Indices, axis: int = -1) -> Floats:
        weights = np.apply_along_axis(np.bincount, axis, people, minlength=len(tests)).T
        return 100 * (right @ weights) / (tests @ weights)

    everyone = np.arange(len(tests))
    if len(everyone) < 2:  # A fixed split may test one person only.
        return Interval(rates(everyone), *np.full((2, len(right)), np.nan))
    found = bootstrap(
        (everyone,), rates, n_resamples=_RESAMPLES, batch=1000, method="percentile", rng=seed
    )
    value, (low, high) = rates(everyone), found.confidence_interval
    return Interval(value, np.minimum(low, value), np.maximum(high, value))
