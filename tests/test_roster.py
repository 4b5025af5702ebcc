"""Models that change, know strangers, and grow."""

import errno
import os
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import h5py
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT, execute, gratings, orl_faces, photo, save, tksdl, write_people

from tksdl import FaceRecognizer, load_dataset
from tksdl.recognition import training

SMALL = orl_faces()[:, :, ::3, ::3]


def fitted(pairs, recipe="robust", faces=SMALL):
    """On (person, shot) pairs."""
    people, shots = np.transpose(list(pairs))
    return FaceRecognizer(recipe, random_state=0).fit(faces[people, shots], people)


@settings(max_examples=8)
@given(st.permutations(range(8)), st.integers(2, 6), st.sets(st.integers(0, 7), max_size=4))
def test_any_adds_and_removals_give_a_fresh_models_scores(order, first, gone):
    model = fitted((person, shot) for person in order[:first] for shot in (0, 1))
    model.add(SMALL[order[first:], 0], order[first:]).remove(gone)
    kept = sorted(set(range(8)) - gone)
    model.add(SMALL[kept, 1], kept)  # It has some of these already.
    fresh, probes = fitted((person, shot) for person in kept for shot in (0, 1)), SMALL[:12, 5]
    assert (model.classes_.tolist(), model.min_score_) == (kept, fresh.min_score_)
    np.testing.assert_allclose(model.match_scores(probes), fresh.match_scores(probes), atol=1e-4)


@pytest.mark.parametrize("recipe", ["robust", "paper"])
def test_nothing_of_a_forgotten_person_stays_in_the_file(tmp_path, recipe):
    names = ["ana", "bob", "cy", "Wilhelmina-Leaver"]
    write_people(tmp_path / "all", names=names), write_people(tmp_path / "rest", names=names[:3])
    for folder in ("all", "rest"):
        tksdl(tmp_path, "enroll", folder, "-o", f"{folder}.h5", "--recipe", recipe)
    shutil.copy(tmp_path / "all.h5", left := tmp_path / ".all.0123abcd.partial.h5")
    (tmp_path / "link.h5").symlink_to("all.h5")
    assert "Forgot 4 images" in tksdl(tmp_path, "forget", "link.h5", names[3]).stdout
    assert b"Wilhelmina" not in (tmp_path / "all.h5").read_bytes()
    assert not left.exists()
    with h5py.File(tmp_path / "all.h5") as changed, h5py.File(tmp_path / "rest.h5") as fresh:
        assert dict(changed.attrs) == dict(fresh.attrs)
        changed.visit((fields := []).append)
        for name in (name for name in fields if isinstance(fresh[name], h5py.Dataset)):
            np.testing.assert_array_equal(changed[name], fresh[name], name, strict=True)


@pytest.fixture(scope="module")
def enrolled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("roster")
    write_people(folder / "team", people=3)
    for person, shot in np.ndindex(4, 2):
        save(SMALL[10 + person, shot], folder / f"more{person}/new{person}/{shot}.png")
    tksdl(folder, "enroll", "team", "-o", "team.h5")
    return folder


@pytest.fixture
def team(enrolled, tmp_path):
    return shutil.copytree(enrolled, tmp_path / "work")


def people_in(folder):
    return FaceRecognizer.load(folder / "team.h5").classes_.tolist()


def test_a_newcomer_joins_without_the_others_photos(team):
    shutil.rmtree(team / "team")
    save(photo(orl_faces()[10, 2]), team / "more0/new0/in a room.jpg")
    (team / "team.h5").chmod(0o640)
    assert "Added 3 images" in tksdl(team, "enroll", "more0", "--update", "team.h5").stdout
    assert "had the other 3" in tksdl(team, "enroll", "more0", "--update", "team.h5").stdout
    assert FaceRecognizer.load(team / "team.h5").predict(SMALL[10, 2:5]).tolist() == ["new0"] * 3
    assert (team / "team.h5").stat().st_mode & 0o777 == 0o640


def test_one_photo_is_forgotten_by_its_name_or_its_path(team):
    tksdl(team, "forget", "team.h5", "p0/1.png", "team/p1/2.png")
    names = set(FaceRecognizer.load(team / "team.h5").roster_.names)
    assert set(load_dataset(team / "team").names) - names == {"p0/1.png", "p1/2.png"}


def test_a_single_photo_joins_once_its_person_is_named(team):
    words = ["enroll", "more0/new0/1.png", "--update", "team.h5"]
    assert "--person" in tksdl(team, *words, succeeds=False).stderr
    tksdl(team, *words, "--person", "eve")
    assert people_in(team) == ["eve", "p0", "p1", "p2"]


def test_two_photos_of_one_name_stay_apart(team):
    save(SMALL[0, 9], team / "later/p0/1.png")
    tksdl(team, "enroll", "later", "--update", "team.h5")
    assert ",p0/1.png (2)," in tksdl(team, "identify", "team.h5", "later/p0/1.png").stdout


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("forget team.h5 p0 nobody", "`nobody` is no person"),
        ("forget team.h5 p0 p1", "fewer than two people"),
        ("forget absent.h5 p0", "is not a file"),
        ("enroll team/p0 --person P0 --update team.h5", "Use one spelling"),
        ("enroll team/p0 --person zed --update team.h5", "is enrolled already"),
        ("enroll more0 --update team.h5 --recipe paper", "Leave out --recipe"),
    ],
)
def test_a_refused_change_changes_nothing(team, words, cause):
    before = (team / "team.h5").read_bytes()
    assert cause in tksdl(team, *words.split(), succeeds=False).stderr
    assert (team / "team.h5").read_bytes() == before


def test_changes_at_once_all_arrive(team):
    commands = [["enroll", f"more{i}", "--update", "team.h5"] for i in range(4)]
    with ThreadPoolExecutor(5) as pool:
        list(pool.map(lambda words: tksdl(team, *words), [*commands, ["forget", "team.h5", "p0"]]))
    assert people_in(team) == ["new0", "new1", "new2", "new3", "p1", "p2"]


def test_saving_does_not_undo_anothers_change(team):
    first, second = (FaceRecognizer.load(team / "team.h5") for _ in range(2))
    first.add(SMALL[10, :1], ["ana"]).save(team / "team.h5", overwrite=True)
    with pytest.raises(ValueError, match="has changed since"):
        second.add(SMALL[11, :1], ["bob"]).save(team / "team.h5", overwrite=True)
    first.remove("p0").save(team / "team.h5", overwrite=True)
    assert people_in(team) == ["ana", "p1", "p2"]


@pytest.mark.parametrize(
    "mishap",
    [
        f"os.fsync = lambda _: os.kill(os.getpid(), {signal.SIGKILL.value})",
        "resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))",
    ],
    ids=["killed", "disk full"],
)
def test_a_failed_write_loses_nothing(team, mishap):
    before = (team / "team.h5").read_bytes()
    program = f"import os, resource; from tksdl.cli import main; {mishap}; main()"
    done = execute([sys.executable, "-c", program, "forget", "team.h5", "p0"], team, succeeds=False)
    assert done.returncode == -signal.SIGKILL or os.strerror(errno.EFBIG) in done.stderr
    assert (team / "team.h5").read_bytes() == before
    tksdl(team, "forget", "team.h5", "p0")
    assert (people_in(team), list(team.glob(".*partial*"))) == (["p1", "p2"], [])


def test_numbers_as_labels_survive_the_commands(team):
    fitted((person, 0) for person in range(3)).save(team / "team.h5", overwrite=True)
    tksdl(team, "enroll", "more0", "--person", "12", "--update", "team.h5")
    tksdl(team, "forget", "team.h5", "1")
    assert people_in(team) == [0, 2, 12]


@pytest.mark.parametrize(
    "path", sorted((ROOT / "tests/models").glob("[12]*.h5")), ids=lambda path: path.name
)
def test_an_earlier_model_can_be_changed(path, tmp_path):
    FaceRecognizer.load(path).remove(["down"]).add(gratings(0)[1:2], ["up"]).save(tmp_path / "m")
    model = FaceRecognizer.load(tmp_path / "m")
    assert model.predict(gratings(0.3)).tolist() == ["across", "up", "slanted"]
    assert b"down" not in (tmp_path / "m").read_bytes()
    assert model.min_score_ > 0


def test_an_earlier_models_people_are_not_guessed(tmp_path):
    model = fitted(np.ndindex(4, 3), "paper")
    truth, model.roster_ = model.roster_.people, replace(model.roster_, people=np.full(12, -1))
    wrong = truth.copy()
    wrong[0] = 1
    kernel = model.pipeline_[:2].transform(SMALL[:4, :3].reshape(12, 38, 31))
    model.pipeline_[-1].fit(model.pipeline_["dictionary"].transform(kernel), wrong)
    with pytest.raises(ValueError, match="cannot be told"):
        model.remove([3])
    model.pipeline_[-1].fit(model.pipeline_["dictionary"].transform(kernel), truth)
    assert model.remove([3]).roster_.people.tolist() == truth[:9].tolist()


@pytest.mark.parametrize(
    ("people", "shots", "most_lost"), [(2, 1, 0.25), (3, 1, 0.25), (2, 5, 0.1), (20, 5, 0.1)]
)
def test_the_threshold_turns_strangers_away_and_lets_members_in(people, shots, most_lost):
    strangers, members, faces = [], [], orl_faces()
    for team in np.arange(36 // people * people).reshape(-1, people):
        model = fitted(((person, shot) for person in team for shot in range(shots)), faces=faces)
        for found, images in (
            (members, faces[team, 5:].reshape(-1, 112, 92)),
            (strangers, np.delete(faces[:, 3], team, axis=0)[:: 1 + (people < 20)]),
        ):
            found += list(model.match_scores(images).max(axis=1) >= model.min_score_)
    assert np.mean(strangers) <= 0.08
    assert np.mean(members) >= 1 - most_lost


def test_a_members_score_does_not_follow_the_gallerys_size():
    probes = SMALL[:2, 2:].reshape(16, 38, 31)
    small, large = (fitted(np.ndindex(n, 2)).match_scores(probes).max(axis=1) for n in (4, 40))
    assert abs(small.mean() - large.mean()) < 0.05


def test_a_large_gallery_is_fitted_on_anchors_and_still_knows_everyone(monkeypatch, tmp_path):
    monkeypatch.setattr(training, "MOST_ANCHORS", 100)
    model, probes = fitted(np.ndindex(40, 3), faces=orl_faces()), orl_faces()[:, 7]
    assert len(model.pipeline_["dictionary"].atoms_) == 100
    assert model.score(probes, np.arange(40)) >= 0.95
    assert model.score(np.where(np.arange(112)[:, None] < 64, probes, 200), np.arange(40)) >= 0.8
    changed = fitted(((39 - person, shot) for person, shot in np.ndindex(40, 2)), faces=orl_faces())
    changed.add(orl_faces()[:, 2], np.arange(40)).save(tmp_path / "model.h5")
    scores = FaceRecognizer.load(tmp_path / "model.h5").match_scores(probes)
    np.testing.assert_allclose(scores, model.match_scores(probes), atol=1e-6)
