"""Tiles → fused distances, each split's `TensorKernel`, and the first split's kernel matrix."""

from functools import partial
from pathlib import Path

import numpy as np

from tksdl import store
from tksdl.arrays import even_slices
from tksdl.pipeline.plan import Row
from tksdl.pipeline.sizes import Needs, Sizes, Spans, n_variants
from tksdl.pipeline.stage import Settings, Stage
from tksdl.pipeline.stages.distances import n_views
from tksdl.pipeline.stored import (
    BAND_ROWS,
    identities,
    read_fused,
    read_splits,
    read_tiles,
    split_blocks,
    split_keys,
)


def write_kernel(tiles: list[Path], splits: Path, kernel: Path, settings: Settings) -> None:
    from tksdl.geometry.fusion import fuse
    from tksdl.geometry.tensor_kernel import TensorKernel

    own, variants = settings["kernel"], n_variants(settings)
    # Nothing here is learned from a test row, so none is read.
    drawn = [s._replace(test=s.test[:0]) for s in read_splits(splits, variants=variants)]
    identity = identities(splits, variants=variants)
    rows = np.arange(len(identity["names"]))
    columns = rows[: max(store.read_attribute(tile, "columns")[1] for tile in tiles)]
    bands, shape = even_slices(len(rows), BAND_ROWS), (len(rows), len(columns))

    with store.create(kernel, "kernel", settings) as file:
        distances = store.reserve(file, "distances", (*shape, own["n_views"]), np.float64)
        for band in bands:
            parts = read_tiles(tiles, rows[band], columns)
            distances[band] = fuse(parts, own["fusion"], own["n_views"])

        blocks = split_blocks(partial(read_fused, distances.__getitem__), drawn)
        fitted = [
            TensorKernel("precomputed", **own).fit(
                np.moveaxis(training, 0, -1), identity["labels"][split.train]
            )
            for split, (training, _) in zip(drawn, blocks, strict=True)
        ]
        store.write(file, **identity, **split_keys(drawn))
        store.write(file, bandwidths=[each.bandwidth_ for each in fitted])
        store.write(file, weights=[each.weights_ for each in fitted])

        file.attrs["bandwidth"] = fitted[0].bandwidth_
        matrix = store.reserve(file, "kernel", shape, np.float32)
        for band in bands:
            matrix[band] = fitted[0].transform(distances[band])


def _settings(row: Row) -> Settings:
    assert row.metric
    return row.recipe.kernel(row.metric.name) | {"n_views": n_views(row)}


def _needs(sizes: Sizes, _: Spans) -> Needs:
    band = 2000 * sizes.columns * sizes.stored_parts
    work = 100 * sizes.repeats * sizes.splits_a_repeat * sizes.rows * sizes.columns
    return Needs.of(band + (2 * sizes.views + 4) * sizes.training_rows**2, work)


KERNEL = Stage("kernel", write_kernel, _settings, parents=("distances", "splits"), needs=_needs)
