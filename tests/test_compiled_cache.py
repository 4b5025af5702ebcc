import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from support import execute

PROGRAM = (
    "import numpy as np; from tksdl import pairwise_distances; from tksdl.geometry import prmhd\n"
    "assert abs(pairwise_distances([np.eye(3), 4 * np.eye(3)], metric='prmhd')[0, 1] - 1) < 1e-12\n"
    "print(prmhd._fill.stats.cache_path, sum(prmhd._fill.stats.cache_hits.values()))"
)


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
