"""Splits and predictions as CSV, for other software."""

from pathlib import Path

import numpy as np
import pandas as pd

from tksdl import store
from tksdl.evaluation.scores import UNTESTED
from tksdl.reporting.csv_files import write_csv
from tksdl.stages.outcomes import files_of, read_json
from tksdl.stages.stored import identities


def write_export(record: Path, predictions: list[Path], splits: Path, answers: Path) -> None:
    exported = set()
    for result in read_json(record)["results"]:
        dataset = result["names"]["dataset"]
        for file in files_of(result, "predictions", predictions):
            write_csv(_answers(file, result["names"]), answers, append=True)
            if dataset not in exported:
                write_csv(_roles(file, dataset), splits, append=True)
        exported.add(dataset)


def _where(file: Path, split: np.ndarray, image: np.ndarray) -> dict[str, object]:
    identity = identities(file)
    return {
        "train_size": store.read(file, "train_size")[split],
        "split": store.read(file, "repeat")[split],
        "image": pd.Categorical(identity["names"]).take(image),
        "label": pd.Categorical(identity["labels"]).take(image),
    }


def _roles(file: Path, dataset: str) -> pd.DataFrame:
    train = store.read(file, "train")
    split, image = np.nonzero(train | store.read(file, "test"))
    role = np.where(train[split, image], "train", "test")
    return pd.DataFrame({"dataset": dataset, **_where(file, split, image), "role": role})


def _answers(file: Path, names: dict[str, str]) -> pd.DataFrame:
    predicted = store.read(file, "predicted")
    tested = split, draw, image = np.nonzero(predicted != UNTESTED)
    ranks = pd.Series(store.read(file, "ranks")[tested], dtype="Int32")
    answer = {
        "draw": draw,
        "random_state": store.read(file, "random_state")[split, draw],
        "predicted": pd.Categorical(store.read(file, "people")).take(predicted[tested]),
        "rank": ranks.where(ranks != UNTESTED),
    }
    return pd.DataFrame({**names, **_where(file, split, image), **answer})
