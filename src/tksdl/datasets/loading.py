"""Read a data set of any kind, and account for every file."""

from collections import Counter
from contextlib import ExitStack
from os import PathLike, fspath
from typing import Any, NamedTuple

import numpy as np

from tksdl.arrays import Array
from tksdl.datasets import feret
from tksdl.datasets.copies import find_copies, find_equal
from tksdl.datasets.entries import Entry, LeftOut, Picture
from tksdl.datasets.faces import Faces
from tksdl.datasets.framer import Framer, refusal
from tksdl.datasets.selection import chosen
from tksdl.datasets.sources import find_entries, level_of
from tksdl.errors import InputError
from tksdl.faces.framing import Framing
from tksdl.features.images import Whites
from tksdl.limits import check_training_size
from tksdl.settings.datasets import ORL, Dataset
from tksdl.settings.model import Level
from tksdl.text import counted, natural_list, natural_order

_A_FEW = 24


def load_dataset(path: str | PathLike[str], **options: Any) -> Faces:
    """Read `"orl"`, a folder, a zip or tar, a MATLAB or `.npz` file, or a CSV, TSV or Excel sheet.

    `options` are the data set keys of a config, such as `pattern`, `crop`, `size` and `exclude`.
    docs/your-data.md describes the layouts.

    >>> load_dataset("orl")
    <Faces: 400 images of 40 people, 112 x 92>
    """
    return read(Dataset.parse({"path": fspath(path), **options}, "dataset"))


class Enrolment(NamedTuple):
    """Images for training alone, so that the test side of a fixed split is left out."""

    most: int  # images
    framing: Framing | None = None  # of a model that they join. One person is then enough.
    whites: Whites | None = None


def read(dataset: Dataset, enrolment: Enrolment | None = None) -> Faces:
    left_out, joined = LeftOut(), enrolment.framing if enrolment else None
    framer = Framer(
        joined or _asked(dataset), every_photo=bool(dataset.pairs), joining=bool(joined)
    )
    framer.reader.whites = enrolment.whites or None if enrolment else None
    is_enough = joined or (not enrolment and (dataset.pattern or dataset.person))
    fewest = 1 if is_enough else 2
    with ExitStack() as stack:
        pool = find_entries(dataset, left_out, stack, lone=bool(joined))
        if (level := level_of(dataset)) != "images":
            return _as_given(chosen(pool, dataset, left_out), level, left_out, dataset, fewest)
        if enrolment:
            pool = left_out.sift(pool, lambda e: "a test image" if e.in_training is False else None)
        while True:
            entries = chosen(pool, dataset, unchosen := LeftOut())
            if enrolment:
                check_training_size(len(entries), enrolment.most)
            _check_people(entries, dataset, left_out | unchosen, fewest)
            unusable = _unusable(entries, framer)
            if dataset.pairs:  # Every pair counts, so such images are only kept from training.
                return _assemble(entries, framer, left_out | unchosen, dataset, unusable)
            pool = left_out.sift(pool, unusable.get)
            # FERET has photos to spare, so the next best takes the place of one that is lost.
            if not unusable or dataset.subset != "feret":
                break
    left_out |= unchosen
    entries = [entry for entry in entries if entry not in unusable]
    _check_people(entries, dataset, left_out, fewest)
    return _assemble(entries, framer, left_out, dataset)


def first_face(dataset: Dataset) -> Array:
    """One image, framed as a few others suggest, without reading them all."""
    framer = Framer(_asked(dataset))
    with ExitStack() as stack:
        entries = chosen(find_entries(dataset, LeftOut(), stack), dataset, LeftOut())
        framer.read(few := entries[:: len(entries) // _A_FEW + 1])
    usable = [entry for entry in few if entry in framer.faces]
    return (framer.stack(usable)[0] if usable else read(dataset).images)[0]


def _asked(dataset: Dataset) -> Framing:
    is_known = dataset.path == ORL and not dataset.crop  # to be face crops, without a look
    return Framing("faces", dataset.size) if is_known else Framing.asked(dataset.crop, dataset.size)


def _unusable(entries: list[Entry], framer: Framer) -> dict[Entry, str]:
    framer.read(entries)
    if damaged := [entry for entry in entries if entry in framer.damaged]:
        remedy = "Replace the file, or list it under `exclude`."
        lines = [f"{entry.place} {framer.damaged[entry]}. {remedy}" for entry in damaged]
        raise refusal(lines, len(entries))
    faceless = {entry: framer.faceless[entry] for entry in entries if entry in framer.faceless}
    return faceless | find_copies([entry for entry in entries if entry not in faceless], framer)


def _check_people(
    entries: list[Entry], dataset: Dataset, left_out: dict[str, str], fewest: int
) -> None:
    if not dataset.anonymous and (nameless := next((e for e in entries if not e.label), None)):
        raise InputError(
            f"{nameless.place} has no person. Put {{person}} in `pattern`, or set `anonymous`."
        )
    people = {entry.label or entry.name for entry in entries}
    if len(people) < fewest:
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
    if not dataset.protocol and (strangers := people - trained):
        raise InputError(
            f"{dataset.path} tests people that it does not train on: {natural_list(strangers)}. "
            "Mark one of each person's images `train`, or remove them. If they are strangers, set "
            "`protocol: {train: {split: train}}`."
        )


def _as_given(
    entries: list[Entry], level: Level, left_out: LeftOut, dataset: Dataset, fewest: int
) -> Faces:
    """Matrices or features. They need no framing, and only equal ones count as copies."""
    values = {e: e.source.values for e in entries if isinstance(e.source, Picture)}
    copies = find_equal(values)
    flaws = {entry.name: flaw for entry, flaw in copies.items() if dataset.pairs}
    entries = entries if dataset.pairs else left_out.sift(entries, copies.get)
    _check_people(entries, dataset, left_out, fewest)
    samples = np.array([values[entry] for entry in entries])
    return Faces(samples, **_listing(entries, left_out), flaws=flaws, level=level)


def _assemble(
    entries: list[Entry],
    framer: Framer,
    left_out: dict[str, str],
    dataset: Dataset,
    flaws: dict[Entry, str] | None = None,
) -> Faces:
    images, aligned, framing = framer.stack(entries)
    return Faces(
        images,
        **_listing(entries, left_out),
        framing=framing,
        aligned=aligned,
        whites=dict(framer.reader.whites or {}),
        sizes=dict(Counter("{} x {}".format(*framer.sizes[entry]) for entry in entries)),
        flaws={entry.name: flaw for entry, flaw in (flaws or {}).items()},
        basis=feret.basis(entries) if feret.is_feret(entries) else "",
    )


def _listing(entries: list[Entry], left_out: dict[str, str]) -> dict[str, Any]:
    labels = np.array([entry.label or entry.name for entry in entries])
    names = dict.fromkeys(name for entry in entries for name in entry.columns)
    columns = {name: np.array([e.columns.get(name, "") for e in entries]) for name in names}
    return {
        "labels": labels,
        "names": np.array([entry.name for entry in entries]),
        "columns": columns | {"person": labels},
        "left_out": {name: left_out[name] for name in sorted(left_out, key=natural_order)},
    }
