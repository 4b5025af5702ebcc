"""`tksdl enroll`: a gallery → a model file, and what to expect of it."""

import sys
from pathlib import Path
from typing import Any

import numpy as np

from tksdl.atomic import check_writable
from tksdl.datasets.account import headline, left_out_lines
from tksdl.datasets.loading import read
from tksdl.datasets.sources import check_not_source
from tksdl.recognition.assessment import Assessment, assess
from tksdl.recognition.recognizer import FaceRecognizer
from tksdl.settings.datasets import Dataset
from tksdl.settings.recipes import DEFAULT_RECIPE, Recipe
from tksdl.text import counted


def enroll(
    data: str,
    reading: dict[str, Any],
    output: Path,
    force: bool,
    recipe: str | None,
    metric: str | None,
) -> int:
    model = FaceRecognizer(recipe or DEFAULT_RECIPE, metric, random_state=0)
    Recipe.parse(model.recipe, "--recipe")  # Refuse a misspelt one before reading any image.
    dataset = Dataset.parse({"path": data, **reading}, "data")
    check_not_source(output, dataset)
    check_writable(output, force)
    faces = read(dataset, gallery=True)
    for line in left_out_lines(account := faces.account()):
        print(f"Left out {line}", file=sys.stderr)
    model.fit(faces).save(output, overwrite=force)
    print(f"Enrolled {headline(account)}\nModel: {output}", flush=True)
    print(*_expectations(assess(model, faces)), sep="\n")
    return 0


def _expectations(found: Assessment) -> list[str]:
    held_out = "Held out: nobody has a second image to test."
    if len(found.right):
        tested = counted(len(found.right), "image")
        held_out = f"Held out: {found.right.mean():.1%} of {tested} recognised."
    if not len(found.stranger_scores):
        return [held_out, "Suggesting a --min-score takes three people or more."]
    threshold = found.min_score()
    rejects = f"{np.mean(found.stranger_scores < threshold):.0%} of strangers"
    if len(found.right):
        rejects += f" and {np.mean(found.known_scores < threshold):.0%} of known people"
    return [
        held_out,
        f"Suggested --min-score {threshold:.3f}: with people left out, it rejects {rejects}.",
    ]
