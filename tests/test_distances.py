import sys

import mpmath
import numpy as np
import pytest
import scipy.linalg
from hypothesis import given
from hypothesis import strategies as st
from pyriemann.geometry.distance import pairwise_distance
from support import METRICS, ROOT, execute, random_spd
from threadpoolctl import threadpool_limits

from tksdl import Metric, pairwise_distances

PYRIEMANN = {"airm": "riemann", "lerm": "logeuclid", "chol": "chol", "frob": "euclid"}


def logarithm(matrix):
    values, vectors = scipy.linalg.eigh(matrix)
    return vectors @ np.diag(np.log(values)) @ vectors.T


def naive(X, Y, metric):
    cholesky, norm = np.linalg.cholesky, np.linalg.norm
    formula = {
        "airm": lambda a, b: norm(np.log(scipy.linalg.eigvalsh(a, b))),
        "lerm": lambda a, b: norm(logarithm(a) - logarithm(b)),
        "chol": lambda a, b: norm(cholesky(a) - cholesky(b)),
        "prmhd": lambda a, b: norm(cholesky(a) - cholesky(b), axis=0).mean(),
        "frob": lambda a, b: norm(a - b),
    }[metric]
    return np.array([[formula(a, b) for b in Y] for a in X])


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("size", [1, 2, 3, 4, 5, 8, 22, 42, 43, 64, 128])
@pytest.mark.parametrize("condition", [1.5, 1e4])
def test_agrees_with_the_formula_and_pyriemann(metric, size, condition):
    X, Y = random_spd(3, size, condition, seed=1), random_spd(9, size, condition, seed=2)
    found = pairwise_distances(X, Y, metric=metric)
    np.testing.assert_allclose(found, naive(X, Y, metric), rtol=1e-7)
    if metric in PYRIEMANN:
        np.testing.assert_allclose(found, pairwise_distance(X, Y, PYRIEMANN[metric]), rtol=1e-7)


def test_airm_on_structured_matrices():
    """Their Householder steps meet rows of zeros, and their spectra are lopsided."""
    spike, band = np.ones((12, 12)), scipy.linalg.toeplitz(0.9 ** np.arange(12))
    diagonals = [np.diag(np.geomspace(1, top, 12)) for top in (1, 10, 1e4, 1e-4)]
    X = np.array([*diagonals, 3 * np.eye(12), np.eye(12) + 800 * spike, band, np.linalg.inv(band)])
    found = pairwise_distances(X, metric="airm")
    np.testing.assert_allclose(found, naive(X, X, "airm"), rtol=1e-7, atol=1e-10)


def exact(a, b, metric):
    with mpmath.workdps(60):
        a, b = mpmath.matrix(a), mpmath.matrix(b)
        if metric == "airm":
            whiten = mpmath.inverse(mpmath.cholesky(a))
            values = mpmath.eigsy(whiten * b * whiten.T, eigvals_only=True)
            return float(mpmath.norm(values.apply(mpmath.log)))
        logs = [q * mpmath.diag(e.apply(mpmath.log)) * q.T for e, q in map(mpmath.eigsy, (a, b))]
        return float(mpmath.mnorm(logs[0] - logs[1], "f"))


@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize("metric", ["airm", "lerm"])
@pytest.mark.parametrize("condition", [1e5, 1e6, 1e8, 1e12])
def test_ill_conditioned_matrices_are_as_exact_as_in_pyriemann(metric, condition):
    X, Y = random_spd(3, 8, condition, seed=3), random_spd(3, 8, condition, seed=4)
    truth = np.array([[exact(a, b, metric) for b in Y] for a in X])
    ours = np.abs(pairwise_distances(X, Y, metric=metric) / truth - 1).max()
    theirs = np.abs(pairwise_distance(X, Y, PYRIEMANN[metric]) / truth - 1)
    assert ours <= max(3 * np.nan_to_num(theirs, nan=1e-3).max(), 1e-9)


@given(metric=st.sampled_from(METRICS), count=st.integers(1, 40), size=st.integers(1, 12))
def test_symmetric_with_exact_zeros(metric, count, size):
    X = random_spd(count, size)
    within, across = (pairwise_distances(X, Y, metric=metric) for Y in (None, X.copy()))
    np.testing.assert_array_equal(within, within.T)
    np.testing.assert_array_equal([within.diagonal(), across.diagonal()], 0)
    np.testing.assert_allclose(within, across, rtol=1e-8)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("step", [1e-2, 1e-5, 1e-9])
def test_nearly_equal_matrices_keep_their_distance(metric, step):
    X = random_spd(20, 10)
    X[1] = X[0] + step * X[2] / 100
    expected = naive(X[:1], X[1:2], metric)[0, 0]
    assert pairwise_distances(X, metric=metric)[0, 1] == pytest.approx(
        expected, rel=1e-13 / step + 1e-7, abs=0
    )


@pytest.mark.parametrize("metric", METRICS)
def test_blocks_and_threads_change_nothing(metric):
    X = random_spd(1100, 3)
    with threadpool_limits(1):
        serial = pairwise_distances(X, metric=metric)
    with threadpool_limits(2):
        np.testing.assert_array_equal(pairwise_distances(X, metric=metric), serial)
    rows, columns = [0, 549, 550, 1099], [1, 95, 96, 551, 1098]
    np.testing.assert_allclose(
        serial[np.ix_(rows, columns)], naive(X[rows], X[columns], metric), rtol=1e-7
    )


def test_airm_is_affine_invariant():
    X, mixing = random_spd(10, 6), np.random.default_rng(5).normal(size=(6, 6))
    np.testing.assert_allclose(
        pairwise_distances(mixing @ X @ mixing.T), pairwise_distances(X), rtol=1e-8
    )


def test_parts_are_fused_as_asked():
    sets = random_spd(12, 4).reshape(4, 3, 4, 4)
    parts = np.stack([naive(sets[:, p], sets[:, p], "chol") for p in range(3)], axis=-1)
    for fusion, expected in {
        "sum_minus_max": parts.sum(axis=-1) - parts.max(axis=-1),
        "root_sum_square": np.linalg.norm(parts, axis=-1),
        None: parts,
    }.items():
        np.testing.assert_allclose(pairwise_distances(sets, metric="chol", fusion=fusion), expected)


@pytest.mark.slow
def test_right_without_wide_vector_registers(tmp_path):
    """Compile for the oldest CPU of this architecture, and repeat some tests."""
    chosen = "separable or structured or (formula and 43)"
    command = [
        sys.executable,
        "-m",
        "pytest",
        "tests/test_distances.py",
        "tests/test_descriptors.py",
    ]
    generic = {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    assert "12 passed" in execute([*command, "-k", chosen], ROOT, environment=generic).stdout


@pytest.mark.parametrize("size", [2, 3, 8, 32, 64])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_every_covariance_of_rank_one_short_is_refused(size, dtype):
    random, pass_cholesky = np.random.default_rng(size), 0
    for _ in range(60):
        signals = random.normal(size=(size, size - 1)) @ random.normal(size=(size - 1, 500))
        singular = np.cov(signals).astype(dtype)
        pass_cholesky += scipy.linalg.lapack.dpotrf(singular)[1] == 0
        with pytest.raises(ValueError, match=r"X\[1\] is not positive definite.*shrinkage.*drop"):
            pairwise_distances(np.array([np.eye(size, dtype=dtype), singular]), metric="frob")
    assert pass_cholesky > 10


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(
    ("entry", "value", "cause"),
    [
        ((0, 1), np.nan, "finite"),
        ((1, 1), np.inf, "finite"),
        ((0, 1), 0.5, "symmetric"),
        ((2, 2), -1, "positive"),
    ],
)
def test_a_bad_matrix_is_named(metric, entry, value, cause):
    good = np.tile(np.eye(3), (4, 2, 1, 1))
    bad = good.copy()
    bad[3, 1, *entry] = value
    with pytest.raises(ValueError, match=rf"Y\[3, 1\] is not {cause}"):
        pairwise_distances(good, bad, metric=metric)


def test_rounded_input_is_accepted(orl_sets):
    inverses = np.linalg.inv(orl_sets[:20, 0])  # symmetric only to rounding
    expected = pairwise_distances(orl_sets[:20, 0])
    np.testing.assert_allclose(pairwise_distances(inverses), expected, rtol=1e-7)
    np.testing.assert_allclose(
        pairwise_distances(orl_sets[:20, 0].astype(np.float32)), expected, rtol=1e-4
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"X": np.eye(3)}, r"shape \(3, 3\)"),
        ({"X": [np.eye(2), np.eye(3)]}, "different shapes"),
        ({"X": [np.eye(2) + 0j]}, "complex"),
        ({"X": [np.eye(2)], "Y": [np.eye(3)]}, "same way"),
        ({"X": [np.eye(2)], "metric": "riemann"}, "one of: airm"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        pairwise_distances(**arguments)


def test_own_metrics_equal_their_built_in_twins():
    X = random_spd(70, 3)
    for metric, twin in [
        (Metric.from_embedding(logarithm), "lerm"),
        (Metric.from_distance(lambda x, y: naive(x, y, "prmhd")), "prmhd"),
    ]:
        np.testing.assert_allclose(
            pairwise_distances(X, metric=metric), pairwise_distances(X, metric=twin)
        )


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x, y: np.ones(len(x)), "shape"),
        (lambda x, y: -np.ones((len(x), len(y))), "negative"),
        (lambda x, y: np.tri(len(x), len(y)), "symmetric"),
    ],
)
def test_a_faulty_own_metric_is_named(function, message):
    with pytest.raises(ValueError, match=message):
        pairwise_distances(random_spd(3, 2), metric=Metric.from_distance(function))
