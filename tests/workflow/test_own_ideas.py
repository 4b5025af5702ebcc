"""Users' descriptors, matrices and features, beside GRCM and the classic baselines."""

import sys

import numpy as np
import pytest
from pyriemann.classification import MDM
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from support import Project, code_blocks, execute, random_spd, tksdl

import tksdl as package
from tksdl import ELMClassifier, FaceRecognizer, KernelSDL, TensorKernel, load_dataset

MINE = """
import numpy as np
def rows(image, step=1):
    return image[::step].mean(axis=1)
def bands(image):
    return np.cov(image[::6].astype(float)) + np.eye(7)
def halves(image):
    return [bands(half) for half in np.array_split(image, 2, axis=1)]
"""
MDM_METHOD = {"name": "mdm", "estimator": "pyriemann.classification:MDM", "input": "matrices"}


def assert_answers(project, faces, build, **row):
    """Each exported answer of the row's first draw is that of `build(seed)` on `faces.samples`."""
    roles, answers = project.table("export/splits.csv"), project.table("export/predictions.csv")
    answers = answers[(answers[[*row, "draw"]] == [*row.values(), 0]).all(axis=1)]
    assert len(answers)
    for (dataset, size, split), own in answers.groupby(["dataset", "train_size", "split"]):
        sides = roles[
            (roles[["dataset", "train_size", "split"]] == [dataset, size, split]).all(axis=1)
        ]
        train, test = (
            np.isin(faces.names, sides.image[sides.role == r]) for r in ("train", "test")
        )
        model = build(int(own.random_state.iloc[0])).fit(faces.samples[train], faces.labels[train])
        assert model.predict(faces.samples[test]).tolist() == own.predicted.astype(str).tolist()


def test_own_descriptors_and_the_classic_baselines_join_the_comparison(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    (project.folder / "mine.py").write_text(MINE)
    faces = load_dataset("faces")
    features = faces.images[:, ::2].mean(axis=2)
    np.savez("ready.npz", features=features[::-1], names=[f"faces/{n}" for n in faces.names[::-1]])
    recipes = {
        "rows": {"descriptor": "mine.py:rows", "params": {"step": 2}},
        "bands": {"descriptor": "mine.py:bands"},
        "halves": {"descriptor": "mine.py:halves", "mirror": True},
    }
    recipes = [{"name": name, "base": "paper", **keys} for name, keys in recipes.items()]
    classic = {
        "nearest": "Nearest",
        "eigenfaces": "Eigenfaces",
        "fisherfaces": "Fisherfaces",
        "lbp": "LBP",
    }
    project.run(
        "tables",
        "export",
        recipes=[*recipes, {"name": "ready", "descriptor": "ready.npz"}],
        methods=["tksdl", *classic],
        metrics=["lerm"],
        splits=1,
    )
    for recipe, metric in zip(recipes, ["euclidean", "lerm", "lerm"], strict=True):

        def build(seed, recipe=recipe, metric=metric):
            return FaceRecognizer(recipe, metric, random_state=seed)

        assert_answers(project, faces, build, recipe=recipe["name"], metric=metric)
    for method, name in classic.items():
        assert_answers(project, faces, lambda _, name=name: getattr(package, name)(), method=method)
    rates = project.table().groupby("recipe").crr.agg(list)
    assert rates["ready"] == rates["rows"]
    assert (
        float(project.table("tables/timing.csv").query("recipe == 'bands'").descriptors.min()) > 0
    )


def test_matrices_and_features_enter_at_their_own_level(tmp_path):
    labels = np.repeat(["left", "right", "rest"], 8)
    matrices = 1e-12 * (random_spd(24, 5, 4) + random_spd(3, 5, 4, seed=1).repeat(8, axis=0))
    np.savez(tmp_path / "eeg.npz", labels=labels, matrices=matrices, subject=np.arange(24) % 2)
    np.savez(tmp_path / "net.npz", labels=labels, features=matrices[:, 0])
    datasets = [{"path": "eeg.npz", "protocol": {"leave_out": "Subject"}}, "net.npz"]
    project = Project(tmp_path, datasets=datasets, methods=["tksdl", "nearest", MDM_METHOD])
    printed = project.run("all", "export", metrics=["airm", "cosine"], splits=1).stdout
    assert "Not run, since this data does not give their input: Nearest." in printed

    eeg, net = (load_dataset(tmp_path / name) for name in ("eeg.npz", "net.npz"))
    assert eeg.columns["subject"].tolist() == ["0", "1"] * 12
    assert_answers(project, eeg, lambda _: MDM(), method="mdm")
    assert_answers(project, net, lambda _: KNeighborsClassifier(1), method="nearest")
    for data, metric in ((eeg, "airm"), (net, "cosine")):

        def build(seed, metric=metric):
            return make_pipeline(
                TensorKernel(metric), KernelSDL(), ELMClassifier(random_state=seed)
            )

        assert_answers(project, data, build, metric=metric)


def test_the_guide_to_covariances(tmp_path):
    """On stand-ins with the layout of the EEG files."""
    labels = np.repeat(["left_hand", "right_hand"], 100)
    for subject in (1, 2, 3):
        matrices = random_spd(200, 16, 3, seed=subject)
        matrices[100:] *= 2
        parts = bytes(233), matrices.tobytes(), bytes(83), labels.tobytes(), b"u."
        (tmp_path / f"subject_0{subject}.pkl").write_bytes(b"".join(parts))
    checks = (
        "import sys\n"
        "assert not {'snakemake', 'h5py', 'matplotlib'} & set(sys.modules)\n"
        "assert scores.mean() > 0.9\n"
        "assert (cross_val_score(model, 1e-12 * covariances, labels) == scores).all()\n"
    )
    execute(
        [sys.executable, "-c", "\n".join([*code_blocks("docs/spd.md", "python"), checks])], tmp_path
    )
    tksdl(tmp_path, "run", "tables", "--configfile", "eeg")
    rates = Project(tmp_path).table("eeg/tables/crr.csv")
    assert set(rates.method) == {"tksdl", "mdm", "tangent"}
    assert (set(rates.splits), rates.crr.min()) == ({3}, 100)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        ("image[:3]", "returned shape (3, 31)"),
        ("1 // 0", "The descriptor mine.py:describe failed, at mine.py line 3: ZeroDivisionError"),
        ("np.ones((2, 2))", "p0/0.png: matrix[0] is not positive definite"),
    ],
)
def test_a_faulty_descriptor_is_named(project, function, message):
    (project.folder / "mine.py").write_text(
        f"import numpy as np\ndef describe(image):\n    return {function}\n"
    )
    assert (
        message
        in project.run(
            "tables", succeeds=False, recipes=[{"descriptor": "mine.py:describe"}]
        ).stderr
    )
