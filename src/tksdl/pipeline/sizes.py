"""How large a step's arrays are, how it is cut into jobs, and what a job asks a cluster for."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from tksdl.arrays import even_slices
from tksdl.evaluation.splits import MOST_PAIR_TRAINING
from tksdl.features.regions import grid_shapes
from tksdl.limits import MAX_TRAINING_IMAGES

_SHARD_BYTES = 256 * 2**20  # of Gabor responses, or of other descriptors
_TILE_SIDE_BYTES = 128 * 2**20  # of descriptors
_MOST_ROWS = 1024  # in a shard, or along a tile
_BATCH_PAIRS = 2**28  # rows x columns x splits; ORL is one batch
_BASE_MB = 600  # Python, the libraries, and a compiler at work
_BASE_MINUTES = 10
SLOW_RATE = 2e9  # multiply-adds a second: a tenth or less of what a modern core does here

Spans = Mapping[str, slice]  # a job's `rows`, `columns` or `repeats`


@dataclass(frozen=True)
class Sizes:
    """A stored row is an image or a variant of it. Degraded images follow the clean ones."""

    settings: dict[str, Any]  # by stage
    account: dict[str, Any]  # of the data; empty until it is decoded

    @property
    def images(self) -> int:
        levels = self.settings.get("degraded_images", {}).get("levels", [])
        return self.account["shape"][0] * (1 + len(levels))

    @property
    def sample_size(self) -> int:
        return math.prod(self.account["shape"][1:])

    @property
    def people(self) -> int:
        return len(self.account["people"])

    @property
    def variants(self) -> int:
        return n_variants(self.settings)

    @property
    def rows(self) -> int:
        return self.images * self.variants

    @property
    def columns(self) -> int:
        """The rows that may train, and so are measured against."""
        return self.account["shape"][0] * self.variants

    @property
    def training_rows(self) -> int:
        """In the largest split, at most."""
        if protocol := self.settings["splits"]["protocol"]:
            most = MOST_PAIR_TRAINING if "pairs" in protocol else MAX_TRAINING_IMAGES
            return min(self.columns, most * self.variants)
        most = max(self.settings["splits"]["train_sizes"])
        drawn = sum(min(most, count - 1) for count in self.account["people"].values())
        return (self.account["fixed_training"] or drawn) * self.variants

    @property
    def split_rows(self) -> int:
        """Those that one split trains on or tests, at most. Pairs test two folds, which may be
        twice the average.
        """
        has_pairs = "pairs" in self.settings["splits"]["protocol"]
        tested = 4 * self.images // self.repeats if has_pairs else self.rows
        return min(self.training_rows + tested, self.rows)

    @property
    def repeats(self) -> int:
        if protocol := self.settings["splits"]["protocol"]:
            groups = {name.casefold(): count for name, count in self.account["columns"].items()}
            return protocol.get("folds") or groups.get(protocol.get("leave_out", "").casefold(), 1)
        return 1 if self.account["fixed_training"] else self.settings["splits"]["splits"]

    @property
    def splits_a_repeat(self) -> int:
        return len(self.settings["splits"].get("train_sizes", [None]))

    @property
    def views(self) -> int:
        return len(self._filters["views"]) if "gabor" in self.settings else 1

    @property
    def descriptor_shape(self) -> tuple[int, ...]:
        """(parts, d, d), or (1, k) for a vector."""
        if "grcm" not in self.settings:
            shape = self.settings["descriptors"]["shape"] or self.account["shape"][1:]
            return tuple(shape) if len(shape) == 3 else (1, *shape)
        own = self.settings["grcm"]["regions"]
        regions = sum(a * b for a, b in grid_shapes(own["regions"]))
        size = self._n_filters + 2 + own["with_mean"]
        return self.views * regions, size, size

    @property
    def descriptor_bytes(self) -> int:
        """Nothing before the stage that makes them."""
        is_described = "grcm" in self.settings or "descriptors" in self.settings
        return 8 * math.prod(self.descriptor_shape) if is_described else 0

    @property
    def stored_parts(self) -> int:
        """In a tile."""
        is_fused = "adapted" in self.settings or self.settings["distances"]["fusion"]
        return self.views if is_fused else self.descriptor_shape[0]

    @property
    def row_bytes(self) -> int:
        """In a shard, at most."""
        if "gabor" not in self.settings:
            return self.descriptor_bytes
        pixels = (self._filters["resize_to"] or 0) ** 2 or self.sample_size
        return 4 * self.views * self._n_filters * -(-pixels // self._filters["stride"] ** 2)

    @property
    def _filters(self) -> dict[str, Any]:
        return self.settings["gabor"]["filters"]

    @property
    def _n_filters(self) -> int:
        return self._filters["n_scales"] * self._filters["n_orientations"]


def n_variants(settings: Mapping[str, Any]) -> int:
    """Stored rows an image. Pixels are stored without variants."""
    return 1 + any(own.get("mirror") for own in settings.values())


class Cut(NamedTuple):
    """A file's name says what it holds, as in `0-100`, with a span for each wildcard."""

    wildcards: tuple[str, ...]
    names: Callable[[Sizes], list[str]]


def _shards(sizes: Sizes) -> list[str]:
    most = min(_MOST_ROWS, _SHARD_BYTES // sizes.row_bytes)
    return _spans(sizes.images, most // sizes.variants, scale=sizes.variants)


def _tiles(sizes: Sizes) -> list[str]:
    """The lower triangle, and below it the rows that are only tested."""
    most = min(_MOST_ROWS, _TILE_SIDE_BYTES // sizes.descriptor_bytes)
    across = _spans(sizes.columns, most)
    down = across + _spans(sizes.rows - sizes.columns, most, start=sizes.columns)
    return [f"{rows}_{columns}" for i, rows in enumerate(down) for columns in across[: i + 1]]


def _batches(sizes: Sizes) -> list[str]:
    """Each takes every training size of its repeats, so that batches cost alike."""
    pairs = sizes.rows * sizes.columns * sizes.splits_a_repeat
    return _spans(sizes.repeats, _BATCH_PAIRS // pairs)


def _spans(count: int, most: int, *, scale: int = 1, start: int = 0) -> list[str]:
    return [f"{start + s.start * scale}-{start + s.stop * scale}" for s in even_slices(count, most)]


SHARDS = Cut(("rows",), _shards)
TILES = Cut(("rows", "columns"), _tiles)
BATCHES = Cut(("repeats",), _batches)


def span(name: str) -> slice:
    """`0-100` → slice(0, 100)."""
    return slice(*map(int, name.split("-")))


def length(rows: slice) -> int:
    return rows.stop - rows.start


class Needs(NamedTuple):
    """docs/performance.md compares these with measured peaks."""

    mem_mb: int
    runtime: int  # minutes

    @classmethod
    def of(cls, numbers: float, multiply_adds: float) -> Needs:
        """From the float64 numbers that a job holds at its peak, and its work."""
        minutes = _BASE_MINUTES + multiply_adds / SLOW_RATE / 60
        return cls(math.ceil(_BASE_MB + 8 * numbers / 1e6), math.ceil(minutes))


def summary_needs(sizes: Sizes, _: Spans) -> Needs:
    """Splits, scores, tables and figures: a few numbers for each image and split."""
    return Needs.of(2e7 + 5e3 * sizes.images, 1e8 * sizes.images)


def shard_needs(sizes: Sizes, spans: Spans) -> Needs:
    rows = length(spans["rows"])
    held = sizes.row_bytes + rows * (sizes.sample_size + sizes.descriptor_bytes / 4)
    return Needs.of(held, rows * (100 * sizes.row_bytes + 1e8))


def learning_needs(sizes: Sizes, spans: Spans) -> Needs:
    method, train = sizes.settings.get("predictions", {}), sizes.training_rows
    rows = sizes.split_rows
    hidden = method.get("params", {}).get("n_hidden", 0)
    if {"distances", "adapted"} & sizes.settings.keys():
        layers = sizes.stored_parts if method.get("input") == "part_distances" else sizes.views
        numbers = ((2 * layers + 3) * rows + 2 * layers * train) * train
        numbers += 2 * rows * hidden
        work = 3 * layers * train + 2 * hidden * method.get("draws", 1)
    else:
        each = sizes.descriptor_bytes // 8 or sizes.sample_size
        numbers, work = 3 * sizes.rows * each + 6 * rows * train, each + 10 * train
    splits = (length(spans["repeats"]) + 1) * sizes.splits_a_repeat
    classes = min(sizes.people, train)
    return Needs.of(numbers + 4 * rows * classes, splits * rows * train * work)
