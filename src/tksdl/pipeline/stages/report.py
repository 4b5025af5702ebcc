"""What a run says of itself: its record, an account of each data set, and the HTML report."""

import json
import os
import re
import subprocess
from datetime import UTC, datetime
from importlib.metadata import requires, version
from pathlib import Path
from typing import Any

from tksdl import store
from tksdl.datasets.account import in_words
from tksdl.datasets.columns import column_named
from tksdl.errors import InputError
from tksdl.pipeline.launch import snakefile
from tksdl.pipeline.plan import Row, Step
from tksdl.pipeline.stage import Output, Settings
from tksdl.pipeline.stages.figures import figure_names
from tksdl.pipeline.stages.poster import shown_on_poster
from tksdl.pipeline.stages.tables import after, facts, with_accounts
from tksdl.pipeline.stored import read_json
from tksdl.text import without_folders

_TABLES = ("scores", "breakdown", "verification", "costs", "typeset", "findings")


def write_record(accounts: list[Path], record: Path, resolved: Path, **run: Any) -> None:
    datasets = run["config"]["datasets"]
    run["data"] = {d["name"]: read_json(a) for d, a in zip(datasets, accounts, strict=True)}
    for dataset in datasets:  # This is the first job that knows the columns.
        for name in dataset["by"] or ():
            try:
                column_named(run["data"][dataset["name"]]["columns"], name)
            except InputError as error:
                raise InputError(f"{dataset['path']}, `by`: {error}") from None
    run["started"] = datetime.now(UTC).isoformat()
    record.write_text(json.dumps(run, indent=1) + "\n", encoding="utf-8")
    resolved.write_text(json.dumps(run["config"], indent=1) + "\n", encoding="utf-8")


def _request(row: Row) -> Settings:
    """`prune` keeps every folder that this names."""
    plan, poster = row.plan, shown_on_poster(row).step("bif")
    return {
        "format_version": 2,
        "config": row.config.model_dump(mode="json"),
        "results": [each.describe() for each in plan.results],
        "sweeps": [each.describe() for each in plan.sweeps],
        "degraded": [each.describe() for each in plan.degraded],
        "poster": [str(step.folder) for step in poster.lineage.values()],
    }


def write_account(samples: Path, found: Path, account: Path, listing: Path, name: str) -> None:
    """What `tksdl inspect` would say, and the list of the images used."""
    account.write_text(in_words(name, read_json(found)) + "\n", encoding="utf-8")
    listing.write_text("\n".join(store.read(samples, "names")) + "\n", encoding="utf-8")


def write_overview(
    accounts: list[Path],
    figures: list[Path],
    overview: Path,
    facts: Settings,
    run: Settings,
    **tidy: Path,
) -> None:
    from tksdl.reporting.csv_files import read_csv
    from tksdl.reporting.overview import overview_page

    read: Settings = {name: read_csv(path) for name, path in tidy.items()}
    pictures = [figure.read_bytes() for figure in figures]
    page = overview_page(with_accounts(facts, accounts), pictures, **run, **read)
    overview.write_text(page, encoding="utf-8")


def _overview(row: Row) -> Settings:
    needed = [line for line in requires("tksdl") or [] if "extra ==" not in line]
    run = {
        "config": without_folders(row.config.model_dump(mode="json")),
        "own_version": version("tksdl"),
        "libraries": [re.split(r"[^\w-]", line)[0] for line in needed],
    }
    return facts(row) | {"run": run}


def _overview_parents(row: Row) -> Settings:
    main = [each.step(f"{figure_names(each)[0]}_figure") for each in row.plan.datasets.values()]
    return after("scores", "costs", "verification")(row) | {"figures": main}


def write_report(config: Path, page: Path, targets: list[str]) -> None:
    """Snakemake writes it, on what this run has built. A conda job's own Python lacks tksdl."""
    command = [os.environ["TKSDL_PYTHON"], "-m", "snakemake", *targets]
    command += ["--snakefile", str(snakefile()), "--configfile", str(config), "--report", str(page)]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    if finished.returncode:
        raise ChildProcessError(f"Snakemake could not write the report:\n{finished.stderr}")


def reported(row: Row) -> dict[str, list[Step]]:
    """The outputs of each target in the report. The poster joins only a run that has its faces."""
    datasets = list(row.plan.datasets.values())
    targets = {
        "tables": [*map(row.step, _TABLES), *(each.step("account") for each in datasets)],
        "figures": [
            each.step(f"{name}_figure") for each in datasets for name in figure_names(each)
        ],
    }
    poster = {"klda": [row.step("theorem"), row.step("poster")]}
    return targets | (poster if shown_on_poster(row) in datasets else {})


def _report_parents(row: Row) -> Settings:
    shown = [step for steps in reported(row).values() for step in steps]
    return {"record": row.step("record"), "shown": [row.step("overview"), *shown]}


OUTPUTS = [
    Output("record", write_record, _request, after(), private=True),
    Output(
        "account",
        write_account,
        lambda row: {"name": row.dataset.name},
        ("images",),
        private=True,
        for_each_dataset=True,
    ),
    Output("overview", write_overview, _overview, _overview_parents),
    Output("report", write_report, lambda row: {"targets": list(reported(row))}, _report_parents),
]
