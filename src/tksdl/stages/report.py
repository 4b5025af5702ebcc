"""Have Snakemake write its HTML report on what this run has built."""

import subprocess
from pathlib import Path


def write_report(config: Path, page: Path, targets: list[str], python: str, snakefile: str) -> None:
    command = [python, "-m", "snakemake", *targets, "--snakefile", snakefile]
    command += ["--configfile", str(config), "--report", str(page)]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    if finished.returncode:
        raise ChildProcessError(f"Snakemake could not write the report:\n{finished.stderr}")
