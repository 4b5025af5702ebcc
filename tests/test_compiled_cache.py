import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import ROOT, execute, tksdl

PROGRAM = (
    "import numpy as np; from tksdl import pairwise_distances; from tksdl.geometry import prmhd\n"
    "assert abs(pairwise_distances([np.eye(3), 4 * np.eye(3)], metric='prmhd')[0, 1] - 1) < 1e-12\n"
    "print(prmhd._fill.stats.cache_path, sum(prmhd._fill.stats.cache_hits.values()))"
)


@pytest.mark.slow
def test_two_kinds_of_cpu_fill_the_cache_at_once_and_outside_the_package(tmp_path):
    def run(cpu):
        environment = {"NUMBA_CACHE_DIR": str(tmp_path)} | cpu
        return execute(
            [sys.executable, "-c", PROGRAM], tmp_path, environment=environment
        ).stdout.split()

    cpus = [{}, {"NUMBA_CPU_NAME": "generic"}]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(run, [*cpus, {}]))
    (host, host_hits), (generic, generic_hits) = map(run, cpus)
    assert host != generic
    assert host.startswith(str(tmp_path))
    assert (host_hits, generic_hits) == ("1", "1")


def test_help_imports_no_numeric_library():
    command = [sys.executable, "-X", "importtime", "-m", "tksdl", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "identify" in done.stdout
    assert "numpy" not in done.stderr


@pytest.mark.slow
def test_a_machine_with_no_cache_folder_compiles_anew(tmp_path):
    (tmp_path / "file").touch()
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(tmp_path / "file/home"))
    program = "from tksdl import *; print(pairwise_distances([[3]], [[7]], metric='euclidean'))"
    assert "4." in execute([sys.executable, "-c", program], tmp_path, environment=nowhere).stdout


def test_the_version_is_the_projects(tmp_path):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert tksdl(tmp_path, "--version").stdout == f"tksdl {version}\n"
