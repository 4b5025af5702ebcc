"""Predictions → the tidy tables that every other table and figure is made from."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from tksdl import store
from tksdl.datasets.columns import column_named
from tksdl.errors import InputError
from tksdl.evaluation.scores import UNTESTED, Outcome
from tksdl.evaluation.verification import FALSE_ACCEPTS, FALSE_ALARMS, open_set_rates
from tksdl.pipeline.plan import Row, steps_of
from tksdl.pipeline.stage import Output, Settings
from tksdl.pipeline.stored import (
    Result,
    by_size,
    files_of,
    joined,
    outcomes,
    read_columns,
    true_people,
)
from tksdl.text import natural_order

KEYS = ["dataset", "recipe", "method", "metric", "train_size"]
_FACTS = ["n_atoms", "sparsity", "zero_share", "smallest_eigenvalue"]
_FIXED_FALSE_ACCEPTS = (10, 1, 0.1)
Line = dict[str, Any]


def _identified(results: list[Result], predictions: list[Path]) -> Iterator[tuple[Line, Outcome]]:
    for result in results:
        for size, outcome in () if result["pairs"] else outcomes(result, predictions):
            yield result["names"] | {"train_size": size}, outcome


def write_scores(
    predictions: list[Path],
    crr: Path,
    differences: Path,
    cmc: Path,
    results: list[Result],
    seed: int,
) -> None:
    from tksdl.reporting.csv_files import write_csv
    from tksdl.reporting.published import with_published
    from tksdl.reporting.rates import Rates

    rates = Rates(_identified(results, predictions), seed)
    claims = {tuple(result["names"].values()): result["reproduces"] for result in results}
    write_csv(with_published(rates.table(), claims), crr)
    write_csv(rates.differences(), differences)
    write_csv(rates.cumulative_match(), cmc)


def write_breakdown(
    samples: list[Path], predictions: list[Path], crr_by: Path, results: list[Result], seed: int
) -> None:
    from tksdl.reporting.csv_files import write_csv
    from tksdl.reporting.rates import Rates

    def parts(result: Result) -> Iterator[tuple[Line, Outcome]]:
        columns = read_columns(*files_of(result, "images", samples))
        for names, outcome in _identified([result], predictions):
            for name in result["by"]:
                column = column_named(columns, name)
                tested = set(column[outcome.tested.any(axis=(0, 1))].tolist())
                for value in sorted(tested, key=natural_order):
                    yield names | {"column": name, "value": value}, outcome.of(column == value)

    rates = Rates((part for result in results if result["by"] for part in parts(result)), seed)
    write_csv(rates.table(["column", "value"]), crr_by)


def write_verification(
    predictions: list[Path], verification: Path, roc: Path, open_set: Path, results: list[Result]
) -> None:
    """Means over the splits of each training size: scores of different fits share no scale."""
    from tksdl.reporting.csv_files import write_lines

    figures, curves = [], []
    open_curves: list[Line] = []
    for result in results:
        files = files_of(result, "predictions", predictions)
        wanted = ["auc", "eer", "tar", *(["accuracy"] if result["pairs"] else [])]
        for size, auc, eer, tar, *right in by_size(files, *wanted):
            names = result["names"] | {"train_size": size}
            curve = dict(zip(FALSE_ACCEPTS.tolist(), tar.mean(axis=0), strict=True))
            curves += [names | {"far": far, "tar": rate} for far, rate in curve.items()]
            line = names | {"auc": auc.mean(), "eer": eer.mean(), "splits": len(auc)}
            line |= {f"tar_at_{far:g}": curve[far] for far in _FIXED_FALSE_ACCEPTS}
            for folds in right:
                error = folds.std(ddof=1) / np.sqrt(len(folds))
                line |= {"accuracy": folds.mean(), "accuracy_error": error}
            figures.append(line)
        open_curves += [] if result["pairs"] else _open_set(result["names"], files)
    fixed = [f"tar_at_{far:g}" for far in _FIXED_FALSE_ACCEPTS]
    columns = [*KEYS, "auc", "eer", *fixed, "accuracy", "accuracy_error", "splits"]
    write_lines(figures, columns, verification)
    write_lines(curves, [*KEYS, "far", "tar"], roc)
    write_lines(open_curves, [*KEYS, "far", "dir", "splits"], open_set)


def _open_set(names: Line, files: list[Path]) -> Iterator[Line]:
    truth = true_people(files[0])
    sizes, tested, best = (joined(files, key) for key in ("train_size", "test", "best_scores"))
    first_draw = joined(files, "predicted")[:, 0]
    has_strangers = (tested & (first_draw == UNTESTED)).any(axis=1)
    for size in np.unique(sizes[has_strangers]).tolist():
        splits = np.flatnonzero(has_strangers & (sizes == size))
        rates = [
            open_set_rates(
                *(a[tested[i]] for a in (best[i], answers != UNTESTED, answers == truth))
            )
            for i, answers in zip(splits, first_draw[splits], strict=True)
        ]
        for far, rate in zip(FALSE_ALARMS, np.mean(rates, axis=0), strict=True):
            yield names | {"train_size": size, "far": far, "dir": rate, "splits": len(splits)}


def write_sweep_scores(
    predictions: list[Path], crr: Path, results: list[Result], seed: int
) -> None:
    from tksdl.reporting.csv_files import write_csv
    from tksdl.reporting.rates import Rates

    if not results:
        raise InputError("Sweeps show the CRR, which pairs do not have. Use another protocol.")
    rates = Rates(_identified(results, predictions), seed)
    write_csv(rates.table(["parameter", "value"]), crr)


def write_degraded_scores(
    predictions: list[Path], crr: Path, results: list[Result], levels: list[Any], seed: int
) -> None:
    from tksdl.reporting.csv_files import write_csv
    from tksdl.reporting.rates import Rates

    def parts() -> Iterator[tuple[Line, Outcome]]:
        for names, outcome in _identified(results, predictions):
            versions = np.arange(len(outcome.truth)) * (1 + len(levels)) // len(outcome.truth)
            for version, (name, level) in enumerate([("none", 0), *levels]):
                yield names | {"degradation": name, "level": level}, outcome.of(versions == version)

    if not results:
        raise InputError(
            "Nothing in this run can be degraded. That takes images, a descriptor that is no "
            "`.npz`, and a protocol other than `pairs`."
        )
    write_csv(Rates(parts(), seed).table(["degradation", "level"]), crr)


def write_costs(
    stored: list[Path], timing: Path, dictionaries: Path, results: list[Result]
) -> None:
    """Means over the splits of each training size; the smallest eigenvalue is the least of them."""
    from tksdl.reporting.csv_files import write_lines

    def once(result: Result, *stages: str) -> float:
        files = [file for stage in stages for file in files_of(result, stage, stored)]
        return sum(store.read_attribute(file, "seconds") for file in files) if files else np.nan

    times, facts = [], []
    for result in results:
        shared = once(result, "grcm", "descriptors"), once(result, "distances", "adapted")
        for size, seconds in by_size(files_of(result, "predictions", stored), "seconds"):
            times.append([*result["names"].values(), size, *shared, *seconds.mean(axis=0)])
        if codes := files_of(result, "codes", stored):
            kernel = files_of(result, "kernel", stored) or files_of(result, "adapted", stored)
            bandwidths = dict(by_size(kernel, "bandwidths"))
            for size, *columns, least in by_size(codes, *_FACTS):
                means = [column.mean() for column in (bandwidths[size], *columns)]
                facts.append([*result["names"].values(), size, *means, least.min()])
    write_lines(times, [*KEYS, "descriptors", "distances", "training", "testing"], timing)
    write_lines(facts, [*KEYS, "bandwidth", *_FACTS], dictionaries)


def described(rows: list[Row], **facts: Any) -> list[Result]:
    """With a field for each function of a row."""
    facts = {"pairs": lambda row: bool(row.dataset.pairs)} | facts
    return [row.describe() | {key: find(row) for key, find in facts.items()} for row in rows]


def _seeded(rows: list[Row], row: Row, **facts: Any) -> Settings:
    return {"results": described(rows, **facts), "seed": row.config.seed}


def _predictions(row: Row) -> Settings:
    return {"predictions": steps_of(row.plan.results, "predictions")}


def _broken_down(row: Row) -> list[Row]:
    return [each for each in row.plan.results if each.dataset.by]


_COSTLY = ("grcm", "descriptors", "distances", "kernel", "adapted", "codes", "predictions")
OUTPUTS = [
    Output(
        "scores",
        write_scores,
        lambda row: _seeded(row.plan.results, row, reproduces=lambda each: each.reproduces),
        _predictions,
    ),
    Output(
        "breakdown",
        write_breakdown,
        lambda row: _seeded(_broken_down(row), row, by=lambda each: each.dataset.by),
        lambda row: {s: steps_of(_broken_down(row), s) for s in ("images", "predictions")},
    ),
    Output(
        "verification",
        write_verification,
        lambda row: {"results": described(row.plan.results)},
        _predictions,
    ),
    Output(
        "costs",
        write_costs,
        lambda row: {"results": described(row.plan.results)},
        lambda row: {"stored": steps_of(row.plan.results, *_COSTLY)},
    ),
    Output(
        "sweep_scores",
        write_sweep_scores,
        lambda row: _seeded(row.plan.sweeps, row),
        lambda row: {"predictions": steps_of(row.plan.sweeps, "predictions")},
    ),
    Output(
        "degraded_scores",
        write_degraded_scores,
        lambda row: _seeded(row.plan.degraded, row) | {"levels": row.config.degradations.levels()},
        lambda row: {"predictions": steps_of(row.plan.degraded, "predictions")},
    ),
]
