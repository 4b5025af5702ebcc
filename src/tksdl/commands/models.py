"""What the commands on a saved model share."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tksdl.atomic import locked
from tksdl.recognition.model_file import check_is_file
from tksdl.recognition.recognizer import FaceRecognizer
from tksdl.text import counted


@contextmanager
def changing(path: Path) -> Iterator[FaceRecognizer]:
    """The model, which is saved if the block succeeds. Any other change waits its turn."""
    check_is_file(path)
    with locked(path):
        yield (model := FaceRecognizer.load(path))
        model.save(path, overwrite=True)


def label_text(label: object) -> str:
    return label.decode(errors="backslashreplace") if isinstance(label, bytes) else str(label)


def summary(model: FaceRecognizer) -> str:
    people = counted(len(model.classes_), "person", "people")
    strangers = f"`unknown` below a threshold of {model.min_score_:.3f}"
    if not math.isfinite(model.min_score_):
        strangers = "it has no threshold, and so names everyone"
    return f"{counted(len(model.roster_), 'image')} of {people}; {strangers}."
