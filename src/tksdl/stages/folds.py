"""What an estimator is fitted on and asked about in each split, for each kind of input."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from time import process_time
from typing import Any, NamedTuple

import numpy as np

from tksdl import store
from tksdl.arrays import Array, Floats
from tksdl.evaluation.splits import Split
from tksdl.geometry.kernels import gaussian_kernel
from tksdl.geometry.views import weighted
from tksdl.stages.stored import group_of, read_fused, read_tiles, split_blocks


class Fold(NamedTuple):
    train: Array
    test: Array
    seconds: Floats = np.zeros(2)  # CPU time that went into each of the two


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    start = process_time()
    return function(*arguments), process_time() - start


def pixel_folds(source: list[Path], splits: list[Split]) -> Iterator[Fold]:
    images = store.read(source[0], "images")
    pixels = images.reshape(len(images), -1)
    for split in splits:
        yield Fold(pixels[split.train].astype(float), pixels[split.test].astype(float))


def part_distance_folds(source: list[Path], splits: list[Split]) -> Iterator[Fold]:
    for train, test in split_blocks(partial(read_tiles, source), splits):
        yield Fold(np.moveaxis(train, 0, -1), np.moveaxis(test, 0, -1))


def distance_folds(source: list[Path], splits: list[Split]) -> Iterator[Fold]:
    blocks = split_blocks(partial(read_fused, partial(store.read, source[0], "distances")), splits)
    for weights, sides in zip(_learned(source[0], "weights", splits), blocks, strict=True):
        train, test = (weighted(np.moveaxis(side, 0, -1), weights) for side in sides)
        yield Fold(train, test)


def kernel_folds(source: list[Path], splits: list[Split]) -> Iterator[Fold]:
    bandwidths = _learned(source[0], "bandwidths", splits)
    for bandwidth, fold in zip(bandwidths, distance_folds(source, splits), strict=True):
        train, training = timed(gaussian_kernel, fold.train, bandwidth)
        test, testing = timed(gaussian_kernel, fold.test, bandwidth)
        yield Fold(train, test, np.array([training, testing]))


def code_folds(source: list[Path], splits: list[Split]) -> Iterator[Fold]:
    for group in map(group_of, splits):
        train, test = (store.read(source[0], f"{group}/{side}") for side in ("train", "test"))
        yield Fold(train, test, store.read_attribute(source[0], "seconds", group))


def _learned(kernel: Path, name: str, splits: list[Split]) -> list[Any]:
    """What the kernel stage learned from each of these splits."""
    sizes, repeats, values = (store.read(kernel, key) for key in ("train_size", "repeat", name))
    return [values[(sizes == s.train_size) & (repeats == s.repeat)][0] for s in splits]


FOLDS = {
    "pixels": pixel_folds,
    "part_distances": part_distance_folds,
    "distances": distance_folds,
    "kernel": kernel_folds,
    "codes": code_folds,
}
