"""What reruns, and what does not."""

import os
import shutil

import pytest
from support import ROOT, orl_faces, save

from tksdl.pipeline.job import SERVER

STAGES = ["images", "gabor", "grcm", "distances", "kernel", "codes", "predictions", "scores"]


def stages_run(project, **changes):
    jobs = project.jobs("tables", **changes)
    return [stage for stage in STAGES if stage in jobs]


def stages_due(project, *targets):
    """By a dry run."""
    due = project.run(*targets or ["tables"], "--dry-run").stdout.partition("Job stats:")[2]
    return [stage for stage in STAGES if f"\n{stage} " in due]


def from_stage(stage):
    return STAGES[STAGES.index(stage) :]


def edit(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), encoding="utf-8")


def test_settings_rerun_their_stage_and_what_follows(finished):
    first = finished.table()
    assert not list(finished.results.glob("cache/gabor/*/*.h5"))
    finished.run("tables", "--dry-run", recipes=[{"n_hidden": 3}])
    for image in finished.folder.glob("faces/*/*"):
        image.chmod(0o400)
    assert not finished.jobs("tables")  # after a copy, a dry run and a chmod

    assert stages_run(finished, recipes=[{"n_hidden": 3}]) == from_stage("predictions")
    assert (finished.table().crr < first.crr).all()

    # Everything is cached and older than the tables, and Snakemake has forgotten what made them.
    shutil.rmtree(finished.folder / ".snakemake")
    assert stages_run(finished) == ["scores"]
    assert finished.table().equals(first)

    assert stages_run(finished, recipes=[{"n_atoms": 3}]) == from_stage("codes")
    jobs = finished.jobs("tables", metrics=["prmhd", "chol"])
    assert [jobs[stage] for stage in STAGES] == [0, 0, 0, 1, 1, 1, 1, 1]
    assert finished.jobs("tables", "--forcerun", "codes")["predictions"] == 1


def test_a_changed_image_reruns_everything(finished):
    added = save(orl_faces()[0, 9, ::3, ::3], finished.folder / "faces/p0/new.bmp")
    assert stages_run(finished) == STAGES

    before = added.stat()
    save(orl_faces()[0, 8, ::3, ::3], added)  # the same size, and then the same time
    os.utime(added, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "images" in stages_due(finished)

    shutil.rmtree(finished.folder / "faces/p5")
    finished.run("results/tables/crr.csv")
    assert set(finished.table().people) == {5}


@pytest.fixture
def own_copy(finished, monkeypatch):
    """The finished project, to be run by another copy of the package."""
    monkeypatch.delenv(SERVER, raising=False)
    for name in ("src", "workflow", "config", "envs", "profiles"):
        shutil.copytree(ROOT / name, finished.folder / "copy" / name)
    shutil.copy(ROOT / "Snakefile", finished.folder / "copy")
    finished.environment = {"PYTHONPATH": str(finished.folder / "copy/src")}
    return finished


def test_edited_code_or_rules_rerun_their_stage_and_what_follows(own_copy):
    package, rules = own_copy.folder / "copy/src/tksdl", own_copy.folder / "copy/workflow/rules"
    edit(package / "features/gabor.py", '"""', '# A comment\n"""Reworded. ')
    edit(package / "features/gabor.py", "\ndef ", "\ndef unused() -> None: ...\ndef ")
    edit(rules / "kernels.smk", '    """One tile', '    # A comment\n    """A tile')
    edit(rules / "images.smk", "threads: 2", "threads: 3")
    assert stages_due(own_copy) == []

    for file, old, new, stage in [
        (package / "reporting/published.csv", "65.83", "65.84", "scores"),
        (package / "learning/elm.py", "2**31", "2**30", "predictions"),
        (rules / "learning.smk", "&>{log}", "&>{log}; true", "codes"),
        (
            rules / "kernels.smk",
            "job=STAGES.kernel.job,",
            "job=STAGES.kernel.job, more=1,",
            "kernel",
        ),
        (package / "geometry/prmhd.py", "\nimport", "\nprint()\nimport", "distances"),
    ]:
        edit(file, old, new)
        assert stages_due(own_copy) == from_stage(stage)


def test_a_new_version_of_a_library_reruns_what_calls_it(finished):
    finished.environment = {"PYTHONPATH": str(finished.folder)}
    for library, due in [("matplotlib", []), ("tabulate", []), ("numba", ["images"])]:
        (info := finished.folder / f"{library}-99.dist-info").mkdir()
        (info / "METADATA").write_text(f"Name: {library}\nVersion: 99\n")
        if library == "tabulate":
            assert {"typeset", "scores"} & {*finished.jobs("tables")} == {"typeset"}
        else:  # A dry run cannot see past the images.
            assert stages_due(finished)[:1] == due


def test_experiments_and_sweeps_share_the_cache_and_prune_keeps_theirs(finished):
    finished.run("tables", recipes=[{"n_atoms": 2}])
    (abandoned,) = finished.stored("codes")
    finished.run("tables")
    (kept,) = finished.stored("codes")

    sweeps = {"bandwidth": [50, 500], "n_hidden": [3, 1000]}
    jobs = finished.jobs("sweeps", experiment="study", sweeps=sweeps)
    assert [jobs[stage] for stage in STAGES] == [0, 0, 0, 0, 2, 2, 3, 0]
    swept = (
        finished.table("study/tables/sweeps.csv").set_index(["parameter", "value"]).sort_index().crr
    )
    assert swept["n_hidden", 1000].tolist() == finished.table().crr.tolist()
    assert swept["n_hidden", 3].mean() < swept["n_hidden", 1000].mean()
    assert (finished.results / "study/figures/faces/sweeps.pdf").exists()

    before = set(finished.results.glob("cache/*/*/*"))
    finished.run("prune")
    assert kept.exists()
    lost = before - set(finished.results.glob("cache/*/*/*"))
    assert (abandoned in lost, len(lost)) == (True, 2)  # and its predictions


def test_editing_a_plugin_or_what_it_imports_reruns_only_what_uses_it(project):
    examples = shutil.copytree(ROOT / "examples", project.folder / "examples")
    (helper := examples / "tools/helper.py").parent.mkdir()
    helper.write_text("LEVEL = 1\n")
    edit(examples / "plugins.py", "import numpy", "from tools import helper\nimport numpy")
    example = ["tables", "--configfile", "examples/plugins.yaml"]
    project.config = {"datasets": ["faces"], "recipes": ["paper"], "train_sizes": [1], "splits": 2}
    project.run(*example, "results/plugins/figures/faces/timing.png")

    rates = project.table("plugins/tables/crr.csv").set_index(["method", "metric"]).crr
    methods, metrics = ["tksdl", "tkcrc1", "neighbour", "ridge"], {"prmhd", "stein", "root"}
    assert set(rates.index) == {(method, metric) for method in methods for metric in metrics}
    assert rates.min() > 60
    assert set(project.table("plugins/tables/timing.csv").metric) == metrics
    assert len(project.table("plugins/tables/differences.csv")) == 12 * 11 / 2

    edit(examples / "plugins.py", "import helper", "import helper  # A comment")
    assert not project.jobs(*example)
    edit(helper, "1", "2")
    jobs = project.jobs(*example)
    assert [jobs[stage] for stage in STAGES] == [0, 0, 0, 2, 2, 2, 2 * 4 + 1, 1]
