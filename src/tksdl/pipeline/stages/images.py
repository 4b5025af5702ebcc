"""Decode a data set once; and for the target `degraded`, add damaged copies of its images."""

import json
from pathlib import Path

import numpy as np

from tksdl import store
from tksdl.datasets.selection import most_images
from tksdl.datasets.sources import kind_of
from tksdl.pipeline.plan import Row
from tksdl.pipeline.sizes import SLOW_RATE, Needs, Sizes, Spans
from tksdl.pipeline.stage import WHERE, Settings, Stage
from tksdl.pipeline.stored import identities, images_name

_PLACES = {"path", "only", "protocol"}
_NOT_FOR_READING = {"name", "by", "show_faces", "reproduces", "background"}


def write_images(samples: Path, account: Path, settings: Settings) -> None:
    from tksdl.datasets.loading import load_dataset

    own = settings["images"]
    faces = load_dataset(**own["dataset"], **own[WHERE]["dataset"])
    facts = {"columns": json.dumps(list(faces.columns)), "framing": json.dumps(faces.framing)}
    with store.create(samples, "images", settings, level=faces.level, **facts) as file:
        store.write(file, labels=faces.labels, names=faces.names, **{faces.level: faces.samples})
        store.write(file, columns=list(faces.columns.values()))
        if faces.aligned is not None:
            store.write(file, aligned=faces.aligned)
    account.write_text(json.dumps(faces.account(), indent=1), encoding="utf-8")


def _settings(row: Row) -> Settings:
    """Of a protocol, only pairs change what is read; any other allows strangers."""
    dataset, size = row.dataset, sum(file.stat().st_size for file in row.data.files)
    kind = kind_of(dataset)
    found = len(row.data.files) if kind in ("folder", "sheet", "workbook") else size / 1e4
    return {
        "dataset": dataset.model_dump(mode="json", exclude=_PLACES | _NOT_FOR_READING),
        "content": row.data.content,
        "has": [bool(each) for each in (dataset.only, dataset.protocol, dataset.pairs)],
        WHERE: {
            "dataset": dataset.model_dump(mode="json", include=_PLACES),
            "images": min(found, most_images(dataset) or 1e5),
            "bytes_read": size * (kind != "folder"),
            "bytes_held": size * (kind in ("matlab", "npz")),
        },
    }


def _needs(sizes: Sizes, _: Spans) -> Needs:
    """The pixels are not known yet. Allow for two large photos at once, and a crop a second."""
    guess = sizes.settings["images"][WHERE]
    numbers = 1e8 + 1e4 * guess["images"] + guess["bytes_held"]
    return Needs.of(numbers, SLOW_RATE * (guess["images"] + guess["bytes_read"] / 2e6))


IMAGES = Stage("images", write_images, _settings, label=lambda row: row.dataset.name, needs=_needs)


def write_degraded_images(clean: Path, samples: Path, settings: Settings) -> None:
    from tksdl.evaluation.degradations import degraded

    own = settings["degraded_images"]
    versions = 1 + len(own["levels"])
    with store.create(samples, "degraded_images", settings, level="images") as file:
        store.write(file, **{key: np.tile(v, versions) for key, v in identities(clean).items()})
        for kind in {"images", images_name(clean, align=True)}:
            count = len(images := store.read(clean, kind))
            stored = store.reserve(file, kind, (versions * count, *images.shape[1:]), images.dtype)
            stored[:count] = images
            for place, (name, level) in enumerate(own["levels"], start=1):
                rows = slice(place * count, (place + 1) * count)
                stored[rows] = degraded(images, name, level, own["seed"])


DEGRADED_IMAGES = Stage(
    "degraded_images",
    write_degraded_images,
    settings=lambda row: {"levels": row.config.degradations.levels(), "seed": row.config.seed},
    parents=("images",),
    needs=lambda sizes, _: Needs.of(sizes.columns * sizes.sample_size, 1e8 * sizes.images),
)
