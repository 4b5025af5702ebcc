"""Splits, predictions and scores in plain formats, for other software."""

from pathlib import Path
from typing import Any

import numpy as np

from tksdl import store
from tksdl.arrays import Array
from tksdl.evaluation.scores import UNTESTED
from tksdl.pipeline.plan import Row, steps_of
from tksdl.pipeline.stage import Output, Settings
from tksdl.pipeline.stored import Result, files_of, identities, read_splits


def write_export(
    predictions: list[Path],
    all_scores: list[Path],
    splits: Path,
    answers: Path,
    scores: Path,
    results: list[Result],
) -> None:
    from tksdl.reporting.csv_files import write_csv

    exported = set()
    answers.touch()
    with store.create(scores, "scores", {}) as everything:
        for place, result in enumerate(results):
            names, files = result["names"], files_of(result, "predictions", predictions)
            group = everything.create_group(str(place), track_order=True)
            group.attrs.update(names)
            store.write(group, **identities(files[0]))
            for file in files:
                if names["dataset"] not in exported:
                    write_csv(_roles(file, names["dataset"]), splits, append=True)
                if matrices := [
                    f for f in files_of(result, "all_scores", all_scores) if f.name == file.name
                ]:
                    write_csv(_answers(file, names), answers, append=True)
                    _copy_scores(file, matrices[0], group)
                else:
                    _copy_pair_scores(file, group)
            exported.add(names["dataset"])


def _where(file: Path, split: Array, image: Array) -> dict[str, object]:
    import pandas as pd

    identity = identities(file)
    return {
        "train_size": store.read(file, "train_size")[split],
        "split": store.read(file, "repeat")[split],
        "image": pd.Categorical(identity["names"]).take(image),
        "label": pd.Categorical(identity["labels"]).take(image),
    }


def _roles(file: Path, dataset: str) -> Any:
    import pandas as pd

    train, is_plain = store.read(file, "train"), ~store.read(file, "held_out")[:, None]
    split, image = np.nonzero((train | store.read(file, "test")) & is_plain)
    role = np.where(train[split, image], "train", "test")
    return pd.DataFrame({"dataset": dataset, **_where(file, split, image), "role": role})


def _answers(file: Path, names: dict[str, str]) -> Any:
    import pandas as pd

    predicted, is_plain = store.read(file, "predicted"), ~store.read(file, "held_out")
    tested = split, draw, image = np.nonzero((predicted != UNTESTED) & is_plain[:, None, None])
    ranks = pd.Series(store.read(file, "ranks")[tested], dtype="Int32")
    answer = {
        "draw": draw,
        "random_state": store.read(file, "random_state")[split, draw],
        "predicted": pd.Categorical(store.read(file, "people")).take(predicted[tested]),
        "rank": ranks.where(ranks != UNTESTED),
    }
    return pd.DataFrame({**names, **_where(file, split, image), **answer})


def _copy_scores(file: Path, matrices: Path, group: Any) -> None:
    labels = store.read(file, "labels")
    for place, split in enumerate(read_splits(file)):
        own = group.create_group(
            f"size{split.train_size}-split{split.repeat}" + "-open" * split.held_out
        )
        own.attrs.update(train_size=split.train_size, split=split.repeat, held_out=split.held_out)
        store.write(own, train=split.train, test=split.test, people=np.unique(labels[split.train]))
        store.write(own, scores=store.read(matrices, f"scores/{place}"))


def _copy_pair_scores(file: Path, group: Any) -> None:
    pairs, scores, thresholds = (
        store.read(file, key) for key in ("pairs", "pair_scores", "threshold")
    )
    for split, row, threshold in zip(read_splits(file), scores, thresholds, strict=True):
        own, is_tested = group.create_group(f"fold{split.repeat}"), pairs[:, 0] == split.repeat
        own.attrs.update(train_size=split.train_size, split=split.repeat, threshold=threshold)
        store.write(own, train=split.train, pairs=pairs[is_tested, 1:], scores=row[is_tested])
        if (sets_threshold := ~is_tested & ~np.isnan(row)).any():
            store.write(own, threshold_pairs=pairs[sets_threshold, 1:])
            store.write(own, threshold_scores=row[sets_threshold])


def _settings(row: Row) -> Settings:
    results = [each.describe() for each in row.plan.results]
    for result, each in zip(results, row.plan.results, strict=True):
        result["folders"]["all_scores"] = str(each.step("all_scores").folder)
    return {"results": results}


def _parents(row: Row) -> Settings:
    named = [each.step("all_scores") for each in row.plan.results if not each.dataset.pairs]
    return {"predictions": steps_of(row.plan.results, "predictions"), "all_scores": named}


EXPORT = Output("export", write_export, _settings, _parents, private=True)
