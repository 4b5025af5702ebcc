"""Draw the splits that every method shares."""

from collections import Counter
from pathlib import Path
from typing import Any

from tksdl import store
from tksdl.arrays import Array
from tksdl.errors import InputError
from tksdl.evaluation.splits import Split, fixed_split, random_split, usable_sizes
from tksdl.limits import check_training_size
from tksdl.stages.stored import identities, split_columns


def write_splits(pixels: Path, splits: Path, settings: dict[str, Any]) -> None:
    identity = identities(pixels)
    labels = identity["labels"]
    if store.read_attribute(pixels, "fixed_split"):
        drawn = [fixed_split(labels, store.read(pixels, "in_training"))]
    else:
        drawn = _random_splits(labels, settings["images"]["dataset"]["path"], **settings["splits"])
    check_training_size(max(len(split.train) for split in drawn))
    with store.create(splits, "splits", settings) as file:
        store.write(file, **identity, **split_columns(drawn, len(labels)))


def _random_splits(
    labels: Array, path: str, train_sizes: list[int], splits: int, seed: int
) -> list[Split]:
    sizes = usable_sizes(Counter(labels).values(), train_sizes)
    if not sizes:
        raise InputError(
            f"{path} leaves nothing to test: a training size of {train_sizes[0]} needs two people "
            "with more images than that. Add images, or lower `train_sizes`."
        )
    return [random_split(labels, size, repeat, seed) for repeat in range(splits) for size in sizes]
