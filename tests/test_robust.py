"""The parts that the recipe `robust` adds, and the recipe as a whole."""

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import convolve, gaussian_filter
from scipy.spatial.distance import cdist, pdist
from support import orl_faces, random_spd
from threadpoolctl import threadpool_limits

from tksdl import GRCM, FaceRecognizer, TensorKernel, pairwise_distances
from tksdl.settings.recipes import Filters, Recipe, Regions

ROBUST = Recipe.parse("robust", "recipe")
DESCRIPTOR = GRCM(**ROBUST.section(Filters), **ROBUST.section(Regions))


def naive_magnitudes(view):
    y, x = np.mgrid[-8:9, -8:9]
    for angle in np.pi * np.arange(8) / 8:
        for k in np.pi / 2 / np.sqrt(2) ** np.arange(4):
            envelope = k**2 / 25 * np.exp(-(k**2) * (x**2 + y**2) / 50)
            wave = np.exp(1j * k * (x * np.cos(angle) + y * np.sin(angle)))
            kernel = envelope * (wave - np.average(wave, weights=envelope))
            yield abs(convolve(view, kernel, mode="nearest"))[::2, ::2]


def test_the_descriptor_equals_its_plain_form():
    face = orl_faces()[3, 3]
    image = np.asarray(Image.fromarray(face.astype("f")).resize((88, 104), Image.BILINEAR), float)
    logarithm, expected = np.log(image + 0.25), []
    overlapping = [0, 6, 13, 19, 26, 32, 39, 45, 52], [0, 11, 22, 33, 44], 2
    adjoining = [0, 7, 14, 22, 29, 37, 44, 52], [0, 14, 29, 44], 1
    views = (image, *overlapping), (logarithm - gaussian_filter(logarithm, 1), *adjoining)
    for view, rows, columns, span in views:
        roots = np.sqrt(list(naive_magnitudes(view)))
        for scale in range(4):
            roots[scale::4] /= roots[scale::4].mean()
        features = roots / roots.mean(axis=0) ** 0.75 / roots.mean() ** 0.25 - 1
        for top, bottom in zip(rows, rows[span:], strict=False):
            for left, right in zip(columns, columns[span:], strict=False):
                region = features[:, top:bottom, left:right]
                y, x = np.indices(region.shape[1:])
                z = np.concatenate([[x * 0 + 1, (x - x.mean()) / 44, (y - y.mean()) / 52], region])
                expected.append(np.einsum("iyx,jyx->ij", z, z) / x.size + 0.02 * np.eye(35))
    np.testing.assert_allclose(DESCRIPTOR.transform([face])[0], expected, atol=1e-4)


@pytest.mark.parametrize("shape", [(112, 92), (6, 6), (6, 200)])
def test_all_flat_images_get_one_finite_descriptor(shape):
    sets = DESCRIPTOR.transform([np.full(shape, level) for level in (0, 3, 255)])
    assert pairwise_distances(sets, metric="lerm").max() < 1e-3


def test_the_view_that_separates_the_classes_gets_the_weight():
    labels, sets = np.arange(24) % 4, random_spd(96, 3, 3).reshape(24, 4, 3, 3)
    sets[:, 2:] += 3 * labels[:, None, None, None] * np.eye(3)
    vectors, same = sets.reshape(24, 2, -1).swapaxes(0, 1), pdist(labels[:, None]) == 0
    squares = [pdist(view, "sqeuclidean") for view in vectors]
    expected = np.array(
        [(max((s[~same].mean() - s[same].mean()) / s.std(), 0) + 0.1) ** 4 for s in squares]
    )
    kernel = TensorKernel("frob", fusion="root_sum_square", n_views=2, bandwidth=90)
    np.testing.assert_allclose(kernel.fit(sets, labels).weights_, expected / expected.sum())
    assert kernel.weights_[1] > 0.99
    fused = sum(
        w * cdist(v, v, "sqeuclidean") for w, v in zip(kernel.weights_, vectors, strict=True)
    )
    np.testing.assert_allclose(kernel.transform(sets), np.exp(-fused / 90))
    assert kernel.fit(sets, np.arange(24)).weights_.tolist() == [0.5, 0.5]


def test_it_halves_the_papers_errors_under_side_light():
    """Each face is lit by a steep ramp from its own random direction."""
    angles = np.random.default_rng(0).uniform(0, 2 * np.pi, (20, 5, 1, 1))
    y, x = np.mgrid[-1:1:112j, -1:1:92j]
    lit = np.round(
        orl_faces()[:20, :5] / (1 + np.exp(4 * (x * np.cos(angles) + y * np.sin(angles))))
    )
    paper, robust = (
        1
        - model.fit(lit[:, 0], np.arange(20)).score(
            lit[:, 1:].reshape(80, 112, 92), np.arange(80) // 4
        )
        for model in (FaceRecognizer("paper", random_state=0), FaceRecognizer(random_state=0))
    )
    assert robust < paper / 2


def test_threads_and_other_images_change_no_answer(orl):
    def scores(images, threads):
        with threadpool_limits(threads):
            return (
                FaceRecognizer(random_state=0)
                .fit(orl.images[::10], orl.labels[::10])
                .match_scores(images)
            )

    np.testing.assert_allclose(
        scores(orl.images[1:2], 2), scores(orl.images[1::10], 1)[:1], atol=1e-7
    )
