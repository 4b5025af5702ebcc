"""NumPy archives, as data sets and as ready descriptors."""

import numpy as np
import pytest
from support import orl_faces, random_spd

from tksdl import FaceRecognizer, InputError, load_dataset
from tksdl.datasets.npz import ready_descriptors
from tksdl.pipeline.plan import Plan
from tksdl.settings.config import Config

LABELS, MATRICES = [1.0, 1.0, 2.0, 2.0], random_spd(4, 3)


@pytest.fixture
def saved(tmp_path):
    def save(**arrays):
        np.savez_compressed(tmp_path / "set.npz", **arrays)
        return tmp_path / "set.npz"

    return save


def test_images_are_read_as_any_others_and_vectors_are_columns(saved):
    images = orl_faces()[:2, :2].reshape(4, 112, 92)
    faces = load_dataset(saved(Labels=LABELS, images=images / 255, day=[b"a", b"b"] * 2, rate=250))
    np.testing.assert_array_equal(faces.images, images)
    columns = {name: "".join(column) for name, column in faces.columns.items()}
    assert columns == {"day": "abab", "person": "1122"}


def test_matrices_keep_their_values_and_lose_their_repeats(saved):
    data = load_dataset(saved(labels=[*LABELS, 2], matrices=MATRICES[[0, 1, 2, 3, 2]]))
    np.testing.assert_array_equal(data.matrices, MATRICES)
    assert data.left_out == {"set.npz[4]": "the same sample as set.npz[2]"}
    with pytest.raises(InputError, match="holds matrices, but this takes images"):
        FaceRecognizer().fit(data)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"X": MATRICES, "y": LABELS}, "holds X, y. Save exactly one of"),
        ({"matrices": MATRICES, "features": MATRICES[0]}, "exactly one of"),
        ({"matrices": MATRICES}, "has no `labels`"),
        ({"matrices": MATRICES, "labels": LABELS[1:]}, "4 matrices, but `labels` of shape"),
        ({"matrices": MATRICES[:, :2], "labels": LABELS}, "Save real numbers of shape"),
        ({"features": np.full((4, 2), np.nan), "labels": LABELS}, r"features\[0\] holds NaN"),
        ({"matrices": MATRICES, "labels": [1, 1, 2, np.nan]}, r"labels\[3\] is missing"),
        ({"matrices": MATRICES, "labels": np.array(LABELS, object)}, "Python objects"),
    ],
)
def test_a_faulty_archive_is_named(saved, arrays, message):
    with pytest.raises(InputError, match=message):
        load_dataset(saved(**arrays))


@pytest.mark.parametrize(
    ("theirs", "fits"),
    [
        ({"labels": ["a", "a", "b", "b"]}, True),
        ({"labels": [7, 7, 3, 3]}, True),
        ({"labels": ["b", "b", "a", "a"]}, False),
        ({"labels": [0, 1, 0, 1]}, False),
        ({"names": ["a/1", "a/2", "b/1", "b/3"]}, False),
        ({}, False),
    ],
)
def test_ready_descriptors_must_show_that_they_fit(saved, theirs, fits):
    ours = np.array(["a/1", "a/2", "b/1", "b/2"]), np.array(["a", "a", "b", "b"])
    if fits:
        np.testing.assert_array_equal(
            ready_descriptors(saved(matrices=MATRICES, **theirs), *ours), MATRICES
        )
    else:
        with pytest.raises(InputError, match="names"):
            ready_descriptors(saved(matrices=MATRICES, **theirs), *ours)


def test_a_file_among_a_plugins_params_is_in_its_key(saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text("import tksdl\ndef build(file):\n    return tksdl.CRC()")
    method = {
        "name": "m",
        "input": "features",
        "estimator": "mine.py:build",
        "params": {"file": "weights"},
    }
    config = {"datasets": str(saved(labels=LABELS, features=MATRICES[:, 0])), "methods": [method]}

    def key(weights):
        (tmp_path / "weights").write_text(weights)
        return Plan(Config.parse(config, ""), str).results[0].step("predictions").key

    assert key("a") == key("a") != key("bb")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"methods": ["tksdl", "lbp"]}, "`lbp` takes images"),
        ({"metrics": "cosine"}, "compares features"),
    ],
)
def test_what_is_named_but_cannot_run_is_refused(saved, keys, message):
    path = str(saved(labels=LABELS, matrices=MATRICES))
    with pytest.raises(InputError, match=message):
        Plan(Config.parse({"datasets": path, **keys}, "config"), str)
