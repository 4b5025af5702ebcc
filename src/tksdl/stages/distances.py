"""GRCM sets → one tile of the distance matrix."""

from pathlib import Path
from time import process_time
from typing import Any

import numpy as np

from tksdl import store
from tksdl.geometry.distances import Gallery, pairwise_distances
from tksdl.geometry.metrics import configured_metric
from tksdl.stages.stored import read_shards


def write_tile(
    sets: list[Path], tile: Path, rows: slice, columns: slice, settings: dict[str, Any]
) -> None:
    metric = configured_metric(**settings["distances"]["metric"])
    fusion, n_views = settings["distances"]["fusion"], len(settings["gabor"]["filters"]["views"])
    x = read_shards(sets, "sets", rows)
    y = None if rows == columns else read_shards(sets, "sets", columns)

    pairwise_distances(x[:2], metric=metric)  # Compile before the clock starts.
    start = process_time()
    gallery = Gallery.of(x if y is None else y, metric)
    distances = gallery.within(fusion, n_views) if y is None else gallery.to(x, fusion, n_views)
    seconds = process_time() - start

    by_part = np.moveaxis(distances, -1, 0)
    sides = {"rows": [rows.start, rows.stop], "columns": [columns.start, columns.stop]}
    with store.create(
        tile, "distances", settings, seconds=seconds, parts=len(by_part), **sides
    ) as file:
        store.write(file, distances=by_part)
        for key in ("names", "labels"):
            store.write(file, **{key: read_shards(sets, key, rows)})
            store.write(file, **{f"column_{key}": read_shards(sets, key, columns)})
