"""Gather what the jobs measured: CPU time, and what each dictionary was like."""

from pathlib import Path

import pandas as pd

from tksdl import store
from tksdl.reporting.csv_files import write_csv
from tksdl.stages.outcomes import files_of, joined, read_json

_NAMES = ["dataset", "recipe", "method", "metric", "train_size"]
_FACTS = ["n_atoms", "sparsity", "zero_share", "smallest_eigenvalue"]


def write_costs(
    record: Path,
    tiles: list[Path],
    kernels: list[Path],
    codes: list[Path],
    predictions: list[Path],
    timing: Path,
    dictionaries: Path,
) -> None:
    """Means over the splits of each training size; the smallest eigenvalue is the least of them."""
    times, facts = [], []
    for result in read_json(record)["results"]:
        if "distances" in result["folders"]:
            files = files_of(result, "predictions", predictions)
            sizes, seconds = joined(files, "train_size"), joined(files, "seconds")
            once = sum(
                store.read_attribute(tile, "seconds")
                for tile in files_of(result, "distances", tiles)
            )
            for size in sorted(set(sizes)):
                times.append(
                    [*result["names"].values(), size, once, *seconds[sizes == size].mean(axis=0)]
                )
        if "codes" in result["folders"]:
            bandwidths = joined(files_of(result, "kernel", kernels), "bandwidths")
            *means, least = (joined(files_of(result, "codes", codes), key) for key in _FACTS)
            for size in sorted(set(sizes)):
                summary = [column[sizes == size].mean() for column in (bandwidths, *means)]
                facts.append(
                    [*result["names"].values(), size, *summary, least[sizes == size].min()]
                )
    write_csv(pd.DataFrame(times, columns=[*_NAMES, "distances", "training", "testing"]), timing)
    write_csv(pd.DataFrame(facts, columns=[*_NAMES, "bandwidth", *_FACTS]), dictionaries)
