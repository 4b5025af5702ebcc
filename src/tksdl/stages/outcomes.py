"""Read the run's record and its stored predictions."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from tksdl import store
from tksdl.arrays import Array
from tksdl.evaluation.scores import Outcome


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def files_of(result: dict[str, Any], stage: str, files: list[Path]) -> list[Path]:
    """Those of a job's input files that a result's step in that stage wrote, each once."""
    name = Path(result["folders"][stage]).name
    return [file for file in dict.fromkeys(files) if file.parent.name == name]


def joined(files: list[Path], name: str) -> Array:
    """A dataset with a row for each split, over all batches."""
    return np.concatenate([store.read(file, name) for file in files])


def outcomes(result: dict[str, Any], predictions: list[Path]) -> Iterator[tuple[int, Outcome]]:
    """Each training size, and what came of it."""
    files = files_of(result, "predictions", predictions)
    truth = store.read(files[0], "people").searchsorted(store.read(files[0], "labels"))
    sizes, predicted, ranks = (joined(files, key) for key in ("train_size", "predicted", "ranks"))
    for size in np.unique(sizes).tolist():
        yield size, Outcome(truth, predicted[sizes == size], ranks[sizes == size])
