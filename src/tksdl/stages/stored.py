"""Read back what several stages share: names, shards, tiles and splits."""

from collections.abc import Callable, Iterator
from functools import reduce
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from tksdl import store
from tksdl.arrays import Array, Floats, Indices, even_slices
from tksdl.evaluation.splits import Split

BAND_ROWS = 512  # of a distance matrix, which may not fit in memory whole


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


def read_splits(path: Path, repeats: slice | None = None, variants: int = 1) -> list[Split]:
    """All splits, or those of a span of repeats, as stored rows."""
    columns = (store.read(path, key) for key in ("train_size", "repeat", "train", "test"))
    return [
        Split(int(size), int(repeat), np.flatnonzero(train), np.flatnonzero(test)).rows(variants)
        for size, repeat, train, test in zip(*columns, strict=True)
        if repeats is None or repeats.start <= repeat < repeats.stop
    ]


def split_columns(splits: list[Split], count: int) -> dict[str, Any]:
    """Splits as they are stored: a row each, with masks over the `count` images."""
    everything = np.arange(count)
    return {
        "train_size": [split.train_size for split in splits],
        "repeat": [split.repeat for split in splits],
        "train": [np.isin(everything, split.train) for split in splits],
        "test": [np.isin(everything, split.test) for split in splits],
    }


def read_fused(read_band: Callable[[slice], Floats], rows: Indices, columns: Indices) -> Floats:
    """Distances (views, rows, columns) from the kernel stage's matrix, a band at a time."""
    distances = np.empty((read_band(slice(1)).shape[-1], len(rows), len(columns)))
    for band in even_slices(rows[-1] + 1, BAND_ROWS):
        inside = slice(*rows.searchsorted([band.start, band.stop]))
        values = read_band(band)[rows[inside] - band.start][:, columns]
        distances[:, inside] = np.moveaxis(values, -1, 0)
    return distances


def split_blocks(
    read: Callable[[Indices, Indices], Floats], splits: list[Split]
) -> Iterator[tuple[Floats, Floats]]:
    """Each split's training and test distances (parts, rows, training rows).

    The splits of one repeat nearly share their training rows, so they share one reading.
    """
    for _, group in groupby(splits, key=lambda split: split.repeat):
        together = list(group)
        columns = reduce(np.union1d, [split.train for split in together])
        rows = reduce(np.union1d, [split.test for split in together], columns)
        distances = read(rows, columns)
        for split in together:
            trained = columns.searchsorted(split.train)
            train, test = (
                distances.take(rows.searchsorted(side), 1).take(trained, 2) for side in split[2:]
            )
            yield train, test
        del distances  # before the next repeat's are read


def group_of(split: Split) -> str:
    return f"size{split.train_size}/repeat{split.repeat}"
