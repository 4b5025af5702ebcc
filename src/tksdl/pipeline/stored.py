"""Read back what several stages share: names, shards, tiles, splits and predictions."""

import json
from collections.abc import Callable, Iterator
from functools import reduce
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from tksdl import store
from tksdl.arrays import Array, Floats, Indices, even_slices
from tksdl.evaluation.scores import Outcome
from tksdl.evaluation.splits import Split

BAND_ROWS = 512  # of a distance matrix, which may not fit in memory whole
DISTANCE_STEP = 2.0**-13  # Adapted distances are about 1, and are stored in 16 bits.
MOST_KERNEL_ROWS = 400  # images, in the figure of a kernel matrix
_FEW_DISTANCES = 2**23
_SPLIT_KEYS = ("train_size", "repeat", "held_out")
Result = dict[str, Any]  # a row, as `Row.describe` gives it


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def identities(path: Path, where: slice = slice(None), variants: int = 1) -> dict[str, Array]:
    """The `names` and `labels` that every stored file carries."""
    return {key: store.read(path, key, where).repeat(variants) for key in ("names", "labels")}


def read_columns(samples: Path) -> dict[str, Array]:
    names = json.loads(store.read_attribute(samples, "columns"))
    return dict(zip(names, store.read(samples, "columns"), strict=True))


def images_name(samples: Path, align: bool) -> str:
    """The dataset that a recipe describes. Only loose head crops have an aligned one."""
    with store.opened(samples) as file:
        return "aligned" if align and "aligned" in file else "images"


def originals(rows: slice, variants: int) -> slice:
    """The images behind these rows."""
    return slice(rows.start // variants, rows.stop // variants)


def read_shards(shards: list[Path], name: str, rows: slice = slice(0, 2**62)) -> Array:
    """The given rows of a dataset that is spread over shards in order."""
    found = []
    for shard in shards:
        start, stop = store.read_attribute(shard, "rows")
        if start < rows.stop and rows.start < stop:
            inside = slice(max(rows.start - start, 0), rows.stop - start)
            found.append(store.read(shard, name, inside))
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


def read_fused(read_band: Callable[[slice], Floats], rows: Indices, columns: Indices) -> Floats:
    """Distances (views, rows, columns) from the kernel stage's matrix, a band at a time."""
    distances = np.empty((read_band(slice(1)).shape[-1], len(rows), len(columns)))
    for band in even_slices(rows[-1] + 1, BAND_ROWS):
        inside = slice(*rows.searchsorted([band.start, band.stop]))
        if len(rows[inside]):
            values = read_band(band)[rows[inside] - band.start][:, columns]
            distances[:, inside] = np.moveaxis(values, -1, 0)
    return distances


def read_splits(path: Path, repeats: slice | None = None, variants: int = 1) -> list[Split]:
    """All splits, or those of a span of repeats, as stored rows."""
    columns = (store.read(path, key) for key in (*_SPLIT_KEYS, "train", "test"))
    return [
        Split(int(size), int(repeat), train.nonzero()[0], test.nonzero()[0], bool(out)).rows(
            variants
        )
        for size, repeat, out, train, test in zip(*columns, strict=True)
        if repeats is None or repeats.start <= repeat < repeats.stop
    ]


def split_keys(splits: list[Split]) -> dict[str, Any]:
    return {key: [getattr(split, key) for split in splits] for key in _SPLIT_KEYS}


def split_masks(splits: list[Split], count: int) -> dict[str, Any]:
    """Splits as they are stored: a row each, with masks over the `count` images."""
    train, test = np.zeros((2, len(splits), count), bool)
    for index, split in enumerate(splits):
        train[index, split.train] = test[index, split.test] = True
    return split_keys(splits) | {"train": train, "test": test}


def places_of(splits: list[Split], path: Path) -> list[int]:
    """Where a file that has a row for each split has these."""
    stored = list(zip(*(store.read(path, key).tolist() for key in _SPLIT_KEYS), strict=True))
    return [stored.index(key) for key in zip(*split_keys(splits).values(), strict=True)]


def split_blocks(
    read: Callable[[Indices, Indices], Floats], splits: list[Split]
) -> Iterator[tuple[Floats, Floats]]:
    """Each split's training and test distances (parts, rows, training rows).

    The splits of one repeat nearly share their training rows, so they share one reading. So do all
    the splits of a small data set.
    """
    rows, columns = _sides(splits)
    few = len(read(rows[:1], columns[:1])) * len(rows) * len(columns) <= _FEW_DISTANCES
    for _, group in groupby(splits, key=lambda split: few or split.repeat):
        rows, columns = _sides(together := list(group))
        distances = read(rows, columns)
        for split in together:
            trained = distances.take(columns.searchsorted(split.train), 2)
            train, test = (trained.take(rows.searchsorted(s), 1) for s in (split.train, split.test))
            del trained
            yield train, test
        del distances  # before the next repeat's are read


def adapted_blocks(file: Path, splits: list[Split]) -> Iterator[tuple[Floats, Floats]]:
    """As `split_blocks`, from a file that holds each split's own."""
    for place, split in zip(places_of(splits, file), splits, strict=True):
        rows = slice(len(split.train) + len(split.test))
        distances = store.read(file, f"distances/{place}", rows)[None] * DISTANCE_STEP
        yield distances[:, : len(split.train)], distances[:, len(split.train) :]


def _sides(splits: list[Split]) -> tuple[Indices, Indices]:
    columns = reduce(np.union1d, [split.train for split in splits])
    return reduce(np.union1d, [split.test for split in splits], columns), columns


def files_of(result: Result, stage: str, files: list[Path]) -> list[Path]:
    """Those of a job's input files that a result's step in that stage wrote, each once."""
    folder = Path(result["folders"].get(stage, ""))
    return [file for file in dict.fromkeys(files) if file.parent == folder]


def joined(files: list[Path], name: str) -> Array:
    """A dataset with a row for each split, over all batches."""
    return np.concatenate([store.read(file, name) for file in files])


def by_size(files: list[Path], *names: str) -> Iterator[tuple[Any, ...]]:
    """Each training size, and these datasets for its splits that hold nobody out."""
    sizes, held_out, *arrays = (joined(files, name) for name in ("train_size", "held_out", *names))
    for size in np.unique(sizes).tolist():
        yield size, *(array[(sizes == size) & ~held_out] for array in arrays)


def true_people(predictions: Path) -> Indices:
    """Each image's person, numbered as the answers are."""
    return store.read(predictions, "people").searchsorted(store.read(predictions, "labels"))


def outcomes(result: Result, predictions: list[Path]) -> Iterator[tuple[int, Outcome]]:
    """Each training size, and what came of it."""
    files = files_of(result, "predictions", predictions)
    truth = true_people(files[0])
    for size, predicted, ranks in by_size(files, "predicted", "ranks"):
        yield size, Outcome(truth, predicted, ranks)
