"""`tksdl identify`: a model and images → likely names, as CSV."""

import csv
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from tksdl.arrays import Array, Floats
from tksdl.datasets.columns import BOX
from tksdl.datasets.decoding import is_image, is_named_as_image
from tksdl.datasets.entries import Entry, LeftOut
from tksdl.datasets.files import disk_file
from tksdl.datasets.probes import read_probes
from tksdl.datasets.sources import find_entries
from tksdl.errors import InputError
from tksdl.faces.framing import Framing
from tksdl.recognition.recognizer import FaceRecognizer
from tksdl.settings.datasets import Dataset
from tksdl.text import spreadsheet, user_path

UNKNOWN = "unknown"


def identify(
    model: Path,
    images: list[str],
    top: int,
    min_score: float | None,
    crop: bool | None,
    all_faces: bool,
) -> int:
    """Answer for every image that can be read. The status is 1 if any cannot."""
    recognizer = FaceRecognizer.load(model)
    people = np.array([_as_text(label) for label in recognizer.classes_.tolist()])
    if min_score is not None and UNKNOWN in people:
        raise InputError(
            f"{model} knows a person `{UNKNOWN}`, which --min-score says of strangers. Rename them."
        )
    framing = recognizer.framing_
    if crop is not None:
        framing = Framing("photos" if crop else "whole", framing.shape, framing.target)

    entries: list[Entry] = []
    faults = []
    with ExitStack() as stack:
        for path in images:
            try:
                entries += _probes(path, stack)
            except InputError as fault:
                faults.append(str(fault))
        framed = read_probes(entries, framing, recognizer.whites_, all_faces=all_faces)
    faults += [
        f"{e.place} {framed.damaged[e]}. Replace it." for e in entries if e in framed.damaged
    ]
    faults += [
        f"{e.place}: {framed.faceless[e]}. Crop it and pass --no-crop, or pass --all-faces."
        for e in entries
        if e in framed.faceless
    ]

    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["image", "rank", "label", "score", *BOX])
    if faces := [(e.place, face) for e in entries for face in framed.faces.get(e, [])]:
        scores = recognizer.match_framed(np.stack([face.image for _, face in faces]))
        for (name, face), row in zip(faces, scores, strict=True):
            for rank, (label, score) in enumerate(_answers(people, row, top, min_score), start=1):
                answer = [rank, spreadsheet(label), f"{score:.4f}"]
                table.writerow([spreadsheet(name), *answer, *face.box])
    for fault_line in faults:
        print(fault_line, file=sys.stderr)
    return 1 if faults else 0


def _as_text(label: object) -> str:
    return label.decode(errors="backslashreplace") if isinstance(label, bytes) else str(label)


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
    people: Array, scores: Floats, top: int, min_score: float | None
) -> Iterator[tuple[str, float]]:
    best = np.argsort(-scores, kind="stable")[:top]
    passing = [index for index in best if min_score is None or scores[index] >= min_score]
    yield from [(people[index], scores[index]) for index in passing] or [(UNKNOWN, scores[best[0]])]
