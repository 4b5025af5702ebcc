"""Write `run.json`: what was asked for, and on which data."""

import json
from datetime import UTC, datetime
from pathlib import Path

from tksdl.stages.outcomes import read_json


def write_record(request: Path, accounts: list[Path], record: Path) -> None:
    run = read_json(request)
    names = [dataset["name"] for dataset in run["config"]["datasets"]]
    run["data"] = dict(zip(names, map(read_json, accounts), strict=True))
    run["started"] = datetime.now(UTC).isoformat()
    record.write_text(json.dumps(run, indent=1) + "\n", encoding="utf-8")
