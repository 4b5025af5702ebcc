import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import fftconvolve
from threadpoolctl import threadpool_limits

from tksdl import GRCM, pairwise_distances
from tksdl.features.filters import GaborBank
from tksdl.features.gabor import gabor_responses


def naive_filters(height, width, scales=5, orientations=8, sigma=2 * np.pi):
    y, x = np.mgrid[:height, :width] - (np.array([height, width])[:, None, None] - 1) / 2
    for u in range(orientations):
        for v in range(scales):
            k, angle = np.pi / 2 / np.sqrt(2) ** v, np.pi * u / orientations
            envelope = k**2 / sigma**2 * np.exp(-(k**2) * (x**2 + y**2) / (2 * sigma**2))
            wave = np.exp(1j * k * (x * np.cos(angle) + y * np.sin(angle)))
            yield envelope * (wave - np.exp(-(sigma**2) / 2))


def naive_responses(image, *bank):
    return np.array([abs(fftconvolve(image, f, mode="same")) for f in naive_filters(*bank)])


@given(
    shape=st.tuples(st.integers(2, 50), st.integers(2, 80)),
    size=st.tuples(st.integers(1, 26), st.integers(1, 26)),
    orientations=st.integers(1, 8),
    sigma=st.sampled_from([2.0, 2 * np.pi]),
)
def test_separable_filtering_equals_convolution(shape, size, orientations, sigma):
    image = np.random.default_rng(0).uniform(0, 255, shape)
    bank = GaborBank(3, orientations, np.pi / 2, np.sqrt(2), sigma, size, zero_mean=False)
    expected = naive_responses(image, *size, 3, orientations, sigma)
    np.testing.assert_allclose(gabor_responses(image, bank), expected, atol=1e-3)
    filters = list(naive_filters(*size, 3, orientations, sigma))
    np.testing.assert_allclose(bank.kernels().reshape(-1, *size), filters, atol=1e-12)


@pytest.mark.parametrize("size", [(21, 21), (25, 24), (26, 26)])
def test_sets_equal_the_covariances_of_the_five_regions(orl, size):
    image = orl.images[7, :111, :91].astype(float)
    y, x = np.indices(image.shape)
    z = np.concatenate([[x, y], naive_responses(image, *size)])
    regions = [z, z[:, :, :45], z[:, :, 45:], z[:, :55], z[:, 55:]]
    expected = [np.cov(r.reshape(42, -1), bias=True) + 1e-4 * np.eye(42) for r in regions]
    found = GRCM(kernel_size=size).fit_transform([image])[0]
    np.testing.assert_allclose(found, expected, rtol=1e-5, atol=1e-4)


def test_traces_of_the_first_orl_face(orl_sets):
    assert orl_sets.shape == (400, 5, 42, 42)
    expected = [4124.01, 3717.01, 3439.42, 2856.24, 3718.07]
    np.testing.assert_allclose(np.trace(orl_sets[0], axis1=1, axis2=2), expected, rtol=1e-4)


@pytest.mark.parametrize(
    ("metric", "expected"),
    [  # from a direct float64 evaluation: s1/1 to s1/2 whole and by Eq. 5, then s1/1 to s2/2
        ("airm", [5.92305, 27.8287, 27.8749]),
        ("lerm", [5.22475, 24.3087, 24.7773]),
        ("chol", [23.0485, 100.924, 100.395]),
        ("prmhd", [2.97872, 12.6019, 12.9375]),
        ("frob", [637.497, 2718.18, 2125.93]),
    ],
)
def test_distances_between_orl_faces(orl_sets, metric, expected):
    whole = pairwise_distances(orl_sets[:2, 0], metric=metric)[0, 1]
    fused = pairwise_distances(orl_sets[:1], orl_sets[[1, 11]], metric=metric)[0]
    np.testing.assert_allclose([whole, *fused], expected, rtol=1e-4)


@pytest.mark.parametrize("shape", [(112, 92), (2, 2), (5, 300)])
@pytest.mark.parametrize("metric", ["airm", "lerm", "prmhd"])
def test_flat_images_have_usable_descriptors(shape, metric):
    images = [np.full(shape, level) for level in (0, 3, 255)]
    distances = pairwise_distances(GRCM().fit_transform(images), metric=metric)
    assert np.isfinite(distances).all()
    assert distances[0, 2] > 0


def test_threads_do_not_change_a_descriptor(orl, orl_sets):
    with threadpool_limits(2):
        np.testing.assert_array_equal(GRCM().fit_transform(orl.images[:6]), orl_sets[:6])


@pytest.mark.parametrize(
    ("settings", "images", "message"),
    [
        ({}, np.zeros((20, 20)), "also for one"),
        ({}, np.full((2, 9, 9), np.nan), "Image 0 .* holds NaN"),
        ({}, np.zeros((2, 1, 9)), "cannot be cut"),
        ({"regions": ["left"]}, np.zeros((2, 9, 9)), "list of grids"),
        ({"kernel_size": 0}, np.zeros((2, 9, 9)), "kernel_size is 0"),
        ({"sigma": -1}, np.zeros((2, 9, 9)), "sigma is -1"),
    ],
)
def test_bad_input_is_named(settings, images, message):
    with pytest.raises(ValueError, match=message):
        GRCM(**settings).fit_transform(images)
