"""Measure both recipes, OpenCV's recognisers and each part of `robust`, for docs/results.md.

Usage: python benchmarks/accuracy.py YALE CMU   with your copies of the two sets.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from tabulate import tabulate

from tksdl import FaceRecognizer, Faces, load_dataset
from tksdl.arrays import Array, Floats
from tksdl.evaluation.splits import Split, random_split
from tksdl.features.images import with_variants
from tksdl.recognition.assessment import assess
from tksdl.recognition.factory import build_pipeline
from tksdl.settings.recipes import Recipe

PAGE = Path(__file__).parents[1] / "docs/results.md"
MARKER = "<!-- The rest is written by `make accuracy`. -->\n"
SEED = 2027  # No setting was chosen on these splits.
SIZES = (1, 2, 3, 5)
ABLATIONS: dict[str, dict[str, Any]] = {
    "nothing": {},
    "the `detail` view": {"views": ["pixels"]},
    "the `pixels` view": {"views": ["detail"]},
    "learned view weights": {"weight_power": 0},
    "mirror images": {"mirror": False},
    "zero-mean filters": {"zero_mean": False},
    "repeated edges": {"border": "zeros"},
    "local contrast": {"local_contrast": 0},
    "the regions' means": {"with_mean": False},
    "the 4x2 grid, for the paper's regions": {"regions": ["1x1", "1x2", "2x1"]},
    "its learner settings, for the paper's": {
        key: Recipe.model_fields[key].default
        for key in ("bandwidth_scale", "n_atoms", "sparsity_scale", "n_hidden", "elm_ridge")
    },
}

Predictor = Callable[[Split], Array]


def by_recipe(faces: Faces, base: str, **changes: Any) -> Predictor:
    recipe = Recipe.parse({"base": base, **changes}, base)
    sets = build_pipeline(recipe)[0].transform(with_variants(faces.images, recipe.mirror))
    labels = faces.labels.repeat(1 + recipe.mirror)

    def predict(split: Split) -> Array:
        rows, learner = split.rows(1 + recipe.mirror), build_pipeline(recipe, split.repeat)[1:]
        return learner.fit(sets[rows.train], labels[rows.train]).predict(sets[rows.test])

    return predict


def by_opencv(faces: Faces, create: Callable[[], Any], split: Split) -> Array:
    people, labels = np.unique(faces.labels, return_inverse=True)
    model = create()
    model.train(list(faces.images[split.train]), labels[split.train].astype(np.int32))
    return people[[model.predict(image)[0] for image in faces.images[split.test]]]


def crr(faces: Faces, predict: Predictor, splits: int, sizes: tuple[int, ...] = SIZES) -> Floats:
    drawn = [[random_split(faces.labels, size, i, SEED) for i in range(splits)] for size in sizes]
    return 100 * np.mean(
        [[np.mean(predict(s) == faces.labels[s.test]) for s in row] for row in drawn], axis=1
    )


def cell(rates: Floats) -> str:
    return " / ".join(f"{rate:.2f}" for rate in rates)


def section(heading: str, caption: str, header: list[str], rows: list[list[Any]]) -> str:
    return (
        f"## {heading}\n\n{caption}\n\n{tabulate(rows, header, 'github', disable_numparse=True)}\n"
    )


def comparison(sets: dict[str, Faces]) -> str:
    columns = []
    for faces in sets.values():
        paper, robust = (crr(faces, by_recipe(faces, name), 50) for name in ("paper", "robust"))
        ratio = np.prod((100 - robust[:3]) / (100 - paper[:3])) ** (1 / 3)
        lbph = crr(faces, partial(by_opencv, faces, cv2.face.LBPHFaceRecognizer_create), 10)
        fisher = crr(
            faces, partial(by_opencv, faces, cv2.face.FisherFaceRecognizer_create), 10, SIZES[1:]
        )
        columns.append(
            [cell(lbph), f"- / {cell(fisher)}", cell(paper), cell(robust), f"{ratio:.2f}"]
        )
    names = ["OpenCV LBPH", "OpenCV Fisherfaces", "`paper`, PRMHD", "`robust`", "error ratio"]
    caption = (
        "CRR (%) from 1 / 2 / 3 / 5 training images, over 50 splits; for OpenCV, the first 10.\n"
        "Fisherfaces needs two images a person. The last row is `robust`'s errors over `paper`'s,\n"
        "as the geometric mean over 1, 2 and 3 images."
    )
    return section(
        "Recognition rates", caption, ["", *sets], list(zip(names, *columns, strict=True))
    )


def ablation(sets: dict[str, Faces]) -> str:
    yale = sets["Extended Yale B"]
    sets = sets | {"Extended Yale B": Faces(yale.images[::4], yale.labels[::4], yale.names[::4])}
    rows = [
        [
            name,
            *(
                cell(100 - crr(f, by_recipe(f, "robust", **changes), 20, (1, 2)))
                for f in sets.values()
            ),
        ]
        for name, changes in ABLATIONS.items()
    ]
    caption = "Errors (%) from 1 / 2 training images, over 20 splits, on every fourth Yale image."
    return section("What each part is worth", caption, ["`robust` without", *sets], rows)


def photos(cmu: str) -> str:
    faces = load_dataset(cmu, pattern=r"([^/_]+)_straight_", crop=True)
    rows = [
        [f"`{name}`", cell(crr(faces, by_recipe(faces, name), 50))] for name in ("paper", "robust")
    ]
    caption = (
        f"CRR (%) on {len(faces.images)} frontal CMU photos, cropped automatically, over 50 splits."
    )
    return section("Cropped photos", caption, ["recipe", "1 / 2 / 3 / 5 images"], rows)


def rejections(orl: Faces, size: int) -> Iterator[Floats]:
    for repeat in range(10):
        split = random_split(orl.labels, size, repeat, SEED)
        known = np.isin(
            orl.labels, np.random.default_rng(repeat).permutation(orl.labels[::10])[:30]
        )
        train, test = (rows[known[rows]] for rows in (split.train, split.test))
        gallery = Faces(orl.images[train], orl.labels[train], orl.names[train])
        model = FaceRecognizer(random_state=0).fit(gallery)
        least = assess(model, gallery).min_score()
        yield np.array(
            [
                np.mean(model.match_scores(orl.images[rows]).max(axis=1) < least)
                for rows in (~known, test)
            ]
        )


def strangers(orl: Faces) -> str:
    rows = [
        [size, *(f"{100 * r:.1f}" for r in np.mean([*rejections(orl, size)], axis=0))]
        for size in (1, 2, 5)
    ]
    caption = (
        "Images (%) that the suggested `--min-score` rejects, with 30 ORL people enrolled and the\n"
        "other 10 as strangers, over 10 draws."
    )
    return section(
        "Strangers", caption, ["images a person", "of strangers", "of known people"], rows
    )


def main(yale: str, cmu: str) -> None:
    sets = {
        "ORL": load_dataset("orl"),
        "Extended Yale B": load_dataset(yale),
        "CMU, whole frames": load_dataset(cmu, crop=False),
    }
    sections = []
    for measure in (
        partial(comparison, sets),
        partial(ablation, sets),
        partial(photos, cmu),
        partial(strangers, sets["ORL"]),
    ):
        sections.append(measure())
        print(sections[-1], flush=True)
    introduction = PAGE.read_text(encoding="utf-8").partition(MARKER)[0]
    PAGE.write_text("\n".join([introduction + MARKER, *sections]), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
