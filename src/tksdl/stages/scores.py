"""Predictions → the tidy tables that every other table and figure is made from."""

from collections import defaultdict
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tksdl.arrays import Floats
from tksdl.evaluation.intervals import crr_interval
from tksdl.evaluation.scores import UNTESTED
from tksdl.reporting.csv_files import write_csv
from tksdl.reporting.published import with_published
from tksdl.stages.outcomes import outcomes, read_json

_MOST_RANKS = 20
_ROW = ["recipe", "method", "metric"]


class _Scores:
    """A row for each result and training size, with each person's share of it."""

    def __init__(self, results: list[dict[str, Any]], predictions: list[Path], seed: int) -> None:
        self.seed = seed
        self.rows: list[dict[str, Any]] = []
        self.curves: list[dict[str, Any]] = []
        self.right: list[Floats] = []
        self.tests: dict[tuple[str, int], Floats] = {}
        self.rivals: dict[tuple[str, int], list[int]] = defaultdict(list)
        for result in results:
            for size, outcome in outcomes(result, predictions):
                names = result["names"] | {"train_size": size}
                contest, rates = (names["dataset"], size), outcome.crr_by_split()
                right, self.tests[contest] = outcome.by_person()
                self.right.append(right)
                self.rivals[contest].append(len(self.rows))
                spread = rates.std(ddof=1) if len(rates) > 1 else np.nan
                self.rows.append(
                    names
                    | {
                        "crr": rates.mean(),
                        "std": spread,
                        "splits": len(rates),
                        "people": len(right),
                    }
                )
                if (outcome.ranks != UNTESTED).any():
                    curve = outcome.cumulative_match(min(_MOST_RANKS, len(right)))
                    self.curves += [names | {"rank": i + 1, "crr": v} for i, v in enumerate(curve)]

    def rates(self) -> pd.DataFrame:
        table = pd.DataFrame(self.rows).assign(low=np.nan, high=np.nan)
        for contest, rows in self.rivals.items():
            right = np.array([self.right[row] for row in rows])
            _, low, high = crr_interval(right, self.tests[contest], self.seed)
            table.loc[rows, ["low", "high"]] = np.column_stack([low, high])
        return table

    def differences(self) -> pd.DataFrame:
        """Each row less each row above it, on the same splits and the same resampled people."""
        found = []
        for contest, rows in self.rivals.items():
            if pairs := list(combinations(rows, 2)):
                lead = np.array([self.right[row] - self.right[other] for other, row in pairs])
                intervals = zip(*crr_interval(lead, self.tests[contest], self.seed), strict=True)
                for (other, row), interval in zip(pairs, intervals, strict=True):
                    names = [self.rows[side][key] for side in (row, other) for key in _ROW]
                    found.append([*contest, *names, *interval])
        sides = [*_ROW, *(f"other_{key}" for key in _ROW)]
        return pd.DataFrame(
            found, columns=["dataset", "train_size", *sides, "difference", "low", "high"]
        )


def write_scores(
    record: Path, predictions: list[Path], crr: Path, differences: Path, cmc: Path
) -> None:
    run = read_json(record)
    scores = _Scores(run["results"], predictions, run["config"]["seed"])
    write_csv(with_published(scores.rates()), crr)
    write_csv(scores.differences(), differences)
    write_csv(
        pd.DataFrame(scores.curves, columns=["dataset", *_ROW, "train_size", "rank", "crr"]), cmc
    )


def write_sweep_scores(record: Path, predictions: list[Path], crr: Path) -> None:
    run = read_json(record)
    write_csv(_Scores(run["sweeps"], predictions, run["config"]["seed"]).rates(), crr)
