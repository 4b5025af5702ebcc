"""The workflow, the command and the estimators agree."""

import json
import sys

import h5py
import numpy as np
import pytest
from support import METRICS, ROOT, Project, execute, tksdl, write_people

from tksdl import GRCM, KSRC, TKCRC, FaceRecognizer, load_dataset, pairwise_distances
from tksdl.pipeline.stored import read_tiles

RECIPE = {
    "name": "odd",
    "base": "paper",
    "mirror": True,
    "kernel_size": [8, 7],
    "n_atoms": 9,
    "n_hidden": 12,
    "draws": 2,
}


def stored_predictions(files):
    """Each draw's training mask, test mask, seed and answers, read with h5py alone."""
    for path in files:
        with h5py.File(path) as file:
            people = file["people"].asstr()[:]
            for split, (train, test) in enumerate(zip(file["train"], file["test"], strict=True)):
                for seed, row in zip(
                    file["random_state"][split], file["predicted"][split], strict=True
                ):
                    if not file["held_out"][split]:
                        yield train, test, int(seed), people[row[test]]


def test_predictions_are_the_estimators_on_any_number_of_cores(tmp_path):
    faces = load_dataset(write_people(tmp_path / "faces", people=12))
    project = Project(tmp_path, metrics=None, splits=2)
    recipes = {"odd": RECIPE, "robust": {"name": "robust"}}
    project.run("tables", "export", "--cores", "2", recipes=list(recipes.values()))
    lines = project.table()[["recipe", "metric"]].drop_duplicates().to_numpy()
    assert {metric for _, metric in lines} == set(METRICS)
    for row, (recipe, metric) in enumerate(lines):
        draws = list(stored_predictions(project.stored("predictions", row)))
        assert len(draws) == (4 if recipe == "robust" else 8)
        for train, test, seed, answers in draws:
            model = FaceRecognizer(recipes[recipe], metric, random_state=seed)
            model.fit(faces.images[train], faces.labels[train])
            np.testing.assert_array_equal(model.predict(faces.images[test]), answers)
        rates = [100 * np.mean(answers == faces.labels[test]) for _, test, _, answers in draws]
        by_split = np.reshape(rates, (2, 2, -1)).mean(axis=2)  # repeat, size
        rows = project.table().query("metric == @metric and recipe == @recipe")
        np.testing.assert_allclose(
            [rows.crr, rows["std"]],
            [by_split.mean(0), by_split.std(0, ddof=1)],
            rtol=1e-6,
            atol=1e-9,
        )

    serial = tmp_path / "serial"
    serial.mkdir()
    (serial / "faces").symlink_to(tmp_path / "faces")
    plain = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "--cores", "1"]
    execute([*plain, "export", "--configfile", tmp_path / "config.json"], serial)
    for name in ("splits", "predictions"):
        ours, theirs = (folder / f"results/export/{name}.csv" for folder in (tmp_path, serial))
        assert ours.read_text() == theirs.read_text()
    exported = project.table("export/predictions.csv").eval("right = 100 * (label == predicted)")
    means = exported.groupby(["recipe", "metric", "train_size"], sort=False).right.mean()
    np.testing.assert_allclose(means, project.table().crr, rtol=1e-6)


def test_many_shards_tiles_and_batches_give_the_same_results(tmp_path):
    faces = load_dataset(write_people(tmp_path / "faces"))
    (tmp_path / "Snakefile").write_text(
        "from tksdl.pipeline import sizes\n"
        "sizes._SHARD_BYTES, sizes._MOST_ROWS, sizes._BATCH_PAIRS = 2_000_000, 9, 2400\n"
        f"include: '{ROOT / 'Snakefile'}'\n"
    )
    project = Project(tmp_path, methods=["ksrc", "tkcrc2", "tksdl"])
    (tmp_path / "config.json").write_text(json.dumps(project.config))
    execute(
        [sys.executable, "-m", "snakemake", "tables", "-c2", "--configfile", "config.json"],
        tmp_path,
    )
    assert [len(project.stored(stage)) for stage in ("grcm", "distances", "codes")] == [3, 6, 2]

    sets, everything = GRCM().fit_transform(faces.images), np.arange(24)
    stored = read_tiles(project.stored("distances"), everything, everything)
    np.testing.assert_allclose(
        np.moveaxis(stored, 0, -1), pairwise_distances(sets, metric="prmhd", fusion=None)
    )
    with h5py.File(project.stored("kernel")[0]) as file:
        expected = np.exp(
            -(pairwise_distances(sets, metric="prmhd") ** 2) / file.attrs["bandwidth"]
        )
        np.testing.assert_allclose(file["kernel"], expected, rtol=1e-6)
    for row, (model, X) in enumerate([(KSRC(), faces.images), (TKCRC(strategy=2), sets)]):
        for train, test, _, answers in stored_predictions(project.stored("predictions", row)):
            np.testing.assert_array_equal(
                model.fit(X[train], faces.labels[train]).predict(X[test]), answers
            )
    assert set(project.table().splits) == {3}


def test_every_stored_file_describes_itself(project):
    project.run("tables", "--notemp", recipes=[{"classifier": "svm"}])
    files = list(project.results.glob("cache/*/*/*.h5"))
    assert len(files) == 8
    guide = (ROOT / "results/README.md").read_text(encoding="utf-8")
    for path in files:
        with h5py.File(path) as file:
            stage = path.parents[1].name
            assert (file.attrs["kind"], file.attrs["format_version"]) == (stage, 2)
            assert stage in json.loads(file.attrs["settings"])
            assert (file["names"].asstr()[5], file["labels"].asstr()[5]) == ("p1/1.png", "p1")
            datasets = {name: item for name, item in file.items() if isinstance(item, h5py.Dataset)}
            assert all(item.fletcher32 and f"`{name}`" in guide for name, item in datasets.items())


def test_awkward_names_reach_the_report_and_no_faces_do(tmp_path):
    name = "=my {{data}} & $x_1$ 'set'"
    write_people(tmp_path / name, names=["007", "7", "NA", "Zoë", "{a} $b$"])
    done = tksdl(
        tmp_path,
        "run",
        "--data",
        tmp_path / name,
        "--config",
        "splits=2",
        "methods=[crc,tksdl]",
        "--config",
        "metrics=[chol]",
    )
    assert f"CRR (%) on {name} by" in done.stdout
    assert "Skipped training sizes 4, 5" in done.stdout
    assert set(Project(tmp_path).table().people) == {5}
    figures = {path.stem for path in tmp_path.glob("results/figures/*/*.png")}
    assert figures == {"crr", "cmc", "roc", "open_set", "timing", "filters", "kernels"}
    report = (tmp_path / "results/report.html").read_text().replace("\\u0026", "&")
    assert "data}} &amp; $x_1$" in report
    assert "Too few splits to tell" in report
    assert not any(str(folder) in report for folder in (tmp_path, ROOT, sys.prefix))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"spilts": 3}, "Did you mean `splits`?"),
        ({"datasets": ["nowhere"]}, "nowhere"),
        ({"datasets": {"path": "faces", "protocol": {"pairs": "none.txt"}}}, "none.txt"),
    ],
)
def test_a_bad_config_is_refused_before_any_job(project, changes, message):
    (refusal,) = project.run(succeeds=False, **changes).stderr.splitlines()
    assert message in refusal
    assert not project.results.exists()


def test_a_failed_job_shows_its_cause(project):
    assert "leaves nothing to test" in project.run(succeeds=False, train_sizes=[4]).stderr


def test_a_damaged_cache_file_is_an_error_and_no_table(finished):
    (codes,) = finished.stored("codes")
    with h5py.File(codes) as file:
        offset = file["atoms/0"].id.get_chunk_info(0).byte_offset
    content = bytearray(codes.read_bytes())
    content[offset] ^= 1
    codes.write_bytes(content)
    failed = finished.run("tables", succeeds=False, recipes=[{"n_hidden": 9}])
    assert f"{codes.name} is damaged" in failed.stderr
    assert "CRR" not in failed.stdout


def test_settings_and_targets_mix_on_any_command_line(finished):
    method = "methods={name: ridge, estimator: sklearn.linear_model:RidgeClassifier, "
    method += "input: codes, params: {alpha: 1e-3}}"
    finished.run("--config", "splits=2", "tables", "--config", method, "klda:pooling=std")
    asked = json.loads((finished.results / "config.json").read_text())
    assert (asked["splits"], asked["methods"][0]["params"]) == (2, {"alpha": 0.001})
    assert not (finished.results / "report.html").exists()

    plain = [sys.executable, "-m", "snakemake", "tables", "-s", ROOT / "Snakefile", "-c1"]
    plain += ["--configfile", "config.json", "--config", "splits=2", method, "klda={pooling: std}"]
    assert "Nothing to be done" in execute(plain, finished.folder).stderr


def test_a_plugin_that_raises_is_named_in_one_line(finished):
    (finished.folder / "mine.py").write_text(
        "from sklearn.svm import SVC\n"
        "class Mine(SVC):\n"
        "    def fit(self, X, y):\n"
        "        raise KeyError('oops')\n"
    )
    method = {"name": "mine", "estimator": "mine.py:Mine", "input": "codes"}
    lines = finished.run("tables", succeeds=False, methods=[method]).stderr.splitlines()
    assert "The method `mine` failed, at mine.py line 4: KeyError: 'oops'." in lines
    assert len([line for line in lines if line and "jobs done" not in line]) == 2  # and the log


def test_a_job_keeps_to_its_threads(project, monkeypatch):
    monkeypatch.delenv("TKSDL_SERVER", raising=False)  # so that the run starts its own
    (project.folder / "spy.py").write_text(
        "from tksdl.hardware.threads import thread_budget\n"
        "from threadpoolctl import threadpool_info\n"
        "def embed(matrix):\n"
        "    limits = {thread_budget(), *(pool['num_threads'] for pool in threadpool_info())}\n"
        "    print(*limits, file=open('threads.txt', 'a'))\n"
        "    return matrix\n"
    )
    project.environment = {"OMP_NUM_THREADS": "2", "OPENBLAS_NUM_THREADS": "2"}
    project.run("tables", "--cores", "2", metrics=[{"name": "spy", "embedding": "spy.py:embed"}])
    assert set((project.folder / "threads.txt").read_text().split()) == {"1"}
