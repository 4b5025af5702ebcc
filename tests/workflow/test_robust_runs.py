"""`robust` in the workflow learns what `FaceRecognizer` learns."""

import h5py
import numpy as np
import pytest
from support import Project, orl_faces, save, surrounded, write_people

from tksdl import FaceRecognizer, load_dataset


def exported_scores(project, place):
    with h5py.File(project.results / "export/scores.h5") as file:
        (row,) = file.values()
        split = [group for group in row.values() if isinstance(group, h5py.Group)][place]
        return [split[name][()] for name in ("train", "test", "scores")]


@pytest.mark.parametrize("extra", ["many splits", "background", "loose heads"])
def test_the_workflow_gives_the_recognisers_scores(tmp_path, extra):
    dataset, background = {"path": "faces"}, None
    if extra == "loose heads":
        for person, shot in np.ndindex(8, 3):
            head = surrounded(orl_faces()[person, shot], 16, seed=3 * person + shot)
            save(head, tmp_path / f"faces/p{person}/{shot}.png")
    else:
        write_people(tmp_path / "faces")
    if extra == "background":
        for person, shot in np.ndindex(5, 3):
            save(
                orl_faces()[20 + person, shot, ::3, ::3], tmp_path / f"others/p{person}/{shot}.png"
            )
        dataset["background"], background = "others", load_dataset(tmp_path / "others")
    sizes = {"splits": 20 if extra == "many splits" else 2, "train_sizes": [2], "strangers": 0}
    project = Project(tmp_path, datasets=[dataset], recipes=["robust"], metrics=None, **sizes)
    project.run("export")

    faces, (train, test, scores) = load_dataset(tmp_path / "faces"), exported_scores(project, -1)
    assert (faces.framing.kind == "heads") == (extra == "loose heads")
    model = FaceRecognizer().fit(faces.images[train], faces.labels[train], background=background)
    np.testing.assert_allclose(model.class_scores(faces.images[test]), scores, atol=2e-3)


def test_a_background_that_no_row_can_use_is_refused(project):
    done = project.run(datasets=[{"path": "faces", "background": "faces"}], succeeds=False)
    assert "No row of this run learns from" in done.stderr
