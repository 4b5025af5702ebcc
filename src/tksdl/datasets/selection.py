"""Which of a data set's images are asked for."""

from fnmatch import fnmatch
from itertools import compress
from pathlib import PurePosixPath

import numpy as np

from tksdl.datasets import ar, feret
from tksdl.datasets.columns import TEST, VALIDATION
from tksdl.datasets.entries import Entry, LeftOut
from tksdl.datasets.lists import listed, paired, read_lines
from tksdl.settings.datasets import Dataset

_SUBSETS = {"ar": (ar.subset, 100 * 14), "feret": (feret.subset, 292 * 11)}


def exclusion(name: str, dataset: Dataset) -> str | None:
    """A pattern may match the whole name, a folder above it, or the path as errors print it."""
    if not dataset.exclude:
        return None
    forms = [
        name,
        (dataset.location / name).as_posix(),
        *map(str, PurePosixPath(name).parents[:-1]),
    ]
    patterns = [pattern.rstrip("/") for pattern in dataset.exclude]
    matches = any(
        form == pattern or fnmatch(form, pattern) for pattern in patterns for form in forms
    )
    return "listed under `exclude`" if matches else None


def listed_only(entries: list[Entry], dataset: Dataset, left_out: LeftOut) -> list[Entry]:
    if not dataset.only:
        return entries
    wanted = set(compress(entries, listed(dataset.only, [entry.name for entry in entries])))
    return left_out.sift(entries, lambda e: None if e in wanted else "not listed under `only`")


def without_validation(entries: list[Entry], left_out: LeftOut) -> list[Entry]:
    """Validation images are tested only where there are no test images."""
    held = {entry for entry in entries if entry.columns.get("split") == VALIDATION}
    if any(entry.columns.get("split") == TEST for entry in entries):
        reason = "for validation, so neither trained on nor tested"
        return left_out.sift(entries, lambda entry: reason if entry in held else None)
    return [entry.with_columns({"split": TEST}) if entry in held else entry for entry in entries]


def chosen(entries: list[Entry], dataset: Dataset, left_out: LeftOut) -> list[Entry]:
    """Those that the pairs need, or else that `subset` and `sample` choose."""
    if dataset.pairs:
        pairs = paired(dataset.pairs, [e.name for e in entries], [e.label for e in entries])
        needed = {entries[place] for place in pairs[:, 1:].ravel()}
        return left_out.sift(entries, lambda entry: None if entry in needed else "in no pair")
    if dataset.subset and not dataset.only:
        entries = _SUBSETS[dataset.subset][0](entries, left_out)
    if not dataset.sample:
        return entries
    shuffled = [entries[i] for i in np.random.default_rng(0).permutation(len(entries))]
    sample = set(sorted(shuffled, key=lambda e: not e.columns.get("age"))[: dataset.sample])
    return left_out.sift(entries, lambda entry: None if entry in sample else "not in the sample")


def most_images(dataset: Dataset) -> int | None:
    """How many images can be chosen at most, if the settings limit that."""
    subset = dataset.subset and _SUBSETS[dataset.subset][1]
    limits = [len(read_lines(dataset.only)) if dataset.only else subset, dataset.sample]
    return min(filter(None, limits), default=None)
