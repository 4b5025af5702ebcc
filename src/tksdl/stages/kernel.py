"""Tiles → fused distances, each split's γ and view weights, and the first split's kernel matrix."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from tksdl import store
from tksdl.arrays import even_slices
from tksdl.geometry.fusion import fuse
from tksdl.geometry.kernels import choose_bandwidth, gaussian_kernel
from tksdl.geometry.views import view_weights, weighted
from tksdl.stages.stored import (
    BAND_ROWS,
    identities,
    n_variants,
    read_fused,
    read_splits,
    read_tiles,
    split_blocks,
)


def write_kernel(tiles: list[Path], splits: Path, kernel: Path, settings: dict[str, Any]) -> None:
    own, variants = settings["kernel"], n_variants(settings)
    # Nothing here is learned from a test row, so none is read.
    drawn = [
        split._replace(test=split.test[:0]) for split in read_splits(splits, variants=variants)
    ]
    identity = {key: text.repeat(variants) for key, text in identities(splits).items()}
    rows = np.arange(len(identity["names"]))
    bands, shape = even_slices(len(rows), BAND_ROWS), (len(rows), len(rows))

    with store.create(kernel, "kernel", settings) as file:
        distances = store.reserve(file, "distances", (*shape, own["n_views"]), np.float64)
        for band in bands:
            distances[band] = fuse(
                read_tiles(tiles, rows[band], rows), own["fusion"], own["n_views"]
            )

        weights, bandwidths = [], []
        blocks = split_blocks(partial(read_fused, distances.__getitem__), drawn)
        for split, (training, _) in zip(drawn, blocks, strict=True):
            by_view = np.moveaxis(training, 0, -1)
            weights.append(
                view_weights(by_view, identity["labels"][split.train], own["weight_power"])
            )
            fused = weighted(by_view, weights[-1])
            bandwidths.append(choose_bandwidth(fused, own["bandwidth"], own["bandwidth_scale"]))
        store.write(
            file, train_size=[s.train_size for s in drawn], repeat=[s.repeat for s in drawn]
        )
        store.write(file, **identity, bandwidths=bandwidths, weights=weights)

        file.attrs["bandwidth"] = bandwidths[0]
        matrix = store.reserve(file, "kernel", shape, np.float32)
        for band in bands:
            matrix[band] = gaussian_kernel(weighted(distances[band], weights[0]), bandwidths[0])
