"""The request: the resolved config and the keys of all that it asks for.

It is rewritten only when it changes, and every output with a fixed name descends from it. So those
outputs are rebuilt exactly when something that made them differs.
"""

import json
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout

from tksdl.atomic import replacing
from tksdl.errors import InputError
from tksdl.plan.experiment import Experiment
from tksdl.plan.steps import CACHE, RESULTS, code_digest, script_digest

CLAIMED: list[Path] = []  # the output folders of this process, for `tksdl run` to show
_REPORTING_STAGES = (
    "record",
    "accounts",
    "scores",
    "costs",
    "tables",
    "figures",
    "overview",
    "export",
    "poster",
)


def current_request(experiment: Experiment, *, executing: bool, scratch: Path) -> Path:
    """The request, brought up to date. A dry run changes nothing, and gets a newer file instead."""
    path, text = experiment.folder / "logs/request.json", _text(experiment)
    if executing:
        _claim(experiment.folder)
    if path.exists() and path.read_text(encoding="utf-8") == text:
        return path
    if not executing:
        path = scratch / path.name
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8")
    return path


@cache
def _text(experiment: Experiment) -> str:
    request = {
        "format_version": 1,
        "config": experiment.config.model_dump(mode="json"),
        "results": [result.describe() for result in experiment.results],
        "sweeps": [result.describe() for result in experiment.sweeps],
        "poster": [str(step.folder) for step in experiment.features.lineage.values()],
        "scripts": script_digest("*"),
        "reporting_code": {
            stage: code_digest(f"tksdl.stages.{stage}") for stage in _REPORTING_STAGES
        },
    }
    return json.dumps(request, indent=1) + "\n"


@cache
def _claim(folder: Path) -> FileLock:
    """Hold `results` until this process ends. Unlike Snakemake's lock, this one dies with it."""
    for needed in (folder / "logs", CACHE):
        needed.mkdir(parents=True, exist_ok=True)
    lock = FileLock(CACHE / ".lock", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"Another run is writing {RESULTS.resolve()}. Wait for it, or run in another folder."
        ) from None
    CLAIMED.append(folder.resolve())
    return lock
