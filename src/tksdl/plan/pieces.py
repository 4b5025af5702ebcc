"""How a step's work is cut into jobs. A file's name says which rows or repeats it holds."""

from typing import Any

from tksdl.arrays import even_slices
from tksdl.features.regions import grid_shapes
from tksdl.plan.steps import Step

_SHARD_BYTES = 192 * 2**20  # of Gabor responses
_TILE_SIDE_BYTES = 128 * 2**20  # of GRCM sets
_TILE_SIDE_ROWS = 1024
_BATCH_PAIRS = 2**29  # images² x splits; ORL is one batch


def span(name: str) -> slice:
    """`0-100` → slice(0, 100)."""
    start, stop = name.split("-")
    return slice(int(start), int(stop))


def pieces(step: Step, account: dict[str, Any]) -> list[str]:
    """The names of a step's files, given the account of its data set."""
    return _PIECES[step.stage](step.all_settings, account)


def overlap(shard: str, tile: str) -> bool:
    rows = span(shard)
    return any(rows.start < s.stop and s.start < rows.stop for s in map(span, tile.split("_")))


def _spans(count: int, most: int, scale: int = 1) -> list[str]:
    return [f"{s.start * scale}-{s.stop * scale}" for s in even_slices(count, most)]


def _shards(settings: dict[str, Any], account: dict[str, Any]) -> list[str]:
    count, height, width = account["shape"]
    variants = 1 + settings["gabor"]["mirror"]
    filters = settings["gabor"]["filters"]
    pixels = (filters["resize_to"] or 0) ** 2 or height * width
    image_bytes = (
        4
        * _n_filters(settings)
        * len(filters["views"])
        * variants
        * pixels
        // filters["stride"] ** 2
    )
    return _spans(count, _SHARD_BYTES // max(image_bytes, 1), variants)


def _tiles(settings: dict[str, Any], account: dict[str, Any]) -> list[str]:
    """The lower triangle of the distance matrix, as ROWS_COLUMNS."""
    parts = sum(rows * columns for rows, columns in grid_shapes(settings["grcm"]["regions"]))
    set_bytes = (
        8 * len(settings["gabor"]["filters"]["views"]) * parts * (_n_filters(settings) + 2) ** 2
    )
    count = account["shape"][0] * (1 + settings["gabor"]["mirror"])
    sides = _spans(count, min(_TILE_SIDE_ROWS, _TILE_SIDE_BYTES // set_bytes))
    return [f"{rows}_{columns}" for i, rows in enumerate(sides) for columns in sides[: i + 1]]


def _batches(settings: dict[str, Any], account: dict[str, Any]) -> list[str]:
    """Spans of repeats. Each takes every training size, so that batches cost alike."""
    pairs = account["shape"][0] ** 2 * len(settings["splits"]["train_sizes"])
    repeats = 1 if account["fixed_training"] else settings["splits"]["splits"]
    return _spans(repeats, _BATCH_PAIRS // pairs)


def _n_filters(settings: dict[str, Any]) -> int:
    return settings["gabor"]["filters"]["n_scales"] * settings["gabor"]["filters"]["n_orientations"]


_PIECES = {
    "gabor": _shards,
    "grcm": _shards,
    "distances": _tiles,
    "codes": _batches,
    "predictions": _batches,
}
