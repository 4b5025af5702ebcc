"""Scores → tables in the paper's layout: a row a method, a column a training size."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from tksdl.datasets.account import headline
from tksdl.evaluation.splits import usable_sizes
from tksdl.reporting.names import several, title
from tksdl.reporting.published import NOTES, PAPER_TABLES
from tksdl.text import counted


class Cell(NamedTuple):
    text: str
    best: bool = False
    aside: str = ""


@dataclass(frozen=True)
class Table:
    caption: str
    header: list[str]
    n_labels: int  # The first columns name the row; the others hold numbers.
    rows: list[list[Cell]]
    notes: list[str]


class View(NamedTuple):
    """What stands beside each CRR."""

    explanation: str
    aside: Callable[[Any], str]


def _if_published(show: Callable[[Any], str]) -> Callable[[Any], str]:
    return lambda score: "" if pd.isna(getattr(score, "published", None)) else show(score)


PLAIN = View("", lambda _: "")
INTERVALS = View("In brackets: the 95% interval", lambda s: f"[{s.low:.1f}, {s.high:.1f}]")
PUBLISHED = View("In brackets: the paper's {}", _if_published(lambda s: f"({s.published:.2f})"))
DIFFERENCES = View(
    "In brackets: the paper's {}, and our lead",
    _if_published(lambda s: f"({s.published:.2f}, {round(s.crr, 2) - s.published:+.2f})"),
)


def crr_tables(scores: pd.DataFrame, view: View, run: dict[str, Any]) -> list[Table]:
    """A table for each data set. `run` is the content of run.json."""
    groups = scores.groupby("dataset", sort=False)
    return [_table(str(dataset), rows, view, run) for dataset, rows in groups]


def _table(dataset: str, scores: pd.DataFrame, view: View, run: dict[str, Any]) -> Table:
    swept = "parameter" in scores
    labels = ["metric", "parameter", "value"] if swept else ["method", "metric"]
    labels = ["recipe", *labels] if several(scores.recipe) else labels
    sizes = sorted(set(scores.train_size))
    best = scores.crr.round(2).groupby(scores.train_size).max()

    def cell(score: Any) -> Cell:
        # A sweep describes sensitivity: marking its best would pick a setting by test scores.
        leads = not swept and f"{score.crr:.2f}" == f"{best[score.train_size]:.2f}"
        return Cell(f"{score.crr:.2f}", leads, view.aside(score))

    rows = [
        [Cell(title(name) if isinstance(name, str) else f"{name:g}") for name in names]
        + [cell(score) for score in group.sort_values("train_size").itertuples()]
        for names, group in scores.groupby(labels, sort=False)
    ]
    splits = counted(int(scores.splits.max()), "split")
    caption = f"CRR (%) on {title(dataset)} by training images a person, over {splits}."
    notes = _notes(scores, run["config"]["train_sizes"], run["data"][dataset])
    if any(cell.aside for row in rows for cell in row):
        caption += f" {view.explanation.format(PAPER_TABLES.get(dataset.lower()))}."
        if view in (PUBLISHED, DIFFERENCES) and dataset.lower() in NOTES:
            notes.append(NOTES[dataset.lower()])
    header = [*map(str.capitalize, labels), *map(str, sizes)]
    return Table(caption, header, len(labels), rows, notes)


def _notes(scores: pd.DataFrame, train_sizes: list[int], account: dict[str, Any]) -> list[str]:
    people, notes = scores.groupby("train_size").people.first(), [f"Data: {headline(account)}"]
    if account["fixed_training"]:
        return [*notes, "The split is the data's own; most people have that many training images."]
    if people.min() < len(account["people"]):
        notes.append(
            "A person takes part at a size only with more images than that. "
            f"People in each column: {', '.join(map(str, people))}."
        )
    usable = usable_sizes(account["people"].values(), train_sizes)
    if skipped := [str(size) for size in train_sizes if size not in usable]:
        notes.append(f"Skipped training sizes {', '.join(skipped)}: they leave nothing to test.")
    return notes
