"""Outcomes → tidy tables of recognition rates, with intervals."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from tksdl.arrays import Floats
from tksdl.evaluation.intervals import crr_interval
from tksdl.evaluation.scores import UNTESTED, Outcome
from tksdl.reporting.names import ROW

_MOST_RANKS = 20
_FIGURES = ["crr", "std", "splits", "people", "low", "high"]


class Rates:
    """A line for each outcome. Lines that were tested on the same images share their resamples."""

    def __init__(self, outcomes: Iterable[tuple[dict[str, Any], Outcome]], seed: int) -> None:
        self.seed = seed
        self.lines: list[dict[str, Any]] = []
        self.curves: list[dict[str, Any]] = []
        self.right: list[Floats] = []
        self.contests: dict[tuple[str, int, bytes], list[int]] = defaultdict(list)
        for names, outcome in outcomes:
            rates, (right, tests) = outcome.crr_by_split(), outcome.by_person()
            # Draws make no difference to how often a person is tested.
            contest = names["dataset"], names["train_size"], tests.round(6).tobytes()
            self.contests[contest].append(len(self.lines))
            self.right.append(right)
            spread = rates.std(ddof=1) if len(rates) > 1 else np.nan
            figures = rates.mean(), spread, len(rates), outcome.people
            self.lines.append(names | dict(zip(_FIGURES, figures, strict=False)))
            if (outcome.ranks != UNTESTED).any():
                curve = outcome.cumulative_match(min(_MOST_RANKS, outcome.people))
                self.curves += [names | {"rank": i + 1, "crr": v} for i, v in enumerate(curve)]

    def table(self, more: Sequence[str] = ()) -> pd.DataFrame:
        for (*_, tests), places in self.contests.items():
            right = np.array([self.right[place] for place in places])
            _, lows, highs = crr_interval(right, np.frombuffer(tests), self.seed)
            for place, low, high in zip(places, lows, highs, strict=True):
                # Splits of unequal size weigh alike in the CRR, but not in the interval.
                crr = self.lines[place]["crr"]
                self.lines[place] |= {"low": min(low, crr), "high": max(high, crr)}
        keys = [*more, "train_size"] if "parameter" in more else ["train_size", *more]
        return pd.DataFrame(self.lines, columns=["dataset", *ROW, *keys, *_FIGURES])

    def differences(self) -> pd.DataFrame:
        """Each line less each line above it, on the same splits and the same resampled people."""
        found = []
        for (*contest, tests), places in self.contests.items():
            if pairs := list(combinations(places, 2)):
                lead = np.array([self.right[place] - self.right[other] for other, place in pairs])
                intervals = zip(*crr_interval(lead, np.frombuffer(tests), self.seed), strict=True)
                for (other, place), interval in zip(pairs, intervals, strict=True):
                    names = [self.lines[side][key] for side in (place, other) for key in ROW]
                    found.append([*contest, *names, *interval])
        sides = [*ROW, *(f"other_{key}" for key in ROW)]
        columns = ["dataset", "train_size", *sides, "difference", "low", "high"]
        return pd.DataFrame(found, columns=columns)

    def cumulative_match(self) -> pd.DataFrame:
        return pd.DataFrame(self.curves, columns=["dataset", *ROW, "train_size", "rank", "crr"])
