"""Read a data set of any kind, and account for every file."""

from collections import Counter
from contextlib import ExitStack
from os import PathLike, fspath
from typing import Any

import numpy as np

from tksdl.datasets.copies import without_reduced, without_repeats
from tksdl.datasets.entries import Entry, LeftOut
from tksdl.datasets.faces import Faces
from tksdl.datasets.framing import Framed, Framing, frame
from tksdl.datasets.sources import find_entries
from tksdl.errors import InputError
from tksdl.features.images import as_bytes
from tksdl.limits import check_training_size
from tksdl.settings.datasets import ORL, Dataset
from tksdl.text import counted, natural_order


def load_dataset(path: str | PathLike[str], **options: Any) -> Faces:
    """Read `"orl"`, a folder, a zip or tar, a MATLAB file, or a CSV or TSV sheet.

    `options` are the data set keys of a config, such as `pattern`, `crop`, `size` and `exclude`.
    docs/your-data.md describes the layouts.

    >>> load_dataset("orl")
    <Faces: 400 images of 40 people, 112 x 92>
    """
    return read(Dataset.parse({"path": fspath(path), **options}, "dataset"))


def read(dataset: Dataset, *, gallery: bool = False) -> Faces:
    """A `gallery` is for training alone, so it leaves out the test side of a fixed split."""
    left_out = LeftOut()
    with ExitStack() as stack:
        entries = without_reduced(find_entries(dataset, left_out, stack), left_out)
        if gallery:
            entries = left_out.sift(
                entries, lambda e: "a test image" if e.in_training is False else None
            )
            check_training_size(len(entries))
        _check_people(entries, dataset, left_out)
        framed = frame(entries, Framing(dataset.crop, dataset.size))
    if framed.damaged:
        lines = (
            f"{entry.place} {framed.damaged[entry]}. Replace the file, or list it under `exclude`."
            for entry in entries
            if entry in framed.damaged
        )
        raise InputError("\n".join(lines))
    left_out.sift(entries, framed.faceless.get)
    entries = without_repeats(framed, left_out)
    _check_people(entries, dataset, left_out)
    whole = dataset.crop is False and dataset.path != ORL
    return _assemble(entries, framed, left_out, whole)


def _check_people(entries: list[Entry], dataset: Dataset, left_out: LeftOut) -> None:
    if not dataset.anonymous and (nameless := next((e for e in entries if not e.label), None)):
        raise InputError(
            f"{nameless.place} has no person. Give `pattern` a group for one, or set `anonymous`."
        )
    people = {entry.label or entry.name for entry in entries}
    if len(people) < 2:
        found = f"only one person, `{min(people)}`" if people else "no usable images"
        reasons = Counter(left_out.values()).most_common(2)
        why = "".join(f" {counted(count, 'file')} left out: {reason}." for reason, count in reasons)
        raise InputError(
            f"{dataset.path} holds {found}.{why} Give two or more people a sub-folder each, "
            "or start each file's name with the person's."
        )
    spellings: dict[str, str] = {}
    for person in sorted(people):
        if (first := spellings.setdefault(person.casefold(), person)) != person:
            raise InputError(
                f"{dataset.path} has both `{first}` and `{person}`. Use one spelling a person."
            )
    trained = {entry.label or entry.name for entry in entries if entry.in_training is not False}
    if strangers := sorted(people - trained):
        raise InputError(
            f"{dataset.path} tests people that it does not train on: {', '.join(strangers[:5])}. "
            "Mark one of each person's images `train`, or remove them."
        )


def _assemble(entries: list[Entry], framed: Framed, left_out: LeftOut, whole: bool) -> Faces:
    ages, sides = [entry.age for entry in entries], [entry.in_training for entry in entries]
    return Faces(
        images=np.stack([as_bytes(framed.images[entry]) for entry in entries]),
        labels=np.array([entry.label or entry.name for entry in entries]),
        names=np.array([entry.name for entry in entries]),
        left_out={name: left_out[name] for name in sorted(left_out, key=natural_order)},
        cropped=bool(framed.framing.crop),
        kept_whole=whole,
        sizes=dict(Counter("{} x {}".format(*framed.sizes[entry]) for entry in entries)),
        ages=None if set(ages) == {None} else np.array(ages, dtype=float),
        in_training=np.array(sides) if False in sides else None,
    )
