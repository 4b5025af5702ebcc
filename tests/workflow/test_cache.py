"""What reruns, and what does not."""

import os
import shutil

from support import ROOT, orl_faces, save

STAGES = ["images", "gabor", "grcm", "distances", "kernel", "codes", "predictions", "scores"]


def stages_run(project, **changes):
    jobs = project.jobs("tables", **changes)
    return [stage for stage in STAGES if stage in jobs]


def from_stage(stage):
    return STAGES[STAGES.index(stage) :]


def test_settings_rerun_their_stage_and_what_follows(project):
    assert stages_run(project) == STAGES
    first = project.table()
    assert not list(project.results.glob("cache/gabor/*/*.h5"))
    assert not project.jobs("tables")

    project.run("tables", "--dry-run", recipes=[{"n_hidden": 3}])
    assert not project.jobs("tables")

    assert stages_run(project, recipes=[{"n_hidden": 3}]) == from_stage("predictions")
    assert (project.table().crr < first.crr).all()

    # Everything is cached and older than the tables, and Snakemake has forgotten what made them.
    shutil.rmtree(project.folder / ".snakemake")
    assert stages_run(project) == ["scores"]
    assert project.table().equals(first)

    assert stages_run(project, recipes=[{"n_atoms": 3}]) == from_stage("codes")
    jobs = project.jobs("tables", metrics=["prmhd", "chol"])
    assert [jobs[stage] for stage in STAGES] == [0, 0, 0, 1, 1, 1, 1, 1]


def test_a_changed_image_reruns_everything(project):
    project.run("tables")
    added = save(orl_faces()[0, 9, ::3, ::3], project.folder / "faces/p0/new.bmp")
    assert stages_run(project) == STAGES

    before = added.stat()
    save(orl_faces()[0, 8, ::3, ::3], added)  # the same size, and then the same time
    os.utime(added, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert stages_run(project) == STAGES

    shutil.rmtree(project.folder / "faces/p5")
    project.run("results/tables/crr.csv")
    assert set(project.table().people) == {5}


def test_edited_code_reruns_its_stage_and_what_follows(project):
    for name in ("src", "workflow", "config", "envs", "profiles"):
        shutil.copytree(ROOT / name, project.folder / "copy" / name)
    shutil.copy(ROOT / "Snakefile", project.folder / "copy")
    project.environment = {"PYTHONPATH": str(project.folder / "copy/src")}
    project.run("tables")
    for module, stage in {
        "src/tksdl/learning/elm.py": "predictions",
        "workflow/scripts/codes.py": "codes",
        "src/tksdl/geometry/prmhd.py": "distances",
        "src/tksdl/reporting/published.csv": "scores",
    }.items():
        with (project.folder / "copy" / module).open("a") as source:
            source.write("\n")
        assert stages_run(project) == from_stage(stage)


def test_experiments_and_sweeps_share_the_cache_and_prune_keeps_theirs(project):
    project.run("tables", recipes=[{"n_atoms": 2}])
    (abandoned,) = project.stored("codes")
    project.run("tables")
    (kept,) = project.stored("codes")

    sweeps = {"bandwidth": [50, 500], "n_hidden": [3, 1000]}
    jobs = project.jobs("sweeps", experiment="study", sweeps=sweeps)
    assert [jobs[stage] for stage in STAGES] == [0, 0, 0, 0, 2, 2, 3, 0]
    swept = (
        project.table("study/tables/sweeps.csv").set_index(["parameter", "value"]).sort_index().crr
    )
    assert swept["n_hidden", 1000].tolist() == project.table().crr.tolist()
    assert swept["n_hidden", 3].mean() < swept["n_hidden", 1000].mean()
    assert (project.results / "study/figures/faces/sweeps.pdf").exists()

    project.run("prune")
    assert kept.exists()
    assert not abandoned.exists()
    assert not project.jobs("sweeps", experiment="study", sweeps=sweeps)
    assert not project.jobs("tables")


def test_editing_a_plugin_reruns_only_what_uses_it(project):
    shutil.copytree(ROOT / "examples", project.folder / "examples")
    example = ["tables", "--configfile", "examples/plugins.yaml"]
    project.config = {"datasets": ["faces"], "recipes": ["paper"], "train_sizes": [1], "splits": 2}
    project.run(*example, "results/plugins/figures/faces/timing.png")

    rates = project.table("plugins/tables/crr.csv").set_index(["method", "metric"]).crr
    methods, metrics = ["tksdl", "tkcrc1", "nearest", "ridge"], {"prmhd", "stein", "root"}
    assert set(rates.index) == {(method, metric) for method in methods for metric in metrics}
    assert rates.min() > 60
    assert set(project.table("plugins/tables/timing.csv").metric) == metrics
    assert len(project.table("plugins/tables/differences.csv")) == 12 * 11 / 2

    with (project.folder / "examples/plugins.py").open("a") as source:
        source.write("\n")
    jobs = project.jobs(*example)
    assert [jobs[stage] for stage in STAGES] == [0, 0, 0, 2, 2, 2, 2 * 4 + 1, 1]
