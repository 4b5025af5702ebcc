"""Inputs and drivers that several test files share."""

import json
import multiprocessing
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from tksdl import load_dataset
from tksdl.cli import main

ROOT = Path(__file__).parents[1]
_LIBRARIES = [
    "snakemake.cli",
    "snakemake.report",
    "tksdl.commands.enroll",
    "tksdl.commands.run",
    "tksdl.faces.detection",
    "tksdl.pipeline.rules",
    "tksdl.pipeline.stages.report",
    "pytest",
    "pandas",
]
METRICS = ["airm", "lerm", "chol", "prmhd", "frob"]


def random_spd(count, size, condition=100.0, seed=0):
    """Matrices whose condition number is exactly `condition`, if they have two rows or more."""
    random = np.random.default_rng(seed)
    bases = np.linalg.qr(random.normal(size=(count, size, size)))[0]
    powers = random.random((count, size))
    if size > 1:
        powers[:, :2] = 0, 1
    matrices = (bases * condition ** powers[:, None]) @ bases.mT
    return (matrices + matrices.mT) / 2


@cache
def orl_faces():
    """ORL as (person, shot, height, width)."""
    return load_dataset("orl").images.reshape(40, 10, 112, 92)


def save(image, path, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    (image if isinstance(image, Image.Image) else Image.fromarray(image)).save(path, **options)
    return path


def write_people(folder, people=6, shots=4, names=None):
    """Small ORL faces, in a sub-folder for each person."""
    for person, name in enumerate(names or [f"p{i}" for i in range(people)]):
        for shot in range(shots):
            save(orl_faces()[person, shot, ::3, ::3], folder / name / f"{shot}.png")
    return folder


def write_named(folder, names):
    """A tiny picture, unlike any other, under each name."""
    for index, name in enumerate(names):
        picture = np.random.default_rng(index).integers(0, 256, (8, 8), np.uint8)
        save(picture, folder / name, format="PNG")
    return folder


def code_blocks(document, language):
    text = (ROOT / document).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def execute(command, folder, *, succeeds=True, environment=None):
    done = subprocess.run(
        [str(word) for word in command],
        cwd=folder,
        env=os.environ | (environment or {}),
        capture_output=True,
        text=True,
        timeout=900,
        check=False,
    )
    return _checked(done, succeeds)


def _checked(done, succeeds):
    assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
    assert "Traceback" not in done.stdout + done.stderr, done.stdout + done.stderr
    return done


def tksdl(folder, *arguments, succeeds=True, environment=None):
    """The command, in a process of its own. Unless that needs another environment, it is forked
    from one that has the libraries loaded.
    """
    words = [str(word) for word in arguments]
    if environment or sys.platform != "linux":
        command = [sys.executable, "-m", "tksdl", *words]
        return execute(command, folder, succeeds=succeeds, environment=environment)
    forks = multiprocessing.get_context("forkserver")
    forks.set_forkserver_preload(_LIBRARIES)
    with tempfile.TemporaryDirectory() as scratch:
        streams = [Path(scratch, name) for name in ("stdout", "stderr")]
        process = forks.Process(target=_command, args=(folder, words, dict(os.environ), streams))
        process.start()
        process.join(900)
        printed = (stream.read_text(encoding="utf-8") for stream in streams)
        return _checked(subprocess.CompletedProcess(words, process.exitcode, *printed), succeeds)


def _command(folder, words, environment, streams):
    for number, stream in enumerate(streams, start=1):
        os.dup2(os.open(stream, os.O_WRONLY | os.O_CREAT), number)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["tksdl", *words]
    main()


class Project:
    """A working folder with a config, in which to run the workflow."""

    def __init__(self, folder, **config):
        self.folder, self.results, self.environment = folder, folder / "results", {}
        small = {"datasets": ["faces"], "recipes": ["paper"], "train_sizes": [1, 2], "splits": 3}
        self.config = small | {"methods": ["tksdl"], "metrics": ["prmhd"]} | config

    def run(self, *arguments, succeeds=True, **changes):
        (self.folder / "config.json").write_text(json.dumps(self.config | changes))
        arguments = ["run", *arguments, "--configfile", "config.json"]
        return tksdl(self.folder, *arguments, succeeds=succeeds, environment=self.environment)

    def jobs(self, *arguments, **changes):
        """How many jobs of each rule a run took."""
        done = self.run(*arguments, "--verbose", **changes)
        return Counter(
            re.findall(r"Finished jobid: \d+ \(Rule: (\w+)\)", done.stderr + done.stdout)
        )

    def copy_to(self, folder):
        """With new times on every file."""
        shutil.copytree(self.folder, folder, copy_function=shutil.copy, dirs_exist_ok=True)
        return Project(folder, **self.config)

    def table(self, name="tables/crr.csv"):
        return pd.read_csv(self.results / name, keep_default_na=False)

    def stored(self, stage, row=-1):
        """The files of a stage behind one row of the last run."""
        result = json.loads((self.results / "run.json").read_text())["results"][row]
        return sorted((self.folder / result["folders"][stage]).glob("*.h5"))


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def photo(*faces, seed=0):
    """ORL faces side by side in a smooth random room, 300 x 400."""
    random = np.random.default_rng(seed)
    room = Image.fromarray(random.integers(40, 160, (4, 5), np.uint8)).resize((400, 300))
    for place, face in enumerate(faces):
        left, top = random.integers(30, 90, 2).tolist()
        room.paste(Image.fromarray(face), (left + 180 * place, top))
    return np.asarray(room)


def gratings(phase):
    """The three "people" of the models in tests/models: stripes of three directions."""
    y, x = np.indices((24, 24))
    return [128 + 100 * np.sin(wave + phase) * np.cos(0.1 * (x + 2 * y)) for wave in (x, y, x + y)]


def surrounded(face, margin, seed=0):
    """An ORL image on a smooth wall, with that many pixels around it, give or take a quarter."""
    random = np.random.default_rng(seed)
    size = 92 + 2 * margin, 112 + 2 * margin
    wall = Image.fromarray(random.integers(30, 90, (4, 4), np.uint8)).resize(size)
    wall.paste(
        Image.fromarray(face), random.integers(margin * 3 // 4, margin * 5 // 4 + 1, 2).tolist()
    )
    return wall
