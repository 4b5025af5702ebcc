"""Run the workflow on large stand-ins, and report each stage's time and memory.

Usage: python benchmarks/scale.py FOLDER [SHAPE...]   FOLDER is scratch space; allow 30 GB.
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from time import perf_counter, sleep
from typing import Any

import pandas as pd
from PIL import Image
from standins import warped_faces

_TKSDL = {"recipes": ["paper"], "methods": ["tksdl"]}
_FERET = {"name": "paper", "kernel_size": [25, 24], "n_atoms": 846, "n_hidden": 2000}
_ONE_SPLIT = _TKSDL | {"metrics": ["prmhd"], "splits": 1, "train_sizes": [2]}
SHAPES: dict[str, tuple[int, int, dict[str, Any]]] = {  # people, images each, and the config
    "orl": (40, 10, {}),
    "feret": (292, 11, _TKSDL | {"recipes": [_FERET], "splits": 10}),
    "feret-all": (292, 11, {"recipes": [_FERET | {"metrics": ["prmhd"]}, "robust"], "splits": 1}),
    "400": (40, 10, _ONE_SPLIT | {"metrics": ["airm"]}),
    "4000": (400, 10, _ONE_SPLIT | {"metrics": ["airm"]}),
    "20000": (2000, 10, _ONE_SPLIT),
}
_USAGE = re.compile(r"Done in ([\d.]+) s and (\d+) MB, of (\d+) MB and (\d+) min")


def run(folder: Path, people: int, shots: int, config: dict[str, Any]) -> str:
    for index, (image, person) in enumerate(zip(*warped_faces(people, shots), strict=True)):
        (folder / f"faces/{person}").mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(folder / f"faces/{person}/{index}.pgm")
    (folder / "config.json").write_text(json.dumps(config | {"datasets": ["faces"]}))
    command = [
        sys.executable,
        "-m",
        "tksdl",
        "run",
        "tables",
        "--configfile",
        "config.json",
        "--quiet",
        "all",
    ]
    start, most_shards = perf_counter(), 0
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as workflow:
        while workflow.poll() is None:
            most_shards = max(most_shards, len(list(folder.glob("results/cache/gabor/*/*.h5"))))
            sleep(0.25)
    if workflow.returncode:
        sys.exit(f"The run in {folder} failed.")
    return f"{perf_counter() - start:.0f} s in all, with at most {most_shards} Gabor shards on disk"


def usage(folder: Path) -> pd.DataFrame:
    logs = folder / "results/logs"
    jobs = pd.DataFrame(
        [
            (log.relative_to(logs).parts[0], *map(float, _USAGE.findall(log.read_text())[0]))
            for log in logs.rglob("*.log")
        ],
        columns=["stage", "seconds", "peak", "memory", "minutes"],
    )
    jobs["stage"] = jobs.stage.where(~jobs.stage.str.contains(r"\.log|account|splits"), "others")
    jobs = jobs.assign(
        memory=100 * jobs.peak / jobs.memory, minutes=100 * jobs.seconds / 60 / jobs.minutes
    )
    columns = {
        "jobs": ("seconds", "size"),
        "seconds": ("seconds", "sum"),
        "peak MB": ("peak", "max"),
        "% of memory asked": ("memory", "max"),
        "% of time asked": ("minutes", "max"),
    }
    return jobs.groupby("stage").agg(**columns).round(1)


def main(scratch: str, *shapes: str) -> None:
    for name in shapes or SHAPES:
        folder = Path(scratch) / f"tksdl-{name}"
        folder.mkdir(parents=True)
        print(
            f"\n{name}: {run(folder, *SHAPES[name])}\n\n{usage(folder).to_markdown()}", flush=True
        )
        shutil.rmtree(folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
