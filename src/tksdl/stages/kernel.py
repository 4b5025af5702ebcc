"""Tiles → fused distances, each split's γ and view weights, and the first split's kernel matrix."""

from pathlib import Path
from typing import Any

import numpy as np

from tksdl import store
from tksdl.arrays import Floats, Indices, even_slices
from tksdl.geometry.fusion import fuse
from tksdl.geometry.kernels import choose_bandwidth, gaussian_kernel
from tksdl.geometry.views import view_weights, weighted
from tksdl.stages.stored import identities, n_variants, read_splits, read_tiles, training_rows

_BAND_ROWS = 512  # The whole matrix may not fit in memory.


def write_kernel(tiles: list[Path], splits: Path, kernel: Path, settings: dict[str, Any]) -> None:
    own, variants = settings["kernel"], n_variants(settings)
    drawn = read_splits(splits, variants=variants)
    identity = {key: text.repeat(variants) for key, text in identities(splits).items()}
    everything, trained = np.arange(len(identity["names"])), training_rows(drawn)

    def fused(rows: Indices, columns: Indices) -> Floats:
        return fuse(read_tiles(tiles, rows, columns), own["fusion"], own["n_views"])

    bands = even_slices(len(trained), _BAND_ROWS)
    among_trained = np.concatenate([fused(trained[band], trained) for band in bands])
    weights, bandwidths = [], []
    for split in drawn:
        place = trained.searchsorted(split.train)
        by_view = among_trained[np.ix_(place, place)]
        weights.append(view_weights(by_view, identity["labels"][split.train], own["weight_power"]))
        training = weighted(by_view, weights[-1])
        bandwidths.append(choose_bandwidth(training, own["bandwidth"], own["bandwidth_scale"]))

    shape = (len(everything), len(everything))
    with store.create(kernel, "kernel", settings, bandwidth=bandwidths[0]) as file:
        store.write(
            file, train_size=[s.train_size for s in drawn], repeat=[s.repeat for s in drawn]
        )
        store.write(file, **identity, bandwidths=bandwidths, weights=weights)
        distances = store.reserve(file, "distances", (*shape, own["n_views"]), np.float64)
        matrix = store.reserve(file, "kernel", shape, np.float32)
        for band in even_slices(len(everything), _BAND_ROWS):
            distances[band] = values = fused(everything[band], everything)
            matrix[band] = gaussian_kernel(weighted(values, weights[0]), bandwidths[0])
