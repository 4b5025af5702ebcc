"""Interrupted, starved and tampered-with runs end in the right table or a clear error."""

import json
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from cluster.slurm import wait_for
from support import Project

from tksdl.pipeline import job
from tksdl.pipeline.plan import Plan
from tksdl.pipeline.sizes import Sizes
from tksdl.settings.config import Config

COMMAND = [sys.executable, "-m", "tksdl", "run", "tables", "--configfile", "config.json"]
BLOWS = [
    (signal.SIGKILL, "group"),
    (signal.SIGINT, "group"),
    (signal.SIGKILL, "job"),
    (signal.SIGKILL, "snakemake"),
    (signal.SIGINT, "job"),
]
MOMENTS = int(os.environ.get("TKSDL_FAULTS", 5))  # 10 or more is a thorough check


def tables(project):
    return [
        (project.results / f"tables/{name}").read_text()
        for name in ("crr.csv", "crr.md", "differences.csv")
    ]


def prepare(project, undisturbed):
    shutil.copy(undisturbed.folder / "config.json", project.folder)


@pytest.mark.parametrize("moment", range(MOMENTS))
def test_the_same_command_finishes_an_interrupted_run(project, undisturbed, moment):
    prepare(project, undisturbed)
    (blow, victim), chance = BLOWS[moment % len(BLOWS)], random.Random(moment)
    jobs_begun = chance.randint(1, 12)
    with subprocess.Popen(
        COMMAND, cwd=project.folder, start_new_session=True, stderr=subprocess.PIPE
    ) as run:
        wait_for(lambda: len(list(project.results.glob("logs/**/*.log"))) >= jobs_begun)
        time.sleep(chance.uniform(0, 0.1))
        if victim == "job":
            with suppress(psutil.NoSuchProcess):
                wait_for(lambda: psutil.Process(run.pid).children(recursive=True))[-1].send_signal(
                    blow
                )
        else:
            (os.killpg if victim == "group" else os.kill)(run.pid, blow)
        assert b"Traceback" not in run.communicate(timeout=120)[1]

    # A stage has surely finished once the next one has written something.
    stages = ["images", "grcm", "distances", "kernel", "codes", "predictions"]
    written = [
        files
        for stage in stages
        if (files := list(project.results.glob(f"cache/{stage}/*/[!.]*.h5")))
    ]
    finished = {file: file.stat().st_mtime_ns for files in written[:-1] for file in files}
    project.run("tables")
    assert tables(project) == tables(undisturbed)
    assert {file: file.stat().st_mtime_ns for file in finished} == finished


def test_a_leftover_job_does_not_overwrite_a_newer_runs_table(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "request").write_text("old")
    (tmp_path / "stage.py").write_text(
        "def run(crr):\n"
        "    crr.write_text('stale')\n"
        "    crr.with_name('request').write_text('new')\n"
        "    crr.with_name('crr.csv').write_text('fresh')\n"
    )
    work = {"function": "stage.py:run", "outputs": {"crr": "crr.csv"}, "request": "request"}
    work |= {"inputs": {}, "spans": {}, "arguments": {}, "private": False}
    assert job.run(json.dumps({"work": work})) == 1
    assert (tmp_path / "crr.csv").read_text() == "fresh"
    assert "A newer run" in capsys.readouterr().out


def test_a_failed_write_is_an_error_and_the_rerun_is_right(project, undisturbed):
    prepare(project, undisturbed)

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000,) * 2)

    failed = subprocess.run(
        COMMAND,
        cwd=project.folder,
        env=os.environ | {job.SERVER: ""},  # so that each job runs alone, under the limit
        preexec_fn=limit_file_size,
        capture_output=True,
        text=True,
        check=False,
    )
    assert failed.returncode == 1
    assert "File too large" in failed.stderr
    assert "Traceback" not in failed.stderr
    assert not list(project.results.glob("cache/gabor/*/*"))
    project.run("tables")
    assert tables(project) == tables(undisturbed)


def test_lost_and_truncated_intermediates_and_a_moved_folder(tmp_path, undisturbed):
    project = undisturbed.copy_to(tmp_path / "first")
    project = Project(project.folder.rename(tmp_path / "moved here"), recipes=[{"n_atoms": 2}])

    (kernel,), (tile,) = project.stored("kernel"), project.stored("distances")
    kernel.write_bytes(kernel.read_bytes()[:4000])
    assert "kernel.h5 is damaged" in project.run("tables", succeeds=False).stderr
    kernel.unlink()
    tile.unlink()
    assert "images" not in project.jobs("tables", recipes=[{"name": "paper", "n_atoms": 18}])
    assert tables(project) == tables(undisturbed)

    shutil.rmtree(project.results / "cache")
    (project.results / "tables/crr.csv").unlink()
    project.run("tables", recipes=["paper"])
    assert tables(project) == tables(undisturbed)


def test_jobs_stay_within_what_they_ask_for(undisturbed):
    logs = [log.read_text().split() for log in undisturbed.results.glob("logs/**/*.log")]
    assert len(logs) >= 12
    assert all(float(words[5]) < float(words[8]) for words in logs), logs


def test_decoding_asks_for_the_images_that_are_chosen(tmp_path):
    for index in range(3000):
        (tmp_path / f"{index}.png").touch()

    def needs(**keys):
        plan = Plan(Config.parse({"datasets": {"path": str(tmp_path), **keys}}, ""), str)
        step = plan.whole.step("images")
        return step.stage.needs(Sizes(step.all_settings, {}), {})

    assert needs(sample=60).runtime == 11
    assert needs().runtime == 60
    assert needs(sample=60).mem_mb < needs().mem_mb < 2000
