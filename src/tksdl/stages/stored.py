"""Read back what several stages share: names, shards, tiles and splits."""

from pathlib import Path
from typing import Any

import numpy as np

from tksdl import store
from tksdl.arrays import Array, Floats, Indices
from tksdl.evaluation.splits import Split


def identities(path: Path, where: slice = slice(None)) -> dict[str, Array]:
    """The `names` and `labels` that every stored file carries."""
    return {key: store.read(path, key, where) for key in ("names", "labels")}


def n_variants(settings: dict[str, Any]) -> int:
    """Stored rows an image. Pixels are stored without variants."""
    return 1 + settings.get("gabor", {}).get("mirror", False)


def read_shards(shards: list[Path], name: str, rows: slice) -> Array:
    """The given rows of a dataset that is spread over shards in order."""
    found = []
    for shard in shards:
        start, stop = store.read_attribute(shard, "rows")
        if start < rows.stop and rows.start < stop:
            found.append(
                store.read(shard, name, slice(max(rows.start - start, 0), rows.stop - start))
            )
    return np.concatenate(found)


def read_tiles(tiles: list[Path], rows: Indices, columns: Indices) -> Floats:
    """Distances (parts, rows, columns) at sorted indices. A fused tile has a part a view."""
    parts = store.read_attribute(tiles[0], "parts")
    distances = np.full((parts, len(rows), len(columns)), np.nan)
    for tile in tiles:
        down, across = (store.read_attribute(tile, side) for side in ("rows", "columns"))
        values = None
        for mirrored, (first, second) in enumerate([(down, across), (across, down)]):
            i, j = slice(*rows.searchsorted(first)), slice(*columns.searchsorted(second))
            if len(rows[i]) and len(columns[j]):
                values = store.read(tile, "distances") if values is None else values
                oriented = values.mT if mirrored else values
                distances[:, i, j] = oriented[:, rows[i] - first[0]][:, :, columns[j] - second[0]]
    return distances


def read_splits(path: Path, repeats: slice = slice(None), variants: int = 1) -> list[Split]:
    """The splits of a span of repeats, as stored rows."""
    columns = (store.read(path, key) for key in ("train_size", "repeat", "train", "test"))
    splits = [
        Split(int(size), int(repeat), np.flatnonzero(train), np.flatnonzero(test)).rows(variants)
        for size, repeat, train, test in zip(*columns, strict=True)
    ]
    wanted = range(splits[-1].repeat + 1)[repeats]
    return [split for split in splits if split.repeat in wanted]


def split_columns(splits: list[Split], count: int) -> dict[str, Any]:
    """Splits as they are stored: a row each, with masks over the `count` images."""
    everything = np.arange(count)
    return {
        "train_size": [split.train_size for split in splits],
        "repeat": [split.repeat for split in splits],
        "train": [np.isin(everything, split.train) for split in splits],
        "test": [np.isin(everything, split.test) for split in splits],
    }


def training_rows(splits: list[Split]) -> Indices:
    return np.unique(np.concatenate([split.train for split in splits]))


def group_of(split: Split) -> str:
    return f"size{split.train_size}/repeat{split.repeat}"
