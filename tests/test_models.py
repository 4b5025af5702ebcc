"""Saved models, `tksdl enroll` and `tksdl identify`."""

import csv
import io
import json
import os
import pty
import re
import sys
import termios
import time

import h5py
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from support import METRICS, ROOT, gratings, orl_faces, save, tksdl, write_people

from tksdl import CRC, KLDA, ELMClassifier, FaceRecognizer, load_dataset
from tksdl.hardware.threads import for_each
from tksdl.recognition.assessment import held_out
from tksdl.recognition.model_format import RECIPE_KEYS, VERSION
from tksdl.settings.recipes import Recipe

SMALL = orl_faces()[:, :, ::3, ::3]
NAMES = ["007", "7", "=SUM(A1)", 'Zoë "Z", {x}', "NA", "bob"]


@pytest.mark.parametrize(
    "settings",
    [
        {},
        *({"recipe": "paper", "metric": metric} for metric in METRICS),
        {"recipe": {"base": "paper", "classifier": "svm"}},
    ],
    ids=str,
)
@pytest.mark.parametrize("labels", [pd.Series(NAMES), np.arange(2)], ids=["text", "two numbers"])
def test_a_model_answers_the_same_after_loading(tmp_path, settings, labels):
    model = FaceRecognizer(**settings, crop=False).fit(SMALL[: len(labels), 0], labels)
    model.save(tmp_path / "model.h5")
    loaded, probes = FaceRecognizer.load(tmp_path / "model.h5"), orl_faces()[:9, 1]
    np.testing.assert_array_equal(loaded.match_scores(probes), model.match_scores(probes))
    assert loaded.predict(probes).tolist() == model.predict(probes).tolist()
    assert (
        loaded.classes_[loaded.match_scores(probes).argmax(axis=1)].tolist()
        == model.predict(probes).tolist()
    )


@pytest.mark.parametrize(
    "labels",
    [
        pd.Series([2**60, 2**60 + 1, 5], dtype="Int64"),
        np.array([1, 2, 3], dtype=object),
        [2**70, 2**70 + 1, -1],
        [2**63, 2**63 + 1, -1],
        np.array(["ana", "bob", "Zoë"], dtype=np.dtypes.StringDType()),
        pd.Series(["ana", "bob", "cy"], dtype="category"),
        [b"ana", b"bob", b"\xff"],
    ],
    ids=lambda labels: str(getattr(labels, "dtype", labels)),
)
def test_labels_are_kept_as_they_are(tmp_path, labels):
    for classifier in ("elm", "svm"):
        model = FaceRecognizer({"base": "paper", "classifier": classifier})
        model.fit(SMALL[:3, 0], labels).save(tmp_path / classifier)
        for own in (model, FaceRecognizer.load(tmp_path / classifier)):
            assert own.predict(SMALL[:3, 0]).tolist() == list(labels)
            assert own.score(SMALL[:3, 0], labels) == 1
    for estimator in (CRC(), KLDA(), ELMClassifier()):
        assert estimator.fit(np.eye(3), labels).predict(np.eye(3)).tolist() == list(labels)


def test_a_recipe_in_python_must_name_its_base():
    with pytest.raises(ValueError, match="'base': 'robust', 'views'"):
        FaceRecognizer({"views": ["detail"]}).fit(SMALL[:2, 0], [0, 1])


def layout_of(path):
    with h5py.File(path) as file:
        settings, fields = json.loads(file.attrs["settings"]), []
        file.visititems(lambda name, item: fields.append(name) if hasattr(item, "shape") else None)
        return file.attrs["format_version"], {*settings, *settings["recipe"], *fields}


@pytest.mark.parametrize("classifier", ["kernel_elm", "elm", "svm"])
def test_the_file_is_as_its_version_pinned_it_and_as_the_docs_say(tmp_path, classifier):
    recipe = {"base": "robust" if classifier == "kernel_elm" else "paper", "classifier": classifier}
    model = FaceRecognizer(recipe).fit(SMALL[:2, 0], [0, 1])
    model.pipeline_["kernel"].newcomer_ = np.ones(3)
    model.save(tmp_path / "model.h5")
    version, names = layout_of(tmp_path / "model.h5")
    assert (version, names) == layout_of(ROOT / f"tests/models/{VERSION}-{classifier}.h5")
    assert names <= set(re.findall("`(.+?)`", (ROOT / "docs/model-format.md").read_text("utf-8")))
    unstored = Recipe.model_fields.keys() - RECIPE_KEYS
    assert unstored == {"metrics", "reproduces", "descriptor", "params"}, "Raise the version."


@pytest.mark.parametrize(
    "path", sorted((ROOT / "tests/models").glob("*.h5")), ids=lambda path: path.name
)
def test_a_model_of_each_released_format_still_answers_alike(path, tmp_path):
    expected = np.loadtxt(path.with_suffix(".txt"))
    assert (FaceRecognizer.load(path).min_score_ == -np.inf) == (path.name < "3")
    FaceRecognizer.load(path).save(tmp_path / "again.h5")
    model = FaceRecognizer.load(tmp_path / "again.h5")
    assert model.predict(gratings(0.3)).tolist() == ["across", "down", "slanted"]
    np.testing.assert_allclose(model.match_scores(gratings(0.3)), expected, atol=1e-3)


@pytest.fixture(scope="module")
def enrolled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("enrolled")
    write_people(folder / "team", names=NAMES)
    return folder, tksdl(folder, "enroll", "team", "--output", "model.h5").stdout


def test_a_damaged_or_newer_model_is_refused(enrolled, tmp_path):
    content, path = (enrolled[0] / "model.h5").read_bytes(), tmp_path / "model.h5"
    flipped = [
        content[:i] + bytes([content[i] ^ 4]) + content[i + 1 :]
        for i in [*range(0, 3000, 97), -99, -1]
    ]
    for damaged in [b"", b"hello", content[:-5000], *flipped]:
        path.write_bytes(damaged)
        with pytest.raises(ValueError, match="is damaged"):
            FaceRecognizer.load(path)
    path.write_bytes(content)
    with h5py.File(path, "r+") as file:
        file.attrs["format_version"] += 1
    with pytest.raises(ValueError, match="Upgrade tksdl"):
        FaceRecognizer.load(path)


def test_a_model_is_private_and_not_overwritten_unasked(enrolled):
    folder, _ = enrolled
    before = (folder / "model.h5").read_bytes()
    assert "--force" in tksdl(folder, "enroll", "team", "-o", "model.h5", succeeds=False).stderr
    assert (folder / "model.h5").read_bytes() == before
    assert (folder / "model.h5").stat().st_mode & 0o077 == 0


def test_even_force_does_not_overwrite_the_data(enrolled):
    done = tksdl(enrolled[0], "enroll", "team", "-o", "team/bob/0.png", "--force", succeeds=False)
    assert "is part of the data" in done.stderr


@pytest.mark.parametrize("blank", [None, np.nan, pd.NA])
def test_a_missing_label_is_refused(blank):
    with pytest.raises(ValueError, match="Label 1 is"):
        FaceRecognizer().fit(SMALL[:3, 0], ["ana", blank, "bob"])


def rows_of(done):
    return list(csv.reader(io.StringIO(done.stdout)))


def test_identify_answers_what_it_can_and_reports_the_rest(enrolled):
    folder, _ = enrolled
    for person in (2, 3):
        save(orl_faces()[person, 7], folder / f"probes/{person}.png")
    (folder / "probes/cut.png").write_bytes((folder / "probes/2.png").read_bytes()[:900])
    words = ["model.h5", "probes", "~absent.jpg", "--top", "2", "--min-score", "-1e3"]
    done = tksdl(folder, "identify", *words, succeeds=False)
    header, *rows = rows_of(done)
    assert ",".join(header) == "image,rank,label,score,nearest,box_x,box_y,box_width,box_height"
    assert [row[:3] for row in rows if row[1] != "2"] == [
        ["probes/2.png", "1", "'=SUM(A1)"],
        ["probes/3.png", "1", NAMES[3]],
        ["probes/cut.png", "", ""],
        ["~absent.jpg", "", ""],
    ]
    assert rows[0][4].startswith("'=SUM(A1)/")
    assert rows[1][4].lstrip("'").startswith(f"{rows[1][2]}/")
    assert float(rows[0][3]) > float(rows[1][3])
    assert "cut.png is damaged" in done.stderr
    assert "absent.jpg does not exist" in done.stderr
    assert (
        rows_of(tksdl(folder, "identify", "model.h5", "probes/3.png", "--min-score", "-inf"))[1]
        == rows[2]
    )


def test_strangers_are_unknown_unless_the_threshold_is_lowered(enrolled):
    folder, printed = enrolled
    assert "of 24 images recognised" in printed
    assert f"{FaceRecognizer.load(folder / 'model.h5').min_score_:.3f}" in printed
    for person in range(20, 40):
        save(SMALL[person, 0], folder / f"strangers/{person}.png")
    rows = rows_of(tksdl(folder, "identify", "model.h5", "team/bob", "strangers"))
    assert [row[2:5] for row in rows[1:5]] == [["bob", "1.0000", f"bob/{i}.png"] for i in range(4)]
    assert [row[2] for row in rows[5:]].count("unknown") >= 18
    lowered = tksdl(folder, "identify", "model.h5", "strangers", "--min-score", "-1")
    assert "unknown" not in lowered.stdout


def test_inspect_shows_a_models_people_settings_and_threshold(enrolled):
    shown = tksdl(enrolled[0], "inspect", "model.h5").stdout
    threshold = f"{FaceRecognizer.load(enrolled[0] / 'model.h5').min_score_:.3f}"
    for text in (threshold, "24 images of 6 people", "4  bob", "bob/3.png", "n_scales: 4", "faces"):
        assert text in shown


def test_held_out_images_are_really_held_out():
    noise = np.random.default_rng(0).integers(0, 256, (40, 16, 16), np.uint8)
    model = FaceRecognizer().fit(noise, np.arange(40) % 8)
    tested, right, named = held_out(model.roster_, model.min_score_, 0)
    assert tested == 40
    assert named <= right < 16


def test_enroll_lists_the_mislabelled_photo_and_no_other(tmp_path):
    write_people(tmp_path / "team")
    assert "mislabelled" not in tksdl(tmp_path, "enroll", "team", "-o", "clean.h5").stdout
    (tmp_path / "team/p4/3.png").rename(tmp_path / "team/p1/stray.png")
    printed = tksdl(tmp_path, "enroll", "team", "-o", "team.h5").stdout
    assert printed.partition("PHOTO\n")[2] == "  p1/stray.png: enrolled as p1, but looks like p4\n"


def test_people_with_one_image_are_not_swamped(orl):
    person, shot = np.divmod(np.arange(400), 10)
    train, test = (shot == 0) | ((person % 2 == 0) & (shot < 9)), (person % 2 == 1) & (shot > 0)
    rates = [
        FaceRecognizer(random_state=0)
        .fit(orl.images[rows], orl.labels[rows])
        .score(orl.images[test], orl.labels[test])
        for rows in (train, shot == 0)
    ]
    assert rates[0] > rates[1] - 0.05


def test_paths_pillow_images_and_arrays_are_one_input(enrolled):
    folder, _ = enrolled
    faces = load_dataset(folder / "team")
    model, paths = (
        FaceRecognizer.load(folder / "model.h5"),
        [folder / "team" / name for name in faces.names],
    )
    expected = model.match_scores(faces.images)
    for given in (
        paths,
        list(map(str, paths)),
        [Image.fromarray(i) for i in faces.images],
        faces.images / 255,
    ):
        np.testing.assert_allclose(model.match_scores(given), expected, atol=1e-4)
    for lone in (paths[0], faces.images[0], np.dstack([faces.images[0]] * 3), None):
        with pytest.raises(ValueError, match="also for one"):
            model.predict(lone)


@pytest.mark.parametrize(("recipe", "limit"), [("paper", 10_000), ("robust", 100_000)])
def test_too_many_training_images_are_refused_before_any_is_read(recipe, limit):
    with pytest.raises(ValueError, match=f"limit of {limit:,}"):
        FaceRecognizer(recipe).fit(["absent.png"] * (limit + 1), np.arange(limit + 1))


def test_long_work_shows_progress_on_a_terminal(monkeypatch):
    screen, terminal = pty.openpty()
    with os.fdopen(terminal, "w") as stream:
        monkeypatch.setattr(sys, "stderr", stream)
        termios.tcsetwinsize(terminal, (24, 80))
        for_each(time.sleep, [0.4] * 6, "Sleeping")
        print("done", file=stream, flush=True)
        assert b"Sleeping" in os.read(screen, 4096)
