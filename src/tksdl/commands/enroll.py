"""`tksdl enroll`: a gallery → a new or a larger model, and what was measured of it."""

import shlex
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from tksdl.arrays import Array, Indices
from tksdl.atomic import check_writable
from tksdl.commands.models import changing, label_text, summary
from tksdl.datasets.account import headline, left_out_lines
from tksdl.datasets.faces import Faces
from tksdl.datasets.loading import Enrolment, read
from tksdl.datasets.sources import check_not_source
from tksdl.errors import InputError
from tksdl.recognition.assessment import held_out, mislabelled
from tksdl.recognition.recognizer import FaceRecognizer
from tksdl.settings.datasets import Dataset
from tksdl.settings.recipes import DEFAULT_RECIPE, Recipe
from tksdl.text import counted


def enroll(
    data: str,
    reading: dict[str, Any],
    output: Path | None,
    update: Path | None,
    force: bool,
    **settings: str | None,
) -> int:
    dataset = Dataset.parse({"path": data, **reading}, "data")
    if update:
        given = [
            key for key in (*settings, "crop", "size") if (settings | reading).get(key) is not None
        ]
        if given:
            raise InputError(f"--update keeps the settings of {update}. Leave out --{given[0]}.")
        model, new = _update(dataset, update)
    else:
        assert output
        model = _create(dataset, output, force, **settings)
        new = np.arange(len(model.roster_))
    print(f"Model: {update or output}, {summary(model)}", flush=True)
    for line in _measured(model, new, str(update or output)):
        print(line, flush=True)
    return 0


def _create(
    dataset: Dataset,
    output: Path,
    force: bool,
    recipe: str | None,
    metric: str | None,
    background: str | None,
) -> FaceRecognizer:
    model = FaceRecognizer(recipe or DEFAULT_RECIPE, metric, random_state=0)
    # Refuse a misspelt one before reading any image.
    settings = Recipe.parse(model.recipe, "--recipe").changed(
        **{"metrics": metric} if metric else {}
    )
    others = Dataset.parse(background, "--background") if background else None
    for source in filter(None, (dataset, others)):
        check_not_source(output, source)
    check_writable(output, force)
    faces = _read(dataset, Enrolment(model.most_images(settings)))
    model.fit(faces, background=read(others) if others else None).save(output, overwrite=force)
    print(f"Enrolled {headline(faces.account())}")
    return model


def _update(dataset: Dataset, path: Path) -> tuple[FaceRecognizer, Indices]:
    with changing(path) as model:
        most, before = model.most_images(model.recipe_), len(model.roster_)
        faces = _read(dataset, Enrolment(most, model.framing_, model.whites_))
        model.add(replace(faces, labels=_as_in_model(faces.labels, model.classes_, path)))
    new = np.arange(before, len(model.roster_))
    had = f"; it had the other {again:,} already" if (again := len(faces.images) - len(new)) else ""
    people = counted(len(set(model.roster_.people[new])), "person", "people")
    print(f"Added {counted(len(new), 'image')} of {people}{had}.")
    return model, new


def _read(dataset: Dataset, enrolment: Enrolment) -> Faces:
    faces = read(dataset, enrolment)
    for line in left_out_lines({"left_out": faces.left_out}):
        print(f"Left out {line}", file=sys.stderr)
    return faces


def _as_in_model(names: Array, known: Array, path: Path) -> Array:
    """Folders give text, and a model from Python may have numbers."""
    labels = {label_text(label): label for label in known.tolist()}
    spellings, kind = {text.casefold(): text for text in labels}, type(known.tolist()[0])
    for name in set(names.tolist()) - labels.keys():
        if other := spellings.get(name.casefold()):
            raise InputError(f"{path} has `{other}`, and these have `{name}`. Use one spelling.")
        if kind not in (str, bytes) and not (name.isdecimal() and str(int(name)) == name):
            raise InputError(f"{path} knows people by plain numbers. Give `{name}` one too.")
        labels[name] = name.encode() if kind is bytes else kind(name)
    return np.array([labels[name] for name in names.tolist()], dtype=object)


def _measured(model: FaceRecognizer, new: Indices, path: str) -> Iterator[str]:
    roster, strangers = model.roster_, model.stranger_scores_
    tested, right, named = held_out(roster, model.min_score_, model.random_state)
    if tested:
        yield (
            f"Held out: {right} of {counted(tested, 'image')} recognised, "
            f"{named} of them above the threshold."
        )
    else:
        yield "Held out: nobody has a second image to test."
    if len(strangers):
        yield (
            f"As strangers, with their own person left out: {np.sum(strangers < model.min_score_)} "
            f"of {len(strangers)} images turned away. These also helped to set the threshold."
        )
    else:
        yield "As strangers: nothing was tested, since that takes three people."
    if suspects := list(mislabelled(roster, model.pipeline_, model.min_score_, new)):
        yield f"These look mislabelled. To remove one: tksdl forget {shlex.quote(path)} PHOTO"
    for photo, other in suspects:
        own, likelier = map(label_text, roster.labels[[roster.people[photo], other]].tolist())
        yield f"  {roster.names[photo]}: enrolled as {own}, but looks like {likelier}"
