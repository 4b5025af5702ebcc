"""Which images train and which are tested, under each protocol."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tksdl.arrays import Array, Indices

MOST_PAIR_TRAINING = 1500  # images; LFW's folds hold 7,000, and learning takes their cube


class Split(NamedTuple):
    """Where people are `held_out` of training, it serves open-set identification alone."""

    train_size: int
    repeat: int
    train: Indices
    test: Indices
    held_out: bool = False

    def rows(self, variants: int) -> Split:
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


def given_splits(labels: Array, masks: Iterable[tuple[Array, Array]]) -> list[Split]:
    """A repeat for each mask of training and of test images.

    They share one size: the commonest number of training images a person.
    """
    sides = [(np.flatnonzero(train), np.flatnonzero(test)) for train, test in masks]
    counts = np.concatenate([np.unique(labels[t], return_counts=True)[1] for t, _ in sides])
    size = int(np.bincount(counts, minlength=1).argmax())
    return [Split(size, repeat, *side) for repeat, side in enumerate(sides)]


def each_left_out(labels: Array, groups: Array) -> list[Split]:
    return given_splits(labels, ((groups != group, groups == group) for group in np.unique(groups)))


def stratified_folds(labels: Array, folds: int, seed: int) -> list[Split]:
    """Deal each person's shuffled images to the folds in turn.

    Unlike scikit-learn's splitter, this takes people who have fewer images than there are folds.
    A person's only image always trains.
    """
    places, counts = places_within(labels, np.random.default_rng(seed))
    dealt = np.empty(len(labels), int)
    dealt[np.lexsort((places, labels, counts == 1))] = np.arange(len(labels)) % folds
    tests = ((dealt == fold) & (counts > 1) for fold in range(folds))
    return given_splits(labels, ((~test, test) for test in tests))


def threshold_pairs(pairs: Indices, fold: int) -> Array:
    """Of pairs (fold, image, image), those that set a fold's threshold: the next fold's."""
    tested = pairs[pairs[:, 0] == fold, 1:]
    is_next = pairs[:, 0] == (fold + 1) % (pairs[:, 0].max() + 1)
    return is_next & ~np.isin(pairs[:, 1:], tested).any(axis=1)


def pair_splits(labels: Array, pairs: Indices, trainable: Array) -> list[Split]:
    """Each fold trains on people who are neither in its pairs nor in those for its threshold.

    Where the folds leave no two such people, it makes do with other images of them.
    """
    masks, everything = [], np.arange(len(labels))
    for fold in range(pairs[:, 0].max() + 1):
        tested = np.isin(everything, pairs[pairs[:, 0] == fold, 1:])
        scored = tested | np.isin(everything, pairs[threshold_pairs(pairs, fold), 1:])
        barred = np.isin(labels, labels[scored]), np.isin(labels, labels[tested]), scored, tested
        pools = [trainable & ~mask for mask in barred]
        pool = next((pool for pool in pools if len(set(labels[pool])) > 1), pools[-1])
        masks.append((_most_photographed(labels, pool), scored))
    return given_splits(labels, masks)


def _most_photographed(labels: Array, pool: Array) -> Array:
    """Up to five images each of those who have most. One cannot show how a face varies."""
    places, counts = places_within(labels[pool], np.random.default_rng(0))
    order = np.lexsort((labels[pool], -counts, places >= 5))[:MOST_PAIR_TRAINING]
    return np.isin(np.arange(len(labels)), np.flatnonzero(pool)[order])


def with_strangers(split: Split, labels: Array, share: float, seed: int) -> Split | None:
    """The split without a share of its people in training, if two remain and one is tested."""
    trained = np.unique(labels[split.train])
    tested = np.random.default_rng([seed, split.repeat, 1]).permutation(
        np.unique(labels[split.test])
    )
    count = min(int(np.ceil(share * len(tested))), len(tested) - 1, len(trained) - 2)
    if count < 1 or not np.isin(tested, trained).all():
        return None
    train = split.train[~np.isin(labels[split.train], tested[:count])]
    return split._replace(train=train, held_out=True)


def draw_seeds(split: Split, draws: int, seed: int) -> list[int]:
    """The `random_state` of each classifier that is trained on the split."""
    sequence = np.random.SeedSequence([seed, split.repeat], spawn_key=[split.train_size])
    return (sequence.generate_state(draws) >> 1).tolist()
