"""Descriptors → one tile of the distance matrix."""

import math
from contextlib import nullcontext
from pathlib import Path

import numpy as np

from tksdl import store
from tksdl.arrays import Floats
from tksdl.pipeline.folds import timed
from tksdl.pipeline.plan import Row
from tksdl.pipeline.sizes import TILES, Needs, Sizes, Spans, length
from tksdl.pipeline.stage import Settings, Stage
from tksdl.pipeline.stored import read_shards
from tksdl.plugins import blamed


def write_tile(
    sets: list[Path], tile: Path, rows: slice, columns: slice, settings: Settings
) -> None:
    from tksdl.geometry.distances import Gallery, pairwise_distances
    from tksdl.geometry.metrics import configured_metric

    own = settings["distances"]
    metric, fusing = configured_metric(**own["metric"]), (own["fusion"], own["n_views"])
    x = read_shards(sets, "sets", rows)
    y = None if rows == columns else read_shards(sets, "sets", columns)

    def measure() -> Floats:
        gallery = Gallery.of(x if y is None else y, metric)
        return gallery.within(*fusing) if y is None else gallery.to(x, *fusing)

    failed = f"The metric `{own['metric']['name']}` failed"
    with nullcontext() if isinstance(metric, str) else blamed(failed):
        pairwise_distances(x[:2], metric=metric)  # Compile before the clock starts.
        distances, seconds = timed(measure)

    by_part = np.moveaxis(distances, -1, 0)
    facts = {"rows": [rows.start, rows.stop], "columns": [columns.start, columns.stop]}
    with store.create(
        tile, "distances", settings, seconds=seconds, parts=len(by_part), **facts
    ) as file:
        store.write(file, distances=by_part)
        for key in ("names", "labels"):
            store.write(file, **{key: read_shards(sets, key, rows)})
            store.write(file, **{f"column_{key}": read_shards(sets, key, columns)})


def n_views(row: Row) -> int:
    return len(row.recipe.views) if row.has_grcm else 1


def _settings(row: Row) -> Settings:
    """Tiles hold each region's distance only if a method reads those. Several views have so many
    regions that such a method gets a part for each view instead.
    """
    assert row.metric
    keep_parts = any(method.input == "part_distances" for method in row.config.methods)
    fusion = None if keep_parts and n_views(row) == 1 else row.recipe.fusion
    return {"metric": row.metric.model_dump(), "fusion": fusion, "n_views": n_views(row)}


def _needs(sizes: Sizes, spans: Spans) -> Needs:
    rows, columns, shape = length(spans["rows"]), length(spans["columns"]), sizes.descriptor_shape
    numbers = 3 * (rows + columns) * math.prod(shape) + 3 * rows * columns * shape[0]
    each = math.prod(shape) * (shape[-1] if len(shape) == 3 else 1)
    is_slow = sizes.settings["distances"]["metric"]["distance"]
    return Needs.of(numbers, rows * columns * each * (5 if is_slow else 1))


DISTANCES = Stage(
    "distances",
    write_tile,
    _settings,
    parents=lambda row: {"descriptors": row.descriptors()},
    uses=lambda row: [row.metric.reference],
    label=lambda row: row.metric.name,
    cut=TILES,
    needs=_needs,
)
