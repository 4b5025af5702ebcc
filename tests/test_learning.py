import numpy as np
import pytest
import scipy.linalg
from scipy.optimize import brentq
from scipy.spatial.distance import cdist, pdist
from sklearn.datasets import make_blobs
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import normalize
from support import random_spd

from tksdl import ELMClassifier, FaceRecognizer, KernelSDL, TensorKernel, pairwise_distances
from tksdl.learning.elm import QuickELM

POINTS, LABELS = make_blobs(30, n_features=6, centers=5, cluster_std=4, random_state=0)
KERNEL = rbf_kernel(POINTS, gamma=0.01)


def test_kernel_is_gaussian_with_twice_the_median_square():
    X = random_spd(12, 4)
    X[1] = X[0]  # A pair at distance zero must not count.
    squares = pdist(X[:9].reshape(9, -1), "sqeuclidean")
    bandwidth = 2 * np.median(squares[squares > 0])
    expected = rbf_kernel(X[9:].reshape(3, -1), X[:9].reshape(9, -1), gamma=1 / bandwidth)
    np.testing.assert_allclose(TensorKernel("frob").fit(X[:9]).transform(X[9:]), expected)
    fixed = TensorKernel("frob", bandwidth=500).fit_transform(X)
    np.testing.assert_allclose(fixed, rbf_kernel(X.reshape(12, -1), gamma=1 / 500))


def test_atoms_solve_the_generalised_eigenproblem():
    centring = np.eye(30) - 1 / 30
    label_kernel = (LABELS[:, None] == LABELS) + np.eye(30)
    phi = KERNEL @ centring @ label_kernel @ centring @ KERNEL
    expected = scipy.linalg.eigh(phi, KERNEL)[1][:, ::-1][:, :15]
    atoms = KernelSDL().fit(KERNEL, LABELS).atoms_
    np.testing.assert_allclose(atoms * np.sign(atoms[0] * expected[0]), expected, atol=1e-7)


def test_codes_shrink_by_half_the_sparsity():
    dense = KernelSDL(sparsity=0).fit_transform(KERNEL, LABELS)
    expected = np.select([dense > 0.05, dense < -0.05], [dense - 0.05, dense + 0.05], 0)
    np.testing.assert_allclose(
        KernelSDL(sparsity=0.1).fit(KERNEL, LABELS).transform(KERNEL), expected
    )
    rms = np.sqrt(np.mean((dense - dense.mean(axis=0)) ** 2))
    assert KernelSDL().fit(KERNEL, LABELS).sparsity_ / 2 == pytest.approx(0.05 * rms)


def test_the_rank_caps_the_atoms():
    assert KernelSDL(100).fit_transform(KERNEL, LABELS).shape == (30, 29)
    assert KernelSDL(100).fit_transform(POINTS @ POINTS.T, LABELS).shape == (30, 6)


def test_an_indefinite_kernel_is_solved_in_its_positive_span(orl, orl_sets):
    kernel = TensorKernel("frob").fit_transform(orl_sets[::2])
    values = scipy.linalg.eigvalsh(kernel)
    dictionary = KernelSDL(200).fit(kernel, orl.labels[::2])
    assert dictionary.smallest_eigenvalue_ == pytest.approx(values[0])
    assert values[0] < -1e-3
    rank = np.sum(values > -values[0])
    np.testing.assert_allclose(
        dictionary.atoms_.T @ kernel @ dictionary.atoms_, np.eye(rank), atol=1e-9
    )


def test_rounding_does_not_flip_an_atom(orl, orl_sets):
    distances = pairwise_distances(orl_sets[:60], metric="prmhd")
    noise = 1e-14 * np.random.default_rng(0).normal(size=distances.shape)
    kernels = [np.exp(-(d**2) / 400) for d in (distances, distances * (1 + noise + noise.T))]
    codes = [KernelSDL().fit_transform(kernel, orl.labels[:60]) for kernel in kernels]
    np.testing.assert_allclose(*codes, atol=1e-9)


@pytest.mark.parametrize("n_hidden", [10, 200])
def test_elm_is_a_ridge_regression_on_gaussian_neurons(n_hidden):
    train, labels, test = POINTS[:23], LABELS[:23], POINTS[23:]
    elm = ELMClassifier(n_hidden, random_state=0).fit(train, labels)

    def hidden(points):
        centred = points - train.mean(axis=0)
        unit = centred / np.linalg.norm(centred, axis=1, keepdims=True)
        return np.exp(-elm.widths_ * cdist(unit, elm.centres_, "sqeuclidean"))

    targets = np.eye(5)[labels] / np.sqrt(np.bincount(labels))
    ridge = Ridge(0.1 * hidden(train).var(axis=0).sum()).fit(hidden(train), targets)
    np.testing.assert_allclose(elm.decision_function(test), ridge.predict(hidden(test)), atol=1e-10)


@pytest.mark.parametrize(
    ("estimator", "X", "y", "message"),
    [
        (KernelSDL(), POINTS, LABELS, "square"),
        (KernelSDL(), np.ones((30, 30)), LABELS, "cannot tell"),
        (KernelSDL(), KERNEL, 0 * LABELS, "one class"),
        (KernelSDL(0), KERNEL, LABELS, "n_atoms is 0"),
        (KernelSDL(sparsity=-1), KERNEL, LABELS, "sparsity is -1"),
        (ELMClassifier(2.5), POINTS, LABELS, "n_hidden is 2.5"),
        (TensorKernel(bandwidth=0), random_spd(3, 2), None, "bandwidth is 0"),
    ],
)
def test_bad_input_is_named(estimator, X, y, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit(X, y)


@pytest.mark.parametrize("recipe", ["paper", {"base": "robust", "classifier": "elm"}], ids=str)
def test_the_quick_elm_is_well_within_its_close_call(orl, recipe):
    model = FaceRecognizer(recipe, random_state=0).fit(orl.images[::2], orl.labels[::2])
    describe, exact = model.pipeline_[:-1].transform, model.pipeline_[-1]
    train, test = describe(orl.images[::2]), describe(orl.images[1::2])
    quick = QuickELM(**exact.get_params()).fit(train, orl.labels[::2])
    scores = exact.fit(train, orl.labels[::2]).class_scores(test)
    assert 0 < np.abs(quick.class_scores(test) - scores).max() < 2e-5 * np.ptp(scores)


def test_the_quick_elm_settles_a_close_call_in_full_precision():
    exact = ELMClassifier(random_state=0).fit(POINTS, LABELS)

    def lead(share):
        return np.subtract(*exact.class_scores([POINTS[0] + share * step])[0, LABELS[:2]])

    step = POINTS[1] - POINTS[0]
    probes = [POINTS[0] + brentq(lead, 0, 1) * step, POINTS[2]]
    quick = QuickELM(random_state=0).fit(POINTS, LABELS)
    np.testing.assert_array_equal(quick.class_scores(probes), exact.class_scores(probes))


def test_the_neurons_are_numpys_draws():
    random = np.random.default_rng(np.random.RandomState(3).randint(2**31))
    elm = ELMClassifier(500, random_state=3).fit(POINTS, LABELS)
    np.testing.assert_allclose(elm.centres_, normalize(random.standard_normal(elm.centres_.shape)))
    np.testing.assert_array_equal(elm.widths_, random.random(500))


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_the_kernel_takes_vectors_or_their_distances(metric):
    distances = cdist(POINTS, POINTS[:20], metric)
    distances = np.sqrt(2 * distances.clip(0)) if metric == "cosine" else distances
    expected = np.exp(
        -(distances[20:] ** 2) / (2 * np.median(distances[np.triu_indices(20, 1)] ** 2))
    )
    np.testing.assert_allclose(
        TensorKernel(metric).fit(POINTS[:20]).transform(POINTS[20:]), expected
    )
    np.fill_diagonal(distances, 0)
    given = TensorKernel("precomputed").fit(distances[:20])
    np.testing.assert_allclose(given.transform(distances[20:]), expected)
