"""Tidy scores → tables and findings for people to read."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tksdl.pipeline.plan import Row
from tksdl.pipeline.stage import Output, Settings
from tksdl.pipeline.stored import read_json

_NO_PAPER = "No data set and recipe of this run say that they reproduce a table of the paper."


def with_accounts(facts: Settings, accounts: list[Path]) -> Settings:
    """All that the notes under a table need, for each data set."""
    found = zip(facts.items(), map(read_json, accounts), strict=True)
    return {name: account | own for (name, own), account in found}


def _write(paths: dict[str, Path], name: str, tables: Iterable[Any], otherwise: str = "") -> None:
    """To each output that is called `name` and a format, as in `published_tex`."""
    from tksdl.reporting.formats import FORMATS

    for suffix, shown in FORMATS.items():
        if path := paths.get(f"{name}_{suffix}"):
            blocks = [shown(table) for table in tables] or [otherwise]
            path.write_text("\n\n".join(blocks) + "\n", encoding="utf-8")


def write_tables(
    accounts: list[Path],
    crr: Path,
    crr_by: Path,
    verification: Path,
    open_set: Path,
    facts: Settings,
    **outputs: Path,
) -> None:
    from tksdl.reporting import tables
    from tksdl.reporting.csv_files import read_csv

    data, scores = with_accounts(facts, accounts), read_csv(crr)
    papers, unnamed = scores.dropna(subset="published"), "No protocol of this run names people."
    _write(outputs, "plain", tables.crr_tables(scores, tables.PLAIN, data), unnamed)
    _write(outputs, "intervals", tables.crr_tables(scores, tables.INTERVALS, data), unnamed)
    _write(outputs, "paper", tables.crr_tables(papers, tables.PLAIN, data), _NO_PAPER)
    _write(outputs, "published", tables.crr_tables(papers, tables.DIFFERENCES, data), _NO_PAPER)
    parts = tables.breakdown_tables(read_csv(crr_by), data)
    _write(outputs, "by", parts, "No data set of this run has `by`.")
    verified, opened = read_csv(verification), read_csv(open_set)
    _write(outputs, "verification", tables.verification_tables(verified, data))
    _write(outputs, "open_set", tables.open_set_tables(opened, data), "No split has strangers.")
    of_pairs = tables.verification_tables(verified.dropna(subset="accuracy"), data)
    _write(outputs, "summary", tables.crr_tables(scores, tables.PUBLISHED, data) + parts + of_pairs)


def write_sweep_tables(accounts: list[Path], crr: Path, facts: Settings, **outputs: Path) -> None:
    from tksdl.reporting.csv_files import read_csv
    from tksdl.reporting.tables import PLAIN, crr_tables

    _write(outputs, "plain", crr_tables(read_csv(crr), PLAIN, with_accounts(facts, accounts)))


def write_degraded_tables(
    accounts: list[Path], crr: Path, facts: Settings, **outputs: Path
) -> None:
    from tksdl.reporting.csv_files import read_csv
    from tksdl.reporting.tables import degraded_tables

    _write(outputs, "plain", degraded_tables(read_csv(crr), with_accounts(facts, accounts)))


def write_findings(accounts: list[Path], findings: Path, facts: Settings, **tidy: Path) -> None:
    from tksdl.reporting.claims import findings_page
    from tksdl.reporting.csv_files import read_csv

    read = {name: read_csv(path) for name, path in tidy.items()}
    findings.write_text(findings_page(with_accounts(facts, accounts), **read), encoding="utf-8")


def facts(row: Row) -> Settings:
    def of(each: Row) -> Settings:
        run = {result.method.name for result in row.plan.results_of(each.dataset)}
        return {
            "train_sizes": row.config.train_sizes,
            "protocol": each.dataset.protocol and each.dataset.protocol.in_words(),
            "reproduces": each.dataset.reproduces,
            "caveat": row.plan.caveat(each.dataset),
            "not_run": [method.name for method in row.config.methods if method.name not in run],
        }

    return {"facts": {each.dataset.name: of(each) for each in row.plan.datasets.values()}}


def after(*stages: str) -> Any:
    """Parents: these outputs, and each data set's images for their accounts."""

    def parents(row: Row) -> Settings:
        images = [each.step("images") for each in row.plan.datasets.values()]
        return {"images": images} | {stage: row.step(stage) for stage in stages}

    return parents


OUTPUTS = [
    Output("typeset", write_tables, facts, after("scores", "breakdown", "verification")),
    Output("typeset_sweeps", write_sweep_tables, facts, after("sweep_scores")),
    Output("typeset_degraded", write_degraded_tables, facts, after("degraded_scores")),
    Output("findings", write_findings, facts, after("scores", "costs", "verification")),
]
