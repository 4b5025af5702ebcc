"""Draw the splits that every method shares."""

from collections import Counter
from pathlib import Path
from typing import Any

from tksdl import store
from tksdl.errors import InputError
from tksdl.evaluation.splits import random_split, usable_sizes
from tksdl.stages.stored import identities, split_columns


def write_splits(pixels: Path, splits: Path, settings: dict[str, Any]) -> None:
    protocol, identity = settings["splits"], identities(pixels)
    labels = identity["labels"]
    sizes = usable_sizes(Counter(labels).values(), protocol["train_sizes"])
    if not sizes:
        raise InputError(
            f"{settings['images']['dataset']['path']} leaves nothing to test: a training size of "
            f"{protocol['train_sizes'][0]} needs two people with more images than that. "
            "Add images, or lower `train_sizes`."
        )
    drawn = [
        random_split(labels, size, repeat, protocol["seed"])
        for repeat in range(protocol["splits"])
        for size in sizes
    ]
    with store.create(splits, "splits", settings) as file:
        store.write(file, **identity, **split_columns(drawn, len(labels)))
