import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import PCA
from sklearn.linear_model import Lasso
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize

from tksdl import (
    CRC,
    KCRC,
    KSRC,
    LBP,
    SRC,
    TKCRC,
    Eigenfaces,
    Fisherfaces,
    Nearest,
    pairwise_distances,
)
from tksdl.evaluation.splits import random_split
from tksdl.learning.lasso import lasso

TRAIN = np.flatnonzero(np.arange(80) % 10 < 3)
TEST = np.arange(5, 80, 10)


def sklearn_lasso(atoms, target, alpha):
    """scikit-learn divides the squared error by the number of rows."""
    solver = Lasso(
        alpha / len(atoms), fit_intercept=False, precompute=True, tol=1e-13, max_iter=10**6
    )
    return solver.fit(atoms, target).coef_


def test_lasso_equals_scikit_learns_on_faces(orl):
    pixels = normalize(orl.images.reshape(400, -1).astype(float))
    atoms, targets = pixels[::2].T, pixels[1::50]
    codes = lasso(atoms.T @ atoms, targets @ atoms, 0.01)
    expected = [sklearn_lasso(atoms, target, 0.01) for target in targets]
    np.testing.assert_allclose(codes, expected, atol=1e-6)


@given(rows=st.integers(1, 20), count=st.integers(2, 40), alpha=st.sampled_from([1e-3, 0.05, 2.0]))
def test_lasso_is_optimal_also_for_dependent_atoms(rows, count, alpha):
    vectors = normalize(np.random.default_rng([rows, count]).normal(size=(count + 5, rows)))
    atoms, targets = vectors[:count], vectors[count:]
    atoms[1] = atoms[0]
    codes = lasso(atoms @ atoms.T, targets @ atoms.T, alpha)
    gradient = (targets - codes @ atoms) @ atoms.T
    assert np.abs(gradient).max() <= alpha + 1e-7
    np.testing.assert_allclose(gradient[codes != 0], alpha * np.sign(codes[codes != 0]), atol=1e-7)


def explicit_residuals(atoms, labels, target, *, sparse, alpha, per_energy):
    """With the samples as vectors: ‖y - X_c a_c‖² for each class."""
    ridge = np.linalg.solve(atoms @ atoms.T + alpha * np.eye(len(atoms)), atoms @ target)
    code = sklearn_lasso(atoms.T, target, alpha) if sparse else ridge
    shares = [code * (labels == label) for label in np.unique(labels)]
    return [np.sum((target - a @ atoms) ** 2) / (a @ a if per_energy else 1) for a in shares]


def gaussian(distances, train):
    squares = squareform(distances[np.ix_(train, train)]) ** 2
    return np.exp(-(distances**2) / (2 * np.median(squares)))


@pytest.mark.parametrize(
    ("method", "alpha"), [(SRC, 0.01), (KSRC, 0.01), (CRC, 0.01), (KCRC, 0.001)]
)
def test_pixel_methods_equal_their_explicit_forms(orl, method, alpha):
    pixels, sparse = orl.images[:80].reshape(80, -1).astype(float), method in (SRC, KSRC)
    vectors = normalize(pixels)
    if method in (KSRC, KCRC):
        bandwidth = 2 * np.median(pdist(pixels[TRAIN], "sqeuclidean"))
        vectors = np.linalg.cholesky(rbf_kernel(pixels, gamma=1 / bandwidth))
    options = {"sparse": sparse, "alpha": alpha, "per_energy": not sparse}
    expected = [
        explicit_residuals(vectors[TRAIN], orl.labels[TRAIN], vectors[i], **options) for i in TEST
    ]
    scores = method().fit(orl.images[TRAIN], orl.labels[TRAIN]).decision_function(orl.images[TEST])
    np.testing.assert_allclose(-scores, expected, rtol=1e-5)


@pytest.mark.parametrize("strategy", [1, 2])
def test_tkcrc_equals_its_explicit_form(orl, orl_sets, strategy):
    kernels = [
        gaussian(pairwise_distances(orl_sets[:80, p], metric="lerm"), TRAIN) for p in range(5)
    ]
    options, expected = {"sparse": False, "alpha": 0.001, "per_energy": False}, 0
    for vectors in np.linalg.cholesky([np.mean(kernels, axis=0)] if strategy == 1 else kernels):
        rows = [
            explicit_residuals(vectors[TRAIN], orl.labels[TRAIN], vectors[i], **options)
            for i in TEST
        ]
        expected += np.array(rows)
    model = TKCRC("lerm", strategy=strategy).fit(orl_sets[TRAIN], orl.labels[TRAIN])
    np.testing.assert_allclose(-model.decision_function(orl_sets[TEST]), expected, rtol=1e-7)


def test_tkcrc_cross_validates_on_precomputed_distances(orl, orl_sets):
    sets, labels = orl_sets[:100], orl.labels[:100]
    distances = pairwise_distances(sets, metric="frob", fusion=None)
    np.testing.assert_array_equal(
        cross_val_predict(TKCRC("precomputed"), distances, labels, cv=2),
        cross_val_predict(TKCRC("frob"), sets, labels, cv=2),
    )


@pytest.mark.parametrize("method", [SRC, KSRC, CRC, KCRC])
def test_a_black_image_does_no_harm(orl, method):
    images = orl.images[:30].copy()
    images[0] = 0
    model = method().fit(images[::2], orl.labels[:30:2])
    assert np.isfinite(model.decision_function(images)).all()
    assert model.score(images[11::2], orl.labels[11:30:2]) == 1


def test_nearest_and_eigenfaces_are_scikit_learns_on_the_pixels(orl):
    pixels, neighbour = orl.images.reshape(400, -1).astype(float), KNeighborsClassifier(1)
    for ours, theirs in [
        (Nearest(), neighbour),
        (Eigenfaces(12), make_pipeline(PCA(12, svd_solver="full"), neighbour)),
    ]:
        answers = (
            m.fit(pixels[::5], orl.labels[::5]).predict(pixels[1::5]) for m in (ours, theirs)
        )
        np.testing.assert_array_equal(*answers)


@pytest.mark.parametrize(
    ("ours", "peer"), [(Eigenfaces, "Eigen"), (Fisherfaces, "Fisher"), (LBP, "LBPH")]
)
def test_a_classic_baseline_is_as_accurate_as_opencvs(orl, ours, peer):
    people, right = np.arange(400, dtype=np.int32) // 10, np.zeros(2)
    for size in (2, 4):
        _, _, train, test, _ = random_split(people, size, repeat=0, seed=0)
        theirs = getattr(cv2.face, f"{peer}FaceRecognizer_create")()
        theirs.train(list(orl.images[train]), people[train])
        answers = ours().fit(orl.images[train], people[train]).predict(orl.images[test])
        answers = [answers, [theirs.predict(image)[0] for image in orl.images[test]]]
        right += np.sum(answers == people[test], axis=1)
    assert right[0] >= right[1] - 1  # OpenCV keeps an eigenface of rounding noise, which tips ties.
