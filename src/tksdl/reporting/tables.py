"""Tidy scores → tables in the paper's layout, with a row for each method."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from tksdl.datasets.account import headline
from tksdl.evaluation.splits import usable_sizes
from tksdl.reporting.names import several, title
from tksdl.reporting.published import NOTES
from tksdl.text import counted

Facts = dict[str, Any]  # a data set's account, and what the config says of it
_VERIFICATION = {
    "accuracy": "Accuracy",
    "auc": "AUC",
    "eer": "EER",
    "tar_at_1": "TAR at 1%",
    "tar_at_0.1": "TAR at 0.1%",
}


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
    """What stands beside each figure."""

    explanation: str
    aside: Callable[[Any], str]


def _if_there(column: str, show: Callable[[Any], str]) -> Callable[[Any], str]:
    return lambda line: "" if pd.isna(getattr(line, column, None)) else show(line)


PLAIN = View("", lambda _: "")
INTERVALS = View(
    "In brackets: the 95% interval", _if_there("low", lambda s: f"[{s.low:.2f}, {s.high:.2f}]")
)
PUBLISHED = View(
    "In brackets: the paper's Table {}", _if_there("published", lambda s: f"({s.published:.2f})")
)
DIFFERENCES = View(
    "In brackets: the paper's Table {}, and our lead",
    _if_there("published", lambda s: f"({s.published:.2f}, {round(s.crr, 2) - s.published:+.2f})"),
)


def crr_tables(scores: pd.DataFrame, view: View, data: Mapping[str, Facts]) -> list[Table]:
    """A table for each data set, with a column for each training size."""
    tables = []
    for dataset, lines in _each(scores, "dataset"):
        facts = data[dataset]
        each = "images a person" if facts["level"] == "images" else "samples a class"
        caption = f"CRR (%) on {title(dataset)} by training {each}, {_over(lines)}."
        notes = _notes(facts, lines) + _size_notes(lines, facts)
        if any(map(view.aside, lines.itertuples())):
            caption += f" {view.explanation.format(str(facts['reproduces'])[-1])}."
            if view in (PUBLISHED, DIFFERENCES) and facts["reproduces"] in NOTES:
                notes.append(NOTES[facts["reproduces"]])
        shown = lines.assign(heading=lines.train_size, figure=lines.crr)
        tables.append(_table(caption, shown, notes, view=view))
    return tables


def breakdown_tables(scores: pd.DataFrame, data: Mapping[str, Facts]) -> list[Table]:
    return [
        _table(
            f"CRR (%) on {title(dataset)} by {column}.",
            lines.assign(heading=lines.value, figure=lines.crr),
            _notes(data[dataset], lines),
        )
        for dataset, own in _each(scores, "dataset")
        for column, lines in _each(own, "column")
    ]


def degraded_tables(scores: pd.DataFrame, data: Mapping[str, Facts]) -> list[Table]:
    named = zip(scores.degradation, scores.level, strict=True)
    headings = [f"{name} {level:g}" if level else "clean" for name, level in named]
    return [
        _table(
            f"CRR (%) on {title(dataset)} with clean training images and degraded test images, "
            f"{_over(lines)}.",
            lines,
            _notes(data[dataset], lines),
        )
        for dataset, lines in _each(scores.assign(heading=headings, figure=scores.crr), "dataset")
    ]


def verification_tables(figures: pd.DataFrame, data: Mapping[str, Facts]) -> list[Table]:
    keys = [name for name in figures if name not in _VERIFICATION]
    long = figures.melt(keys, list(_VERIFICATION), "heading", "figure").dropna(subset="figure")
    long = long.assign(heading=long.heading.map(_VERIFICATION))
    error = View("", lambda s: f"± {s.accuracy_error:.2f}" if s.heading == "Accuracy" else "")
    return [
        _table(
            f"Verification (%) on {title(dataset)}, {_over(lines)}. "
            "TAR is the rate of true accepts at a rate of false ones.",
            lines,
            _notes(data[dataset], lines),
            view=error,
        )
        for dataset, lines in _each(long, "dataset")
    ]


def open_set_tables(curves: pd.DataFrame, data: Mapping[str, Facts]) -> list[Table]:
    shown = curves[curves.far.isin([0, 1, 10, 100])]
    return [
        _table(
            f"Known people (%) on {title(dataset)} who are accepted and named rightly, by the "
            f"share of strangers accepted, {_over(lines)}.",
            lines.assign(heading=lines.far.map("{:g}%".format), figure=lines.dir),
            _notes(data[dataset], lines),
        )
        for dataset, lines in _each(shown, "dataset")
    ]


def _over(lines: pd.DataFrame) -> str:
    return f"over {counted(int(lines.splits.max()), 'split')}"


def _each(table: pd.DataFrame, column: str) -> Iterator[tuple[str, pd.DataFrame]]:
    return ((str(value), lines) for value, lines in table.groupby(column, sort=False))


def _table(caption: str, lines: pd.DataFrame, notes: list[str], view: View = PLAIN) -> Table:
    """Each line's `figure` goes under its `heading`. The best of a column and size is marked."""
    swept = "parameter" in lines
    labels = ["metric", "parameter", "value"] if swept else ["method", "metric"]
    labels = ["recipe", *labels] if several(lines.recipe) else labels
    by_size = lines.groupby("heading").train_size.nunique().max() > 1
    labels += ["train_size"] * bool(by_size)
    merit = lines.figure.round(2).where(lines.heading != "EER", -lines.figure.round(2))
    # A sweep describes sensitivity: marking its best would pick a setting by test scores.
    leads = (merit == merit.groupby([lines.heading, lines.train_size]).transform("max")) & (
        not swept
    )
    headings, rows = list(dict.fromkeys(lines.heading)), []
    for names, group in lines.assign(leads=leads).groupby(labels, sort=False):
        each: list[Any] = list(group.itertuples())
        cells = {s.heading: Cell(f"{s.figure:.2f}", bool(s.leads), view.aside(s)) for s in each}
        named = [Cell(title(name) if isinstance(name, str) else f"{name:g}") for name in names]
        rows.append(named + [cells.get(heading, Cell("")) for heading in headings])
    header = ["Images" if label == "train_size" else label.capitalize() for label in labels]
    return Table(
        caption, [*header, *(str(h) or "(none)" for h in headings)], len(labels), rows, notes
    )


def _notes(facts: Facts, lines: pd.DataFrame) -> list[str]:
    notes = [f"Data: {headline(facts)}"]
    if facts["caveat"] and not set(lines.recipe) <= {"", "paper"}:
        notes.append(facts["caveat"])
    if facts["protocol"]:
        notes.append(facts["protocol"])
    elif facts["fixed_training"]:
        notes.append("The split is the data's own; most people have that many training images.")
    if facts["not_run"]:
        names = ", ".join(map(title, facts["not_run"]))
        notes.append(f"Not run, since this data does not give their input: {names}.")
    return notes


def _size_notes(scores: pd.DataFrame, facts: Facts) -> list[str]:
    people, notes = scores.groupby("train_size").people.first(), []
    if facts["protocol"] or facts["fixed_training"]:
        fewer = int(people.min()) < len(facts["people"])
        return [f"The CRR is of the {people.min()} people who are both trained and tested."] * fewer
    if people.min() < len(facts["people"]):
        notes.append(
            "A person takes part at a size only with more images than that. "
            f"People in each column: {', '.join(map(str, people))}."
        )
    usable = usable_sizes(facts["people"].values(), facts["train_sizes"])
    if skipped := [str(size) for size in facts["train_sizes"] if size not in usable]:
        notes.append(f"Skipped training sizes {', '.join(skipped)}: they leave nothing to test.")
    return notes
