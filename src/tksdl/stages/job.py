"""Call a stage's function as a Snakemake job."""

import sys
import traceback
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from tksdl.atomic import replacing
from tksdl.errors import InputError


def run_job(stage: Callable[..., None], snakemake: Any) -> None:
    """Pass the rule's named inputs, outputs and params as keyword arguments.

    Outputs get their names only when all are whole, since a job can outlive a killed Snakemake.
    """
    log = Path(snakemake.log[0])
    inputs = {
        name: Path(files) if isinstance(files, str) else [Path(file) for file in files]
        for name, files in snakemake.input.items()
        if not name.startswith("after_")  # These only order the jobs.
    }
    try:
        with ExitStack() as stack:
            outputs = {
                name: stack.enter_context(replacing(Path(file)))
                for name, file in snakemake.output.items()
            }
            stage(**inputs, **outputs, **dict(snakemake.params.items()))
    except Exception as error:
        expected = isinstance(error, InputError | OSError)
        log.write_text(f"{error}\n" if expected else traceback.format_exc(), encoding="utf-8")
        sys.exit(1)
    log.write_text("")
