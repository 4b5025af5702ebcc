"""Seeded random splits with a fixed number of training images a person."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tksdl.arrays import Array, Indices


class Split(NamedTuple):
    train_size: int
    repeat: int
    train: Indices
    test: Indices

    def rows(self, variants: int) -> "Split":
        """From images to stored rows: training takes every variant, testing the originals."""
        train = (self.train[:, None] * variants + np.arange(variants)).ravel()
        return self._replace(train=train, test=self.test * variants)


def usable_sizes(counts: Iterable[int], train_sizes: Iterable[int]) -> list[int]:
    """The sizes at which two or more people, given their image counts, have an image to test."""
    second_most = [0, 0, *sorted(counts)][-2]
    return [size for size in train_sizes if size < second_most]


def random_split(labels: Array, train_size: int, repeat: int, seed: int) -> Split:
    """Train on `train_size` images of each person who has more, and test on the rest of theirs.

    One repeat shuffles alike for every size, so a larger training set contains the smaller ones.
    """
    places, counts = places_within(labels, np.random.default_rng([seed, repeat]))
    takes_part, trains = counts > train_size, places < train_size
    train, test = np.flatnonzero(takes_part & trains), np.flatnonzero(takes_part & ~trains)
    return Split(train_size, repeat, train, test)


def places_within(labels: Array, random: np.random.Generator) -> tuple[Indices, Indices]:
    """Each image's place in a shuffle of its person's images, and how many that person has."""
    _, people, counts = np.unique(labels, return_inverse=True, return_counts=True)
    order = np.lexsort((random.random(len(labels)), people))
    places = np.empty(len(labels), int)
    places[order] = np.arange(len(labels)) - np.repeat(counts.cumsum() - counts, counts)
    return places, counts[people]


def fixed_split(labels: Array, in_training: Array) -> Split:
    """The data's own split. Its size is the commonest number of training images a person."""
    size = np.bincount(np.unique(labels[in_training], return_counts=True)[1]).argmax()
    return Split(int(size), 0, np.flatnonzero(in_training), np.flatnonzero(~in_training))


def draw_seeds(split: Split, draws: int, seed: int) -> list[int]:
    """The `random_state` of each classifier that is trained on the split."""
    sequence = np.random.SeedSequence([seed, split.repeat], spawn_key=[split.train_size])
    return (sequence.generate_state(draws) >> 1).tolist()
