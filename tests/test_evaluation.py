from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import top_k_accuracy_score

from tksdl.evaluation.intervals import crr_interval
from tksdl.evaluation.scores import UNTESTED, Outcome, true_ranks
from tksdl.evaluation.splits import draw_seeds, random_split, usable_sizes


@given(counts=st.lists(st.integers(1, 8), min_size=2, max_size=9), size=st.integers(1, 5))
def test_a_split_divides_each_person_who_has_enough_images(counts, size):
    labels = np.random.default_rng(0).permutation(np.repeat(np.arange(len(counts)), counts))
    split = random_split(labels, size, repeat=3, seed=1)
    enough = {person: count for person, count in enumerate(counts) if count > size}
    assert Counter(labels[split.train]) == dict.fromkeys(enough, size)
    assert Counter(labels[split.test]) == {person: count - size for person, count in enough.items()}
    assert not set(split.train) & set(split.test)
    assert usable_sizes(counts, [size]) == ([size] if len(enough) > 1 else [])


def test_splits_follow_the_seed_and_favour_no_image():
    labels = np.repeat(np.arange(40), 10)
    drawn = [random_split(labels, 2, repeat, seed) for repeat in range(50) for seed in (0, 1)]
    assert len({tuple(split.train) for split in drawn}) == 100
    assert len({seed for split in drawn[::2] for seed in draw_seeds(split, 5, 0)}) == 250
    np.testing.assert_array_equal(random_split(labels, 2, 0, 0).train, drawn[0].train)
    shots = np.bincount(np.concatenate([split.train % 10 for split in drawn]))
    np.testing.assert_allclose(shots, 800, rtol=0.12)


def test_training_takes_every_variant_and_testing_the_originals():
    split = random_split(np.array([0, 0, 1, 1]), 1, 0, 0)._replace(
        train=np.array([1, 2]), test=np.array([0, 3])
    )
    assert [rows.tolist() for rows in split.rows(2)[2:]] == [[2, 3, 4, 5], [0, 6]]


def test_cumulative_match_equals_top_k_accuracy():
    scores, truth = np.random.default_rng(0).random((60, 6)), np.arange(60) % 6
    outcome = Outcome(
        truth, scores.argmax(axis=1)[None, None], true_ranks(scores, truth)[None, None]
    )
    expected = [100 * top_k_accuracy_score(truth, scores, k=k) for k in range(1, 6)]
    np.testing.assert_allclose(outcome.cumulative_match(5), expected)


def test_rates_and_confusions_of_a_small_case():
    no = UNTESTED
    predicted = np.array([[[no, 0, no, 1], [no, 1, no, 1]], [[1, no, 1, no], [1, no, 1, no]]])
    outcome = Outcome(np.array([0, 0, 1, 1]), predicted, predicted)
    assert outcome.crr_by_split().tolist() == [75, 50]
    assert np.array(outcome.by_person()).tolist() == [[0.5, 2], [2, 2]]
    assert np.array(outcome.confusions()).tolist() == [[0, 1], [1, 1], [100, 50]]


def test_intervals_agree_with_the_normal_approximation_and_are_paired():
    right, tests = np.random.default_rng(0).binomial(20, 0.7, 400).astype(float), np.full(400, 20.0)
    value, low, high = crr_interval(np.array([right, (right + 1) - right]), tests, seed=0)
    half_width = 1.96 * np.std(5 * right) / np.sqrt(400)
    assert [low[0], high[0]] == pytest.approx(
        [value[0] - half_width, value[0] + half_width], abs=0.06
    )
    assert [value[0], low[1], high[1]] == pytest.approx([5 * right.mean(), 5, 5])
