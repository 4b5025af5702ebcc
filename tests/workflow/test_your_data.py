"""Users' own data through the workflow, as docs/your-data.md describes it."""

import os
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest
from PIL import Image
from support import Project, code_blocks, execute, orl_faces, photo, save, tksdl, write_people

GUIDE = "docs/your-data.md"


def test_the_guides_commands(tmp_path):
    for person, name in enumerate(["ana", "bob", "cyd", "dee"], start=2):
        for shot in range(3):
            save(
                photo(orl_faces()[person, shot], seed=shot), tmp_path / f"photos/{name}/{shot}.jpg"
            )
    save(photo(orl_faces()[4, 5], seed=9), tmp_path / "visitor.jpg")
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    inspected, ran, identified = (
        execute(["sh", "-ec", block], tmp_path, environment=path).stdout
        for block in code_blocks(GUIDE, "sh")
    )
    assert "12 images of 4 people, cropped to the face" in inspected
    assert inspected == (tmp_path / "results/data/photos.txt").read_text()
    assert Image.open(tmp_path / "faces.png").size == (5 * 94, 3 * 126)
    assert "Skipped training sizes 3, 4, 5" in ran
    assert Project(tmp_path).table().query("method == 'tksdl'").crr.min() > 60
    assert identified.count("visitor.jpg,1,cyd,") == 2
    assert (
        "['cyd']" in execute([sys.executable, "-c", *code_blocks(GUIDE, "python")], tmp_path).stdout
    )

    save(photo(orl_faces()[7, 0]), tmp_path / "newcomers/eve/1.jpg")
    execute(["sh", "-ec", *code_blocks("docs/models.md", "sh")], tmp_path, environment=path)
    execute([sys.executable, "-c", *code_blocks("docs/models.md", "python")], tmp_path)
    assert "7 images of 3 people" in tksdl(tmp_path, "inspect", "team.h5").stdout


def test_another_workflow_loads_this_one_as_a_module(tmp_path):
    write_people(tmp_path / "photos")
    (tmp_path / "Snakefile").write_text(*code_blocks(GUIDE, "snakemake"))
    execute([sys.executable, "-m", "snakemake", "--cores", "2"], tmp_path)
    assert "| TKSDL" in (tmp_path / "results/tables/crr.md").read_text()
    assert (
        "Nothing to be done" in execute([sys.executable, "-m", "snakemake", "-c2"], tmp_path).stderr
    )


def test_a_sheets_split_is_kept_and_its_images_are_watched(project):
    rows = [
        f"faces/p{p}/{s}.png;p{p};{'train' if s < 2 else 'test'}"
        for p in range(6)
        for s in range(4)
    ]
    (project.folder / "fixed.csv").write_text("\n".join(["path;label;split", *rows]))
    (project.folder / "faces/p5/3.png").rename(project.folder / "faces/p0/more.png")
    assert (
        "p5/3.png cannot be read"
        in project.run("tables", datasets=["fixed.csv"], succeeds=False).stderr
    )

    (project.folder / "faces/p0/more.png").rename(project.folder / "faces/p5/3.png")
    assert "The split is the data's own" in project.run("tables", datasets=["fixed.csv"]).stdout
    assert project.table()[["dataset", "train_size", "splits"]].values.tolist() == [["fixed", 2, 1]]
    with h5py.File(project.stored("predictions")[0]) as file:
        np.testing.assert_array_equal(file["train"][0], np.arange(24) % 4 < 2)

    save(orl_faces()[5, 9, ::3, ::3], project.folder / "faces/p5/3.png")
    assert project.jobs("tables", datasets=["fixed.csv"])["images"] == 1


def test_the_table_shows_who_had_too_few_images(project):
    for shot in (2, 3):
        (project.folder / f"faces/p0/{shot}.png").unlink()
    assert "People in each column: 6, 5." in project.run("tables").stdout


@pytest.mark.parametrize(
    ("name", "files", "published"),
    [
        ("ar", [f"M-00{{}}-{shot:02}.bmp" for shot in [*range(1, 9), *range(14, 21)]], 71.19),
        ("feret", [f"0000{{}}b{kind}010_930831.tif" for kind in "abcdefghijk"], 81.48),
    ],
)
def test_a_licence_holder_sets_one_path(tmp_path, name, files, published):
    eyes = ""
    for person in range(3):
        for shot, file in enumerate(files):
            save(
                np.roll(orl_faces()[person, shot % 10], shot // 10),
                tmp_path / "set" / file.format(person),
            )
            eyes += f"{file.format(person)} 28 50 63 50\n"
    (tmp_path / "set/coords.txt").write_text(eyes)
    figure, small = (
        f"results/{name}/figures/{name}/timing.png",
        ["splits=2", "methods=[tksdl]", "metrics=[prmhd]"],
    )
    tksdl(
        tmp_path, "run", "tables", figure, "--configfile", name, "--data", "set", "--config", *small
    )
    table = Project(tmp_path).table(f"{name}/tables/crr.csv")
    assert (table.dataset[0], table.published[0], len(table)) == (name, published, 5)
    chosen = (tmp_path / f"results/{name}/data/{name}.images.txt").read_text().split()
    assert len(chosen) == 3 * {"ar": 14, "feret": 7}[name]
