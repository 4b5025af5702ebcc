"""Protocols and their figures, against scikit-learn and against models fitted by hand."""

import re

import h5py
import numpy as np
import pytest
from scipy.ndimage import gaussian_filter
from sklearn.metrics import roc_auc_score, roc_curve
from support import Project, orl_faces, photo, save, tksdl, write_people

from tksdl import CRC, FaceRecognizer, InputError, load_dataset
from tksdl.datasets.lists import read_pairs
from tksdl.pipeline.plan import Plan
from tksdl.pipeline.stages.images import write_images
from tksdl.pipeline.stages.splits import write_splits
from tksdl.pipeline.stored import read_splits
from tksdl.settings.config import Config

PATTERN = "{session}/{person}/*"
WEAK = {"name": "weak", "base": "paper", "n_hidden": 10, "draws": 1}  # so that there are errors


def write_sessions(folder):
    """Three sessions of two shots. The last two people miss the first session."""
    for person in range(10):
        for shot in range(2 * (person >= 8), 6):
            save(
                orl_faces()[person, shot, ::4, ::4],
                folder / f"0{shot // 2 + 1}/p{person}/{shot}.png",
            )
    return folder


def exported(project):
    """Each row's names, its labels, and its splits' arrays."""
    with h5py.File(project.results / "export/scores.h5") as file:
        for row in file.values():
            groups = [group for group in row.values() if isinstance(group, h5py.Group)]
            splits = [
                {key: group[key][()] for key in group} | dict(group.attrs) for group in groups
            ]
            yield dict(row.attrs), row["labels"][()], splits


def lines_of(project, table, **names):
    lines = project.table(f"tables/{table}.csv")
    return lines[(lines[list(names)] == list(names.values())).all(axis=1)]


def by_scikit_learn(same, scores):
    false, true, _ = roc_curve(same, scores, drop_intermediate=False)
    rates = [true[false <= far + 1e-9].max() for far in (0.1, 0.01)]
    return 100 * np.array([roc_auc_score(same, scores), np.interp(1, false + true, false), *rates])


def open_set_by_hand(people, split, fars):
    best, known = split["scores"].max(axis=1), np.isin(people, split["people"])
    right = split["people"][split["scores"].argmax(axis=1)] == people
    points = [
        (np.mean(best[~known] > t), np.mean((best > t)[known] & right[known]))
        for t in [-np.inf, *best]
    ]
    return [100 * max(rate for false, rate in points if 100 * false <= far + 1e-9) for far in fars]


def test_every_figure_follows_from_the_exported_scores(tmp_path):
    faces = load_dataset(write_sessions(tmp_path / "set"), pattern=PATTERN)
    common = {"path": "set", "pattern": PATTERN, "by": "session"}
    datasets = [
        common | {"name": "sessions", "protocol": {"train": {"session": 1}}},
        common | {"name": "folds", "protocol": {"folds": 3}},
        common | {"name": "random"},
    ]
    voter = {
        "name": "voter",
        "estimator": "sklearn.neighbors:KNeighborsClassifier",
        "input": "pixels",
    }
    project = Project(tmp_path, datasets=datasets, recipes=[WEAK], methods=["tksdl", "crc", voter])
    printed = project.run("tables", "export", "results/figures/sessions/crr_by.png").stdout
    assert "Trained on session 1; tested on the rest." in printed

    for names, labels, splits in exported(project):
        for size in {split["train_size"] for split in splits}:
            own, plain, opened = [split for split in splits if split["train_size"] == size], [], []
            curve = lines_of(project, "open_set", **names, train_size=size)
            for split in own:
                same = labels[split["test"], None] == split["people"]
                plain += (
                    []
                    if split["held_out"]
                    else [by_scikit_learn(same.ravel(), split["scores"].ravel())]
                )
                if not same.any(axis=1).all():
                    opened.append(open_set_by_hand(labels[split["test"]], split, curve.far))
            figures = lines_of(project, "verification", **names, train_size=size)
            np.testing.assert_allclose(
                figures[["auc", "eer", "tar_at_10", "tar_at_1"]], [np.mean(plain, 0)], atol=1e-5
            )
            assert opened
            if names["method"] != "voter":  # Its ties go to another person than `argmax`'s.
                np.testing.assert_allclose(curve.dir, np.mean(opened, axis=0), atol=1e-5)

    train, known = faces.columns["session"] == "01", faces.labels < "p8"
    answers = project.table("export/predictions.csv").query(
        "dataset == 'sessions' and method == 'tksdl'"
    )
    model = FaceRecognizer(WEAK, random_state=int(answers.random_state.iloc[0]))
    predicted = model.fit(faces.images[train], faces.labels[train]).predict(faces.images)
    assert answers.predicted.tolist() == predicted[~train & known].tolist()
    by_session = lines_of(project, "crr_by", dataset="sessions", method="tksdl")
    rates = [
        np.mean((predicted == faces.labels)[known & (faces.columns["session"] == s)])
        for s in ("02", "03")
    ]
    assert by_session.value.tolist() == [2, 3]
    np.testing.assert_allclose(by_session.crr, 100 * np.array(rates), atol=1e-5)
    for table in (project.table(), project.table("tables/crr_by.csv")):
        assert ((table.low <= table.crr) & (table.crr <= table.high)).all()


def write_pairs(folder):
    """Three folds of four people each, in LFW's names and format."""
    lines = ["3\t8"]
    for fold in range(3):
        people = [f"Person_{'ABCDEFGHIJKL'[4 * fold + i]}" for i in range(4)]
        for index, name in enumerate(people):
            for shot in range(4):
                save(
                    orl_faces()[4 * fold + index, shot, ::3, ::3],
                    folder / f"{name}/{name}_000{shot + 1}.png",
                )
        lines += [f"{name}\t{n}\t{n + 2}" for name in people for n in (1, 2)]
        lines += [
            f"{name}\t{n}\t{people[i - 1]}\t{n + 1}"
            for i, name in enumerate(people)
            for n in (1, 3)
        ]
    (folder / "pairs.txt").write_text("\r\n".join(lines))
    return folder


def test_every_pair_counts_and_a_fold_fits_nothing_to_its_own(tmp_path):
    folder = write_pairs(tmp_path / "set")
    (folder / "Person_E/Person_E_0001.png").write_bytes(
        (folder / "Person_F/Person_F_0001.png").read_bytes()
    )
    dataset = {"path": "set", "protocol": {"pairs": "pairs.txt"}}
    methods = ["tksdl", "klda", "eigenfaces", "nearest"]
    project = Project(tmp_path, datasets=[dataset], methods=methods)
    assert "Accuracy" in project.run("all", "export").stdout
    first = list(exported(project))
    for names, labels, splits in first:
        figures = []
        for split in splits:
            same, setting = (
                np.equal(*labels[split[key].T]) for key in ("pairs", "threshold_pairs")
            )
            assert (len(same), same.sum()) == (16, 8)
            assert set(labels[split["train"]]).isdisjoint(labels[split["pairs"]].ravel())
            assert not {16, 20} & set(split["train"])
            scores = split["threshold_scores"]
            best = max(np.mean((scores >= each) == setting) for each in [*scores, np.inf])
            assert np.mean((scores > split["threshold"]) == setting) == best
            right = 100 * np.mean((split["scores"] > split["threshold"]) == same)
            figures.append([*by_scikit_learn(same, split["scores"])[:2], right])
        line = lines_of(project, "verification", **names)[["auc", "eer", "accuracy"]]
        np.testing.assert_allclose(line, [np.mean(figures, axis=0)], atol=1e-5)
        assert line.auc.item() > 60

    # Each image of the first fold now shows someone else, so its labels are false too.
    for index, file in enumerate(sorted(folder.glob("Person_[A-D]/*"))):
        save(orl_faces()[20 + index, 0, ::3, ::3], file)
    project.run("export")
    for (_, _, before), (_, _, after) in zip(first, exported(project), strict=True):
        assert before[0]["threshold"] == pytest.approx(after[0]["threshold"], rel=1e-9)
        np.testing.assert_allclose(
            before[0]["threshold_scores"], after[0]["threshold_scores"], atol=1e-9
        )
        assert not np.allclose(before[0]["scores"], after[0]["scores"])


def test_a_photo_with_no_face_stays_in_its_pair(tmp_path):
    for person, name in enumerate(["ana", "bob"]):
        for shot in (1, 2):
            faces = [orl_faces()[person + 2, shot]] * (person + shot > 1)
            save(photo(*faces, seed=2 * person + shot), tmp_path / f"{name}/{name}_{shot}.png")
    (tmp_path / "pairs.txt").write_text("2 1\nana 1 2\nana 1 bob 1\nbob 1 2\nana 2 bob 2")
    faces = load_dataset(tmp_path, crop=True, protocol={"pairs": "pairs.txt"})
    assert (len(faces.images), faces.flaws) == (4, {"ana/ana_1.png": "no face was found"})


def test_scrambled_test_images_and_labels_change_nothing_that_is_fitted(tmp_path):
    def fitted():
        project.run("tables")
        with (
            h5py.File(*project.stored("adapted")) as kernel,
            h5py.File(*project.stored("codes")) as codes,
        ):
            return (
                kernel["bandwidths"][0],
                kernel["weights"][0],
                codes["atoms/0"][()],
                codes["sparsity"][0],
            )

    folder = write_sessions(tmp_path / "set")
    dataset = {"path": "set", "pattern": PATTERN, "protocol": {"test": {"session": 3}}}
    recipe = {"base": "robust", "sparsity_scale": 0.1}
    project = Project(tmp_path, datasets=[dataset], recipes=[recipe], metrics=None)
    before, rate = fitted(), project.table().crr.item()
    for index, file in enumerate(sorted(folder.glob("03/*/*"))):
        file.unlink()
        save(orl_faces()[10 + index, 0, ::4, ::4], folder / f"03/p{index % 3}/{index}.png")
    for old, new in zip(before, fitted(), strict=True):
        np.testing.assert_allclose(old, new, rtol=1e-4, atol=1e-6)
    assert project.table().crr.item() < rate - 50


def test_degraded_images_are_tested_on_models_of_clean_ones(tmp_path):
    faces = load_dataset(write_people(tmp_path / "faces", people=10))
    project = Project(
        tmp_path, recipes=[WEAK | {"mirror": True}], methods=["crc", "tksdl"], splits=1
    )
    levels = {"blur": [3], "occlusion": [0.2, 0.6]}
    assert (
        "occlusion 0.6" in project.run("degraded", "export", "tables", degradations=levels).stdout
    )
    assert (project.results / "figures/faces/degraded.pdf").exists()
    clean = lines_of(project, "degraded", degradation="none")
    assert clean.crr.tolist() == project.table().crr.tolist()

    roles = project.table("export/splits.csv").query("train_size == 2 and role == 'train'")
    train = np.isin(faces.names, roles.image)
    blurred = gaussian_filter(faces.images[~train].astype(float), (0, 3, 3), mode="nearest").round()
    seed = project.table("export/predictions.csv").query("train_size == 2").random_state.iloc[-1]
    models = {
        "crc": CRC(),
        "tksdl": FaceRecognizer(WEAK | {"mirror": True}, random_state=int(seed)),
    }
    for method, model in models.items():
        rate = model.fit(faces.images[train], faces.labels[train]).score(
            blurred, faces.labels[~train]
        )
        line = lines_of(project, "degraded", method=method, train_size=2, degradation="blur")
        assert line.crr.item() == pytest.approx(100 * rate)


def splits_of(folder, protocol):
    """By the two stages alone."""
    dataset = {"path": str(folder), "pattern": PATTERN, "protocol": protocol}
    step = Plan(Config.parse({"datasets": dataset, "strangers": 0}, ""), str).whole.step("splits")
    files = [folder.with_name(name) for name in ("images.h5", "account.json", "splits.h5")]
    write_images(*files[:2], step.all_settings)
    write_splits(*files, step.all_settings)
    return read_splits(files[2])


def test_list_files_name_images_as_ferets_do(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for index, name in enumerate(["a1", "a2", "a3", "b1", "b2"]):
        save(orl_faces()[index, 0, ::4, ::4], tmp_path / f"set/1/{name[0]}/{name}.png")
    (tmp_path / "gallery.txt").write_text("\ufeff1\\a\\a1.png\r\n\r\nb2\r\n", encoding="utf-8")
    (tmp_path / "probes.txt").write_text("a3.sfi b1.sfi\n")
    (split,) = splits_of(tmp_path / "set", {"train": "gallery.txt", "test": "probes.txt"})
    assert (split.train.tolist(), split.test.tolist()) == ([0, 4], [2, 3])


@pytest.mark.parametrize(
    ("protocol", "message"),
    [
        ({"train": {"session": [1, 2, 3]}}, "leaves the test side of a split empty"),
        ({"train": {"session": 1, "person": "p9"}}, "leaves the training side of a split empty"),
        (
            {"train": {"session": [1, 2]}, "test": {"session": 2}},
            "puts 02/p0/2.png, .* on both sides",
        ),
        ({"train": {"session": 4}}, "No sample has the session `4`. Use one of: 01, 02, 03"),
        ({"leave_out": "day"}, "no column `day`. Use one of: session, person"),
        ({"leave_out": "person"}, "tests only people whom it does not train on: p0"),
        ({"train": {"person": "p1"}}, "on `p1` alone"),
        ({"folds": 60}, "leaves the test side of a split empty"),
    ],
)
def test_a_protocol_that_cannot_work_is_refused_with_its_cause(
    tmp_path, monkeypatch, protocol, message
):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=message):
        splits_of(write_sessions(tmp_path / "set"), protocol)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ana 1 2", "starts with `ana 1 2`"),
        ("2 1\nana 1 2", "promises 4"),
        ("2 1" + "\na b c" * 4, "line 2"),
        ("2 1" + "\na 1 2" * 4, "only one kind"),
    ],
)
def test_a_faulty_file_of_pairs_is_named(tmp_path, text, message):
    (tmp_path / "pairs.txt").write_text(text)
    with pytest.raises(InputError, match=re.escape(message)):
        read_pairs(str(tmp_path / "pairs.txt"))


@pytest.mark.parametrize(
    ("config", "names", "values"),
    [
        (
            "yaleb",
            [f"yaleB0{{}}_P00A+{azimuth:03}E+00.pgm" for azimuth in (0, 10, 25, 50, 70, 110)],
            ["1", "2", "3", "4", "5"],
        ),
        (
            "ar_occluded",
            [f"M-00{{}}-{shot:02}.bmp" for shot in range(1, 27)],
            ["scarf", "sunglasses"],
        ),
    ],
)
def test_a_ready_protocol_needs_one_path(tmp_path, config, names, values):
    for person in range(1, 3):
        for shot, name in enumerate(names):
            image = orl_faces()[3 * person + shot // 10, shot % 10, ::3, ::3]
            save(image, tmp_path / "set" / name.format(person))
    small = ["--config", "methods=nearest"]
    tksdl(tmp_path, "run", "tables", "--configfile", config, "--data", "set", *small)
    by = Project(tmp_path).table(f"{config}/tables/crr_by.csv")
    assert by.value.astype(str).tolist()[: len(values)] == values
