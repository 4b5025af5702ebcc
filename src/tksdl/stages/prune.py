"""Delete the cache folders that no experiment's last run uses."""

import shutil
from pathlib import Path

from tksdl.plan.steps import CACHE, RESULTS
from tksdl.stages.outcomes import read_json


def prune_cache() -> None:
    runs = [read_json(path) for path in (*RESULTS.glob("run.json"), *RESULTS.glob("*/run.json"))]
    results = [result for run in runs for result in run["results"] + run["sweeps"]]
    wanted = {Path(folder) for result in results for folder in result["folders"].values()}
    wanted |= {Path(folder) for run in runs for folder in run["poster"]}
    for folder in CACHE.glob("*/*/"):
        if folder not in wanted:
            shutil.rmtree(folder)
    for leftover in RESULTS.rglob(".*.partial*"):  # from jobs that were killed
        leftover.unlink()
