"""Interrupted, starved and tampered-with runs end in the right table or a clear error."""

import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from types import SimpleNamespace

import psutil
import pytest
from cluster.slurm import wait_for
from support import Project, write_people
from tksdl.stages.job import run_job

COMMAND = [sys.executable, "-m", "tksdl", "run", "tables", "--configfile", "config.json"]
BLOWS = [
    (signal.SIGKILL, "group"),
    (signal.SIGINT, "group"),
    (signal.SIGKILL, "job"),
    (signal.SIGKILL, "snakemake"),
    (signal.SIGINT, "job"),
]
MOMENTS = int(os.environ.get("TKSDL_FAULTS", 5))  # 10 or more is a thorough check


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("undisturbed"))
    write_people(project.folder / "faces")
    project.run("tables")
    return project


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
        COMMAND, cwd=project.folder, start_new_session=True, stderr=subprocess.DEVNULL
    ) as run:
        wait_for(lambda: len(list(project.results.glob("logs/**/*.log"))) >= jobs_begun)
        time.sleep(chance.uniform(0, 0.4))
        if victim == "job":
            with suppress(psutil.NoSuchProcess):
                wait_for(psutil.Process(run.pid).children)[-1].send_signal(blow)
        else:
            (os.killpg if victim == "group" else os.kill)(run.pid, blow)
        run.wait(120)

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


def test_a_leftover_job_does_not_overwrite_a_newer_runs_table(tmp_path):
    class Named(dict):
        def __iter__(self):
            return iter(self.values())

    record, table, log = (tmp_path / name for name in ("run.json", "crr.csv", "job.log"))
    record.write_text("old")

    def stage(record, crr):
        crr.write_text("stale")
        record.write_text("new")
        table.write_text("fresh")

    job = SimpleNamespace(
        rule="scores", log=[log], input=Named(record=str(record)), output={"crr": table}, params={}
    )
    with pytest.raises(SystemExit):
        run_job(stage, job)
    assert table.read_text() == "fresh"
    assert "A newer run" in log.read_text()


def test_a_failed_write_is_an_error_and_the_rerun_is_right(project, undisturbed):
    prepare(project, undisturbed)

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000,) * 2)

    failed = subprocess.run(
        COMMAND,
        cwd=project.folder,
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
    project = Project(tmp_path / "first")
    write_people(project.folder / "faces")
    project.run("tables", recipes=[{"n_atoms": 2}])
    project = Project(project.folder.rename(tmp_path / "moved here"))

    (kernel,), (tile,) = project.stored("kernel"), project.stored("distances")
    kernel.write_bytes(kernel.read_bytes()[:4000])
    assert "kernel.h5 is damaged" in project.run("tables", succeeds=False).stderr
    kernel.unlink()
    tile.unlink()
    assert "images" not in project.jobs("tables")
    assert tables(project) == tables(undisturbed)

    shutil.rmtree(project.results / "cache")
    (project.results / "tables/crr.csv").unlink()
    project.run("tables")
    assert tables(project) == tables(undisturbed)


def test_jobs_stay_within_what_they_ask_for(undisturbed):
    logs = [log.read_text().split() for log in undisturbed.results.glob("logs/**/*.log")]
    assert len(logs) >= 12
    assert all(float(words[5]) < float(words[8]) for words in logs), logs
