"""What the KLDA poster shows: its theorem checked, its accuracies and its figures."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.preprocessing import scale

from tksdl.arrays import Array
from tksdl.evaluation.poster import FOLDS, Problem, on_features, rings
from tksdl.learning.klda import KLDA
from tksdl.learning.theorem import check_theorem, scatter_matrices
from tksdl.reporting.figures import poster
from tksdl.text import markdown

_CLASS_SIZES = [4, 3, 4, 3]
_RING_NOISE, _RING_GAMMA = 0.08, 50  # narrow enough for K to be invertible


def theorem_table(faces: Problem) -> pd.DataFrame:
    circles, checks = rings(_RING_NOISE, faces.seed), {}
    checks[faces.title] = check_theorem(scale(faces.X), faces.y)
    for gamma in (_RING_GAMMA, 0.5):
        model = KLDA(gamma=gamma, alpha=0)
        checks[f"{circles.title}, gamma {gamma}"] = check_theorem(circles.X, circles.y, model)
    return pd.DataFrame(
        {"data": name, **claim._asdict(), "kernel_rank": c.kernel_rank, "premise": c.premise()}
        for name, c in checks.items()
        for claim in c.claims
    )


def accuracy_page(faces: Problem, table: pd.DataFrame) -> str:
    by = "person" if len(set(faces.groups)) < len(faces.y) else "image"
    caption = f"Accuracy (%) on {faces.title}, from BIF, over {FOLDS} folds split by {by}."
    return f"{markdown(caption)}\n\n{table.to_markdown(floatfmt='.1f')}\n"


def poster_figures(faces: Problem, confusions: dict[str, Array]) -> dict[str, Figure]:
    confusion = poster.confusion_figure(confusions, faces.names, f"{faces.title}: held out")
    return _illustrations(faces.seed) | _face_figures(faces) | {"confusion": confusion}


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
