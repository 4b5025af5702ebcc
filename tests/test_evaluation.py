from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq
from sklearn.metrics import roc_auc_score, roc_curve, top_k_accuracy_score

from tksdl.evaluation import verification
from tksdl.evaluation.degradations import DEGRADATIONS, degraded
from tksdl.evaluation.intervals import crr_interval
from tksdl.evaluation.scores import UNTESTED, Outcome, true_ranks
from tksdl.evaluation.splits import (
    draw_seeds,
    pair_splits,
    random_split,
    stratified_folds,
    usable_sizes,
    with_strangers,
)
from tksdl.settings.protocols import Degradations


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
    assert [rows.tolist() for rows in split.rows(2)[2:4]] == [[2, 3, 4, 5], [0, 6]]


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
    assert np.array(outcome.by_person()).tolist() == [[0, 0.5, 1, 1], [1, 1, 1, 1]]  # by image
    five = Outcome(np.arange(10) // 2, *[np.array([[[0, 0, 1, 0, 2, no, 0, 0, 4, 4]]])] * 2)
    assert np.array(five.by_person()).tolist() == [[2, 1, 1, 0, 2], [2, 2, 1, 2, 2]]
    assert np.array(outcome.confusions()).tolist() == [[0, 1], [1, 1], [100, 50]]


def test_intervals_agree_with_the_normal_approximation_and_are_paired():
    right, tests = np.random.default_rng(0).binomial(20, 0.7, 400).astype(float), np.full(400, 20.0)
    value, low, high = crr_interval(np.array([right, (right + 1) - right]), tests, seed=0)
    half_width = 1.96 * np.std(5 * right) / np.sqrt(400)
    assert [low[0], high[0]] == pytest.approx(
        [value[0] - half_width, value[0] + half_width], abs=0.06
    )
    assert [value[0], low[1], high[1]] == pytest.approx([5 * right.mean(), 5, 5])


@given(st.lists(st.integers(0, 20), min_size=2, max_size=6), st.integers(0, 9))
def test_an_interval_contains_its_estimate(right, seed):
    value, low, high = crr_interval(np.array([right], float), np.full(len(right), 20.0), seed)
    assert low <= value <= high


@given(counts=st.lists(st.integers(1, 8), min_size=2, max_size=9), folds=st.integers(2, 5))
def test_folds_test_each_image_once_and_share_out_each_person(counts, folds):
    labels = np.random.default_rng(0).permutation(np.repeat(np.arange(len(counts)), counts))
    splits = stratified_folds(labels, folds, seed=0)
    tested = np.sort(np.concatenate([split.test for split in splits]))
    np.testing.assert_array_equal(tested, np.flatnonzero(np.array(counts)[labels] > 1))
    for split in splits:
        assert sorted([*split.train, *split.test]) == list(range(len(labels)))
        assert set(labels[split.train]) == set(labels)
    shares = [np.bincount(labels[split.test], minlength=len(counts)) for split in splits]
    assert np.ptp(shares, axis=0).max() <= 1


@pytest.mark.parametrize(("people", "strangers"), [(2, 0), (3, 1), (8, 2), (40, 10)])
def test_strangers_are_held_out_of_training_while_two_people_remain(people, strangers):
    labels = np.repeat(np.arange(people), 3)
    split = random_split(labels, 1, 0, 0)
    twin = with_strangers(split, labels, 0.25, seed=0)
    assert len(set(labels) - set(labels[(twin or split).train])) == strangers
    assert with_strangers(split, labels, 0, seed=0) is None


def test_a_fold_of_pairs_trains_on_other_people_and_on_no_more_than_the_limit():
    labels = np.repeat(np.arange(1600), 4)
    firsts = np.arange(0, len(labels), 2)
    pairs = np.column_stack([labels[firsts] // 400, firsts, firsts + 1])
    for fold, split in enumerate(pair_splits(labels, pairs, np.arange(len(labels)) % 4 > 0)):
        assert len(split.train) == 1500
        assert (split.train % 4 > 0).all()
        assert set(labels[split.train] // 400).isdisjoint([fold, (fold + 1) % 4])


@given(*[st.lists(st.integers(0, 12), min_size=1, max_size=150)] * 2)
def test_the_roc_is_scikit_learns_also_with_ties(genuine, impostor):
    truth, scores = [1] * len(genuine) + [0] * len(impostor), [*genuine, *impostor]
    false, true, thresholds = roc_curve(truth, scores, drop_intermediate=False)
    found = verification.roc(np.array(genuine, float), np.array(impostor, float))
    along = np.arange(len(false))
    crossing = brentq(lambda at: np.interp(at, along, false + true) - 1, 0, along[-1])
    assert found.auc == pytest.approx(100 * roc_auc_score(truth, scores))
    assert found.eer == pytest.approx(100 * np.interp(crossing, along, false), abs=1e-6)
    rates = [true[100 * false <= far + 1e-9].max() for far in verification.FALSE_ACCEPTS]
    np.testing.assert_allclose(found.tar, 100 * np.array(rates), atol=1e-9)

    threshold = verification.best_threshold(np.array(scores, float), np.array(truth, bool))
    best = max(np.mean((scores >= each) == truth) for each in thresholds)
    assert np.mean((np.array(scores) > threshold) == truth) == best


def test_an_open_set_answer_must_be_both_accepted_and_right():
    best = np.array([0.9, 0.8, 0.5, 0.3, 0.6, 0.4])
    known, right = np.arange(6) < 4, np.array([1, 0, 1, 1, 0, 0], bool)
    rates = dict(
        zip(verification.FALSE_ALARMS, verification.open_set_rates(best, known, right), strict=True)
    )
    assert [rates[far] for far in (0, 20, 50, 100)] == [25, 25, 50, 75]


def test_each_degradation_has_its_stated_level():
    assert list(DEGRADATIONS) == list(Degradations.model_fields)
    grey, dot = np.full((2, 1, 60, 50), [[[[100]]], [[[0]]]], np.float32)
    dot[0, 30, 25] = 255
    rows = np.arange(60) - 30
    assert degraded(dot, "blur", 3, 0)[0].sum(axis=1) @ rows**2 / 255 == pytest.approx(9, rel=0.01)
    assert degraded(grey, "noise", 15, 0).std() == pytest.approx(15, rel=0.05)
    for name in ("occlusion", "mask"):
        shares = [np.mean(degraded(grey, name, share, 0) != 100) for share in (0.1, 0.3, 0.95)]
        assert shares == pytest.approx([0.1, 0.3, 0.95], abs=0.01)
    moved = np.argwhere(degraded(dot, "shift", 4, 0)[0] == 255)[0]
    assert np.hypot(*moved - [30, 25]) == pytest.approx(4, abs=0.71)
    for period, survives in ((4, False), (30, True)):
        stripes = grey + 50 * np.sin(2 * np.pi * rows / period)[:, None].astype(np.float32)
        assert (degraded(stripes, "resolution", 4, 0).std() > 20) == survives
