"""Tidy scores → tables and findings for people to read."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from tksdl import text
from tksdl.reporting import tables
from tksdl.reporting.claims import Finding, paper_claims, winners
from tksdl.reporting.csv_files import read_csv
from tksdl.reporting.formats import as_latex, as_markdown, as_text
from tksdl.reporting.names import title
from tksdl.stages.outcomes import read_json

_VIEWS = {
    "plain": tables.PLAIN,
    "paper": tables.PLAIN,
    "published": tables.DIFFERENCES,
    "intervals": tables.INTERVALS,
}
_NO_PAPER = "The paper has no figures for the data sets and recipes of this run."
_FORMATS: dict[str, Callable[[tables.Table], str]] = {"md": as_markdown, "tex": as_latex}


def write_tables(record: Path, crr: Path, summary: Path, **outputs: Path) -> None:
    """Each output's name is a view and a format, as in `published_tex`."""
    scores, run = read_csv(crr), read_json(record)
    _write(summary, map(as_text, tables.crr_tables(scores, tables.PUBLISHED, run)))
    for name, path in outputs.items():
        view, suffix = name.split("_")
        shown = scores.dropna(subset="published") if view in ("paper", "published") else scores
        _write(
            path,
            [*map(_FORMATS[suffix], tables.crr_tables(shown, _VIEWS[view], run))] or [_NO_PAPER],
        )


def write_findings(
    record: Path, crr: Path, differences: Path, timing: Path, findings: Path
) -> None:
    blocks = []
    for heading, section in find(
        read_json(record), *map(read_csv, (crr, differences, timing))
    ).items():
        lines = ("- {}: **{}.** {}".format(*map(text.markdown, finding)) for finding in section)
        blocks += [f"## {text.markdown(heading)}", "\n".join(lines)]
    _write(findings, ["# Findings", CLEARLY, *blocks])


CLEARLY = (
    "One row is clearly ahead of another when the 95% interval of their paired difference, from a "
    "bootstrap over people, lies above zero. The intervals are not widened for the number of "
    "comparisons."
)


def find(
    run: dict[str, Any], scores: pd.DataFrame, differences: pd.DataFrame, timing: pd.DataFrame
) -> dict[str, list[Finding]]:
    """Findings by heading. The paper's claims are judged on its recipe, or else on the first."""
    recipes = [recipe["name"] for recipe in run["config"]["recipes"]]
    recipe, sections = "paper" if "paper" in recipes else recipes[0], {}
    for dataset in scores.dataset.unique():
        own, pairs, times = (
            table[table.dataset == dataset] for table in (scores, differences, timing)
        )
        sections[f"Which method wins on {title(dataset)}"] = winners(own, pairs)
        sections[f"The paper's claims on {title(dataset)}, with the recipe {recipe}"] = (
            paper_claims(pairs, times, recipe)
        )
    return sections


def _write(path: Path, blocks: Iterable[str]) -> None:
    path.write_text("\n\n".join(blocks) + "\n", encoding="utf-8")
