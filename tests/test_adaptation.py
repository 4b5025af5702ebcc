"""What `robust` learns from its training images and from a background."""

import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy.linalg import logm
from scipy.ndimage import gaussian_filter, uniform_filter1d
from scipy.spatial.distance import cdist
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import KernelCenterer
from support import orl_faces, random_spd, save, tksdl, write_people

from tksdl import GRCM, FaceRecognizer, Faces
from tksdl.evaluation.variants import Mirror, vectors_of
from tksdl.geometry.adaptation import Adaptation, log_vectors
from tksdl.geometry.tabled_adaptation import TabledAdaptation, product_table
from tksdl.learning.kernel_elm import KernelELM


def test_log_vectors_keep_the_log_euclidean_distance():
    sets = random_spd(6, 5).reshape(3, 2, 5, 5)
    vectors = log_vectors(sets).reshape(3, -1) / 1024
    logs = np.array([logm(matrix) for matrix in sets.reshape(6, 5, 5)]).reshape(3, -1)
    np.testing.assert_allclose(cdist(vectors, vectors), cdist(logs, logs), atol=2e-3)


def test_the_adaptation_equals_its_plain_form():
    random, people = np.random.default_rng(0), np.arange(12) % 4
    train, probes, nuisance = (random.integers(-300, 300, (n, 3, 10), np.int16) for n in (12, 5, 4))
    probes[0, 1] *= 4  # a covered part
    mean = train.mean(axis=0)
    lengths = np.sqrt(((train - mean) ** 2).sum(axis=2).mean(axis=0) * 5 / 3)[:, None]

    def prepared(vectors):
        parts = (vectors - mean) / lengths
        excess = np.maximum(np.linalg.norm(parts, axis=2, keepdims=True) / 1.08, 1)
        return (parts / excess**3).reshape(len(vectors), -1) / np.sqrt(3)

    rows = prepared(train)
    within = rows - np.array([rows[people == person].mean(axis=0) for person in people])
    ignored = np.vstack([within, (nuisance / lengths).reshape(4, -1) / np.sqrt(3)])
    inverse = np.linalg.inv(np.eye(30) + 2 * ignored.T @ ignored)

    fitted = Adaptation(damping=3, whitening=2)
    among = fitted.fit_transform(train, people, nuisance)
    np.testing.assert_allclose(among, cdist(rows, rows, "mahalanobis", VI=inverse), atol=1e-5)
    expected = cdist(prepared(probes), rows, "mahalanobis", VI=inverse)
    np.testing.assert_allclose(fitted.transform(probes), expected, atol=1e-5)


def test_looking_products_up_changes_no_distance():
    vectors, nuisance = np.random.default_rng(0).integers(-300, 300, (2, 20, 4, 10), np.int16)
    vectors[15, 1] *= 4
    train, people, ignored = np.arange(1, 13), np.arange(12) % 4, np.array([2, 5, 6])
    plain, tabled = (
        Adaptation(n_views=2),
        TabledAdaptation(product_table(vectors, nuisance), n_views=2),
    )
    expected = plain.fit_transform(vectors[train], people, nuisance[ignored])
    np.testing.assert_allclose(
        tabled.fit_transform(train, people, 20 + ignored), expected, atol=1e-5
    )
    expected = plain.transform(vectors[13:])
    np.testing.assert_allclose(tabled.transform(np.arange(13, 20)), expected, atol=1e-5)


@pytest.mark.parametrize("with_mean", [False, True])
def test_a_derived_mirror_image_equals_a_described_one(with_mean):
    descriptor = GRCM(n_scales=2, n_orientations=5, regions=["1x1", "2x4"], with_mean=with_mean)
    faces = orl_faces()[:2, 0]
    derived = Mirror.of(descriptor).beside(vectors_of(faces, descriptor))[:, 1]
    np.testing.assert_allclose(derived, vectors_of(faces[:, :, ::-1], descriptor), atol=2)


def test_the_kernel_elm_is_a_kernel_ridge_regression_with_unit_outputs():
    random, labels = np.random.default_rng(0), np.r_[np.arange(20) % 4, 0, 0]
    train, probes = random.normal(size=(22, 30)), random.normal(size=(5, 30))
    gamma = 1 / (64 * train.var(axis=0).sum())
    centring = KernelCenterer().fit(rbf_kernel(train, gamma=gamma))
    own, other = (centring.transform(rbf_kernel(x, train, gamma=gamma)) for x in (train, probes))
    ridge = KernelRidge(0.1 * own.diagonal().mean(), kernel="precomputed")
    ridge.fit(own, np.eye(4)[labels])
    expected = ridge.predict(other) / np.linalg.norm(ridge.predict(own), axis=0)
    found = KernelELM(alpha=0.1).fit(train, labels).class_scores(probes)
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_a_kernel_elms_few_neurons_cover_every_class():
    codes, labels = np.random.default_rng(0).normal(size=(12, 5)), np.arange(12) // 4
    fitted = KernelELM(3).fit(codes, labels)
    np.testing.assert_allclose(fitted.centres_ + fitted.mean_, codes[::4])


def masked(face):
    return np.where(np.arange(112)[:, None] < 64, face, 200)


def jpeg(face):
    Image.fromarray(face).save(file := io.BytesIO(), "JPEG", quality=10)
    return np.asarray(Image.open(file))


@pytest.fixture(scope="module")
def two_each():
    return FaceRecognizer().fit(orl_faces()[:, :2].reshape(80, 112, 92), np.arange(80) // 2)


@pytest.mark.parametrize(
    ("damage", "least"),
    [
        (lambda face: gaussian_filter(face, 2), 0.9),
        (lambda face: uniform_filter1d(face, 7, axis=1), 0.9),
        (jpeg, 0.9),
        (masked, 0.8),
    ],
    ids=["blur", "motion", "jpeg", "mask"],
)
def test_sharp_photos_identify_damaged_ones(two_each, damage, least):
    probes = [damage(face) for face in orl_faces()[:, 7:].reshape(120, 112, 92)]
    assert two_each.score(probes, np.arange(120) // 3) >= least


def faces_of(people, shots, prefix="s"):
    images = orl_faces()[people][:, shots].reshape(-1, 112, 92)
    labels = np.repeat([f"{prefix}{i}" for i in range(len(images) // len(shots))], len(shots))
    return Faces(images, labels, np.array([f"{name}/{i}" for i, name in enumerate(labels)]))


def test_a_background_teaches_what_to_ignore_and_leaves_no_name(tmp_path):
    def striped(faces):
        stripes = 90 * np.sin(np.arange(92) * 0.9)
        return np.clip(faces + stripes, 0, 255).astype(np.uint8)

    others, gallery = faces_of(slice(20, 40), [0, 1], "other"), faces_of(slice(20), [0])
    others.images[1::2] = striped(others.images[1::2])
    probes = faces_of(slice(20), [1, 2, 3])
    plain, taught = FaceRecognizer().fit(gallery), FaceRecognizer().fit(gallery, background=others)
    rates = [model.score(striped(probes.images), probes.labels) for model in (plain, taught)]
    assert rates[1] > rates[0] + 0.05
    taught.save(tmp_path / "model.h5")
    assert b"other" not in (tmp_path / "model.h5").read_bytes()
    loaded = FaceRecognizer.load(tmp_path / "model.h5").remove(["s0"])
    fresh = FaceRecognizer().fit(gallery.images[1:], gallery.labels[1:], background=others)
    np.testing.assert_allclose(loaded.class_scores(probes), fresh.class_scores(probes), atol=1e-4)


@pytest.mark.parametrize("change", [np.asarray, np.fliplr, lambda face: face // 2 + 20])
def test_a_picture_in_both_sets_is_refused(change):
    gallery, others = faces_of(slice(3), [0, 1]), faces_of(slice(20, 26), [0, 1, 2], "other")
    others.images[4] = change(gallery.images[3])
    with pytest.raises(ValueError, match="pictures of the data: s1/3 as other1/4"):
        FaceRecognizer().fit(gallery, background=others)


def test_a_shared_name_is_refused_only_with_the_same_face():
    gallery, others = faces_of(slice(6), [0, 1]), faces_of(slice(20, 30), [5, 6, 7])
    assert FaceRecognizer().fit(gallery, background=others).score(gallery, gallery.labels) == 1
    others.images[6:9] = orl_faces()[2, 5:8]
    with pytest.raises(ValueError, match=r"people of the data: s2\."):
        FaceRecognizer().fit(gallery, background=others)


def test_a_background_that_cannot_teach_is_refused():
    gallery, others = faces_of(slice(3), [0]), faces_of(slice(20, 24), [0, 1], "other")
    with pytest.raises(ValueError, match="nobody's face twice"):
        FaceRecognizer().fit(gallery, background=replace(others, labels=others.names))
    with pytest.raises(ValueError, match="paper cannot learn from a background"):
        FaceRecognizer("paper").fit(gallery, background=others)


def test_enroll_takes_a_background(tmp_path):
    write_people(tmp_path / "team", people=3)
    for person, shot in np.ndindex(5, 3):
        save(orl_faces()[20 + person, shot], tmp_path / f"others/o{person}/{shot}.png")
    tksdl(tmp_path, "enroll", "team", "-o", "team.h5", "--background", "others")
    assert "Background: yes" in tksdl(tmp_path, "inspect", "team.h5").stdout
