"""How a step's work is cut into jobs. A file's name says which rows or repeats it holds."""

from tksdl.arrays import even_slices
from tksdl.plan.sizes import Sizes

_SHARD_BYTES = 256 * 2**20  # of Gabor responses
_TILE_SIDE_BYTES = 128 * 2**20  # of GRCM sets
_MOST_ROWS = 1024  # in a shard, or along a tile
_BATCH_PAIRS = 2**28  # rows² x splits; ORL is one batch


def span(name: str) -> slice:
    """`0-100` → slice(0, 100)."""
    start, stop = name.split("-")
    return slice(int(start), int(stop))


def length(name: str) -> int:
    return span(name).stop - span(name).start


def overlap(shard: str, tile: str) -> bool:
    rows = span(shard)
    return any(rows.start < s.stop and s.start < rows.stop for s in map(span, tile.split("_")))


def pieces(stage: str, sizes: Sizes) -> list[str]:
    """The names of a step's files."""
    if stage in ("gabor", "grcm"):
        most = min(_MOST_ROWS, _SHARD_BYTES // sizes.response_bytes)
        return _spans(sizes.images, most // sizes.variants, sizes.variants)
    if stage == "distances":  # the lower triangle, as ROWS_COLUMNS
        sides = _spans(sizes.rows, min(_MOST_ROWS, _TILE_SIDE_BYTES // sizes.set_bytes))
        return [f"{rows}_{columns}" for i, rows in enumerate(sides) for columns in sides[: i + 1]]
    # A batch takes every training size of its repeats, so that batches cost alike.
    return _spans(sizes.repeats, _BATCH_PAIRS // (sizes.rows**2 * sizes.splits_a_repeat))


def _spans(count: int, most: int, scale: int = 1) -> list[str]:
    return [f"{s.start * scale}-{s.stop * scale}" for s in even_slices(count, most)]
