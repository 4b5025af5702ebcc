"""Call a stage's function as a Snakemake job."""

import resource
import sys
import traceback
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from time import perf_counter
from typing import Any

from tksdl.atomic import replacing
from tksdl.errors import InputError

DONE = "Done"  # starts the log of a job that succeeded; any other log holds a cause


def run_job(stage: Callable[..., None], snakemake: Any) -> None:
    """Pass the rule's named inputs, outputs and params as keyword arguments."""
    log, start = Path(snakemake.log[0]), perf_counter()
    job = f"A `{snakemake.rule}` job"
    log.write_text(f"{job} did not finish: it was stopped, or ran out of memory or time.\n")
    try:
        _run(stage, snakemake)
    except InputError as error:
        cause = str(error)
    except (OSError, MemoryError) as error:
        cause = (
            f"{job} failed: {type(error).__name__}: {error}. Check disk space, memory and rights."
        )
    except Exception:
        cause = traceback.format_exc()
    else:
        # Linux counts kilobytes, and macOS bytes.
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
            1e6 if sys.platform == "darwin" else 1e3
        )
        asked = f"{snakemake.resources.mem_mb} MB and {snakemake.resources.runtime} min"
        log.write_text(f"{DONE} in {perf_counter() - start:.1f} s and {peak:.0f} MB, of {asked}.\n")
        return
    log.write_text(f"{cause}\n", encoding="utf-8")
    sys.exit(1)


def _run(stage: Callable[..., None], snakemake: Any) -> None:
    """A job can outlive a killed Snakemake. So its outputs get their names only when all are whole,
    and only if no newer run has replaced the record that it started from.
    """
    records = [Path(file) for file in snakemake.input if file.endswith(".json")]
    started_from = [record.read_bytes() for record in records]
    inputs = {
        name: Path(files) if isinstance(files, str) else [Path(file) for file in files]
        for name, files in snakemake.input.items()
        if not name.startswith("after_")  # These only order the jobs.
    }
    with ExitStack() as stack:
        outputs = {
            name: stack.enter_context(replacing(Path(file)))
            for name, file in snakemake.output.items()
        }
        stage(**inputs, **outputs, **dict(snakemake.params.items()))
        if started_from != [record.read_bytes() for record in records]:
            raise InputError("A newer run took over this folder, so this job's result was dropped.")
