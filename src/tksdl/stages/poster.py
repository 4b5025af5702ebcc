"""Bio-Inspired Features → the KLDA poster's figures and accuracies, and its theorem checked."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.preprocessing import scale

from tksdl import store, text
from tksdl.evaluation.poster import FOLDS, Problem, age_groups, on_features, rings
from tksdl.learning.klda import KLDA
from tksdl.learning.theorem import check_theorem, scatter_matrices
from tksdl.reporting.csv_files import write_csv
from tksdl.reporting.figures import poster
from tksdl.reporting.figures.style import save, styled
from tksdl.stages.outcomes import read_json

_CLASS_SIZES = [4, 3, 4, 3]
_RING_NOISE, _RING_GAMMA = 0.08, 50  # narrow enough for K to be invertible


def _faces(record: Path, features: Path) -> Problem:
    config, X, labels = (
        read_json(record)["config"],
        store.read(features, "features"),
        store.read(features, "labels"),
    )
    if limits := config["klda"]["age_groups"]:
        classes, names = age_groups(store.read(features, "ages"), limits)
        heading = f"{config['datasets'][0]['name']}, {len(X):,} faces by age"
        return Problem(heading, X, classes, names, labels, config["seed"])
    people, classes = np.unique(labels, return_inverse=True)
    return Problem(
        "Three ORL people", X, classes, people.tolist(), np.arange(len(X)), config["seed"]
    )


def write_theorem(record: Path, features: Path, theorem: Path) -> None:
    faces = _faces(record, features)
    circles = rings(_RING_NOISE, faces.seed)
    checks = {faces.title: check_theorem(scale(faces.X), faces.y)} | {
        f"{circles.title}, gamma {gamma}": check_theorem(
            circles.X, circles.y, KLDA(gamma=gamma, alpha=0)
        )
        for gamma in (_RING_GAMMA, 0.5)
    }
    rows = [
        {
            "data": name,
            **claim._asdict(),
            "kernel_rank": check.kernel_rank,
            "premise": check.premise(),
        }
        for name, check in checks.items()
        for claim in check.claims
    ]
    write_csv(pd.DataFrame(rows), theorem)


def write_poster(
    record: Path, features: Path, accuracy: Path, summary: Path, **pictures: Path
) -> None:
    """Each picture's name is a figure and a format, as in `ridge_png`."""
    faces = _faces(record, features)
    table, confusions = faces.comparison()
    write_csv(table.reset_index(names="method"), accuracy)
    by = "person" if len(set(faces.groups)) < len(faces.y) else "image"
    caption = f"Accuracy (%) on {faces.title}, from BIF, over {FOLDS} folds split by {by}."
    summary.write_text(
        f"{text.markdown(caption)}\n\n{table.to_markdown(floatfmt='.1f')}\n", encoding="utf-8"
    )
    with styled():
        figures = _illustrations(faces.seed) | _face_figures(faces)
        figures["confusion"] = poster.confusion_figure(
            confusions, faces.names, f"{faces.title}: held out"
        )
        for name, figure in figures.items():
            save(figure, pictures[f"{name}_png"], pictures[f"{name}_pdf"])


def _illustrations(seed: int) -> dict[str, Figure]:
    circles = rings(_RING_NOISE, seed)
    projections = KLDA(gamma=_RING_GAMMA, alpha=0).fit_transform(circles.X, circles.y)
    between, within, regular = scatter_matrices(
        np.repeat(np.arange(len(_CLASS_SIZES)), _CLASS_SIZES)
    )
    matrices = {"B": between, "J": within, "J̃⁻¹B": np.linalg.solve(regular, between)}
    return {
        "separation": poster.separation_figure(circles.X, projections, circles.y, circles.names),
        "matrices": poster.matrices_figure(matrices, _CLASS_SIZES),
    }


def _face_figures(faces: Problem) -> dict[str, Figure]:
    train, test = faces.folds[0]
    projections = on_features(alpha=0).fit(faces.X[train], faces.y[train]).transform(faces.X)
    plane = np.linalg.qr(np.random.default_rng(faces.seed).normal(size=(faces.X.shape[1], 2)))[0]
    classes, overlapping = (faces.y, faces.names), rings(0.2, faces.seed)
    return {
        "random_plane": poster.plane_figure(
            scale(faces.X) @ plane, *classes, f"{faces.title}: BIF on a random plane"
        ),
        "eigenvectors": poster.eigenvectors_figure(
            projections[train], faces.y[train], faces.names, f"{faces.title}: the eigenvectors"
        ),
        "projection": poster.plane_figure(
            projections, *classes, f"{faces.title}: after KLDA", test
        ),
        "ridge": poster.ridge_figure({p.title: p.ridge_curve() for p in (faces, overlapping)}),
    }
