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
from tksdl.pipeline.stored import (
    adapted_blocks,
    places_of,
    read_fused,
    read_shards,
    read_tiles,
    split_blocks,
)


class Fold(NamedTuple):
    train: Array
    test: Array
    seconds: Floats = np.zeros(2)  # CPU time that went into each of the two
    embedded: Floats | None = None  # all samples, where the two are a classifier's comparisons


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    start = process_time()
    return function(*arguments), process_time() - start


def pixel_folds(source: list[Path], splits: list[Split], estimator: Any) -> Iterator[Fold]:
    samples = _samples(source)
    return _sample_folds(samples.reshape(len(samples), -1), splits, estimator)


def sample_folds(source: list[Path], splits: list[Split], estimator: Any) -> Iterator[Fold]:
    return _sample_folds(_samples(source), splits, estimator)


def _samples(source: list[Path]) -> Array:
    """The data's own, or a recipe's descriptors. A set of one matrix is that matrix."""
    if store.read_attribute(source[0], "kind").endswith("images"):
        level = store.read_attribute(source[0], "level")
        samples = store.read(source[0], level)
    else:
        samples = read_shards(source, "sets")
    return samples[:, 0] if samples.ndim == 4 and samples.shape[1] == 1 else samples


def _sample_folds(samples: Array, splits: list[Split], estimator: Any) -> Iterator[Fold]:
    if not hasattr(estimator, "fit_compared"):
        for split in splits:
            yield Fold(samples[split.train].astype(float), samples[split.test].astype(float))
        return
    embedded = estimator.embed(samples)
    blocks = split_blocks(lambda i, j: estimator.compare(embedded[i], embedded[j])[None], splits)
    yield from (Fold(train[0], test[0], embedded=embedded) for train, test in blocks)


def part_distance_folds(source: list[Path], splits: list[Split], _: Any = None) -> Iterator[Fold]:
    for train, test in _blocks(source, splits):
        yield Fold(np.moveaxis(train, 0, -1), np.moveaxis(test, 0, -1))


def _blocks(files: list[Path], splits: list[Split]) -> Iterator[tuple[Floats, Floats]]:
    """Each split's distances, from the files of any stage that holds some."""
    match store.read_attribute(files[0], "kind"):
        case "adapted":
            return adapted_blocks(files[0], splits)
        case "kernel":
            band = partial(store.read, files[0], "distances")
            return split_blocks(partial(read_fused, band), splits)
    return split_blocks(partial(read_tiles, files), splits)


def distance_folds(source: list[Path], splits: list[Split], _: Any = None) -> Iterator[Fold]:
    for kernel, sides in _fitted_kernels(source[0], splits):
        yield Fold(*map(kernel.distances, sides))


def kernel_folds(source: list[Path], splits: list[Split], _: Any = None) -> Iterator[Fold]:
    for kernel, sides in _fitted_kernels(source[0], splits):
        (train, training), (test, testing) = (timed(kernel.transform, side) for side in sides)
        del sides
        yield Fold(train, test, np.array([training, testing]))


def _fitted_kernels(file: Path, splits: list[Split]) -> Iterator[tuple[Any, list[Floats]]]:
    """Each split's `TensorKernel`, as the kernel stage fitted it, and its input."""
    from tksdl.geometry.tensor_kernel import TensorKernel

    weights, bandwidths = store.read(file, "weights"), store.read(file, "bandwidths")
    for place, sides in zip(places_of(splits, file), _blocks([file], splits), strict=True):
        views = len(sides[0])  # An adaptation has weighed its own already.
        kernel = TensorKernel("precomputed", n_views=views)
        kernel.weights_, kernel.bandwidth_ = weights[place][:views], bandwidths[place]
        yield kernel, [np.moveaxis(side, 0, -1) for side in sides]


def code_folds(source: list[Path], splits: list[Split], _: Any = None) -> Iterator[Fold]:
    """By each split's `KernelSDL`, as the codes stage fitted it."""
    from tksdl.learning.dictionary import KernelSDL

    codes, kernel = source
    sparsity, seconds = store.read(codes, "sparsity"), store.read(codes, "seconds")
    for place, fold in zip(places_of(splits, codes), kernel_folds([kernel], splits), strict=True):
        dictionary = KernelSDL()
        dictionary.atoms_ = store.read(codes, f"atoms/{place}").astype(float)
        dictionary.sparsity_ = sparsity[place]
        test, testing = timed(dictionary.code, fold.test)
        yield Fold(dictionary.code(fold.train), test, fold.seconds + (seconds[place], testing))  # noqa: RUF005
