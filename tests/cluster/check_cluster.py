"""The workflow on a real Slurm. `make test-cluster` runs this; `make test` does not."""

import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from cluster.slurm import private_slurm, wait_for
from support import ROOT, Project, write_people

QUICK = ["--seconds-between-status-checks", "1", "--latency-wait", "10"]
SLURM = [
    *("--profile", "profiles/slurm", "--slurm-no-account", "--slurm-status-command", "squeue"),
    *(
        "--slurm-init-seconds-before-status-checks",
        "1",
        "--default-resources",
        "slurm_partition=main",
    ),
]
SBATCH = "sbatch --parsable -c {threads} --mem={resources.mem_mb} --time={resources.runtime}"


@pytest.fixture(scope="module")
def slurm(tmp_path_factory):
    with private_slurm(tmp_path_factory.mktemp("slurm")) as variables:
        yield variables


def experiment(folder, environment):
    """Two metrics, one of them a plug-in, on data that nobody may write to."""
    shutil.copytree(ROOT / "examples", folder / "examples")
    for path in [write_people(folder / "faces", people=12), *(folder / "faces").rglob("*")]:
        path.chmod(0o555)
    project = Project(
        folder, metrics=["airm", {"name": "root", "embedding": "examples/plugins.py:square_root"}]
    )
    project.environment = environment
    return project


@pytest.fixture(scope="module")
def local_table(tmp_path_factory):
    project = experiment(tmp_path_factory.mktemp("local"), {})
    project.run("tables")
    return project.table()


def ask(slurm, *command):
    return subprocess.check_output(command, env=os.environ | slurm, text=True).splitlines()


def test_slurm_survives_a_cancelled_job(slurm, local_table, tmp_path):
    project = experiment(tmp_path, slurm)

    def jobs(states):
        return [line.split() for line in ask(slurm, "squeue", "-h", "-t", states, "-o", "%i %m %k")]

    with ThreadPoolExecutor() as pool:
        run = pool.submit(project.run, "tables", *SLURM, *QUICK)
        victim, memory, what = wait_for(
            lambda: run.done() or [j for j in jobs("R") if "rule_codes" in j[2]]
        )[0]
        ask(slurm, "scancel", victim)
        run.result()
    assert project.table().equals(local_table)
    (retry,) = (job for job in jobs("COMPLETED") if job[2] == what)
    assert int(retry[1].rstrip("M")) == 2 * int(memory.rstrip("M"))
    # Decoding, Gabor and GRCM as one, and four stages for each metric
    assert len(jobs("COMPLETED")) == 1 + 1 + 4 * 2


def test_the_generic_profile_through_sbatch(slurm, local_table, tmp_path):
    project, before = experiment(tmp_path, slurm), len(ask(slurm, "squeue", "-h", "-t", "all"))
    commands = ["--cluster-generic-submit-cmd", SBATCH, "--cluster-generic-cancel-cmd", "scancel"]
    project.run("tables", "--profile", "profiles/generic", *commands, *QUICK)
    assert project.table().equals(local_table)
    assert len(ask(slurm, "squeue", "-h", "-t", "all")) == before + 10
