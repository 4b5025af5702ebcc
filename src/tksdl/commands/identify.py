"""`tksdl identify`: a model and images → likely names, as CSV."""

import csv
import math
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from tksdl.commands.models import label_text
from tksdl.datasets.columns import BOX
from tksdl.datasets.decoding import is_image, is_named_as_image
from tksdl.datasets.entries import Entry, LeftOut, Picture
from tksdl.datasets.files import clean_name, disk_file
from tksdl.datasets.probes import read_probes
from tksdl.datasets.sources import find_entries
from tksdl.errors import InputError
from tksdl.faces.framing import Framed, Framing
from tksdl.recognition.earlier_models import is_earlier
from tksdl.recognition.matching import nearest_photo
from tksdl.recognition.recognizer import FaceRecognizer
from tksdl.settings.datasets import Dataset
from tksdl.text import spreadsheet, user_path

UNKNOWN = "unknown"
_COLUMNS = ["image", "rank", "label", "score", "nearest", *BOX]


def identify(
    model: Path,
    images: list[str],
    top: int,
    min_score: float | None,
    crop: bool | None,
    all_faces: bool,
) -> int:
    """Every image gets a row. One that gives no face has no label, and makes the status 1."""
    recognizer = FaceRecognizer.load(model)
    min_score = recognizer.min_score_ if min_score is None else min_score
    if min_score > -math.inf and UNKNOWN in map(label_text, recognizer.classes_.tolist()):
        raise InputError(
            f"{model} knows a person `{UNKNOWN}`, which is also the answer for strangers. "
            "Enroll them under another name, or pass --min-score -inf to name everyone."
        )
    framing = recognizer.framing_
    if crop is not None:
        framing = Framing("photos" if crop else "whole", framing.shape, framing.target)

    entries: list[Entry] = []
    faults: dict[Entry, str] = {}
    with ExitStack() as stack:
        for path in images:
            try:
                entries += _probes(path, stack)
            except InputError as fault:
                entries.append(Entry(clean_name(path), Picture(np.empty(0))))
                faults[entries[-1]] = str(fault)
        found = [entry for entry in entries if entry not in faults]
        framed = read_probes(found, framing, recognizer.whites_, all_faces=all_faces)
    faults |= {e: f"{e.place} {why}. Replace it." for e, why in framed.damaged.items()}
    remedy = "Crop it and pass --no-crop" + ("." if all_faces else ", or pass --all-faces.")
    faults |= {e: f"{e.place}: {why}. {remedy}" for e, why in framed.faceless.items()}

    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(_COLUMNS)
    faces = [face for entry in entries for face in framed.faces.get(entry, [])]
    answers = _answers(recognizer, faces, top, min_score)
    for entry in entries:
        for face in framed.faces.get(entry, []):
            for rank, answer in enumerate(next(answers), start=1):
                table.writerow([spreadsheet(entry.place), rank, *answer, *face.box])
        if entry in faults:
            table.writerow([spreadsheet(entry.place), *[""] * (len(_COLUMNS) - 1)])
            print(faults[entry], file=sys.stderr)
    return 1 if faults else 0


def _probes(path: str, stack: ExitStack) -> list[Entry]:
    """One image, or those of any data set."""
    file = disk_file(user_path(path), path)
    if user_path(path).is_file() and (is_image(file) or is_named_as_image(file)):
        return [Entry(path, file)]
    left_out = LeftOut()
    entries = find_entries(Dataset.parse(path, "image"), left_out, stack, labelled=False)
    for name, reason in left_out.items():
        print(f"Left out {Path(path) / name}: {reason}", file=sys.stderr)
    if not entries:
        raise InputError(f"{path} holds no images. Check the path.")
    return entries


def _answers(
    model: FaceRecognizer, faces: list[Framed], top: int, min_score: float
) -> Iterator[list[list[str]]]:
    """For each face, the label, score and nearest photo of each name that passes."""
    roster, labels = model.roster_, list(map(label_text, model.classes_.tolist()))
    for rows in model.described(np.stack([face.image for face in faces])):
        for row, scores in zip(rows, model.match_described(rows), strict=True):
            best = np.argsort(-scores, kind="stable")[:top]
            passing, lines = best[scores[best] >= min_score], []
            for person in passing if len(passing) else best[:1]:
                photo = (
                    "" if is_earlier(roster) else roster.names[nearest_photo(roster, row, person)]
                )
                label = labels[person] if len(passing) else UNKNOWN
                lines.append([spreadsheet(label), f"{scores[person]:.4f}", spreadsheet(photo)])
            yield lines
