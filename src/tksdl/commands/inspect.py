"""`tksdl inspect`: what a data set holds and what was left out, or what a model holds."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tksdl.atomic import check_writable, replacing
from tksdl.datasets.account import in_words
from tksdl.datasets.files import disk_file
from tksdl.datasets.loading import read
from tksdl.datasets.sources import check_outside
from tksdl.errors import InputError
from tksdl.settings.datasets import Dataset
from tksdl.text import natural_order


def inspect(data: str, reading: dict[str, Any], contact_sheet: Path | None, force: bool) -> int:
    dataset = Dataset.parse({"path": data, **reading}, "data")
    if _is_model(dataset.location):
        if contact_sheet or reading:
            raise InputError(f"{data} is a model, which holds no pictures. Leave out the flags.")
        print(*_model_lines(dataset.location), sep="\n")
        return 0
    if contact_sheet:
        if contact_sheet.suffix.lower() not in (".png", ".jpg", ".jpeg"):
            raise InputError(f"{contact_sheet} is no name for a picture. End it in .png or .jpg.")
        check_outside(contact_sheet, dataset)
        check_writable(contact_sheet, force)
    faces = read(dataset)
    if contact_sheet:
        from tksdl.reporting.contact_sheet import draw_contact_sheet

        with replacing(contact_sheet, private=True) as temporary:
            shown = faces.images if faces.aligned is None else faces.aligned
            draw_contact_sheet(shown, faces.labels).save(temporary)
    print(in_words(dataset.name, faces.account()))
    return 0


def _is_model(path: Path) -> bool:
    """MATLAB's HDF5 files start with text of their own."""
    return path.is_file() and disk_file(path, "").read(4) == b"\x89HDF" and path.suffix != ".mat"


def _model_lines(path: Path) -> Iterator[str]:
    from tksdl.commands.models import label_text, summary
    from tksdl.recognition.earlier_models import is_earlier
    from tksdl.recognition.model_format import RECIPE_KEYS
    from tksdl.recognition.recognizer import FaceRecognizer

    model = FaceRecognizer.load(path)
    roster, framing, recipe = model.roster_, model.framing_, model.recipe_
    yield f"{path}: a model of {summary(model)}"
    yield "Framing: {}, at {} x {}".format(framing.kind, *framing.shape or ())
    yield f"Background: {'yes' if len(roster.background) else 'none'}"
    yield f"Recipe: {recipe.name}, with the metric {recipe.metrics[0].name}"
    settings = recipe.model_dump(mode="json")
    yield from (f"  {key}: {json.dumps(settings[key])}" for key in RECIPE_KEYS[1:])
    labels = list(map(label_text, model.classes_.tolist()))
    yield "\nPeople:" if is_earlier(roster) else "\nImages a person:"
    for person in sorted(range(len(labels)), key=lambda person: natural_order(labels[person])):
        if is_earlier(roster):
            yield f"  {labels[person]}"
        else:
            photos = roster.names[roster.photos_of[person]]
            yield f"{len(photos):6}  {labels[person]}"
            yield from (f"          {name}" for name in photos if name)
