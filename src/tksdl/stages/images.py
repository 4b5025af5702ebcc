"""Decode a data set once."""

import json
from pathlib import Path
from typing import Any

from tksdl import store
from tksdl.datasets.loading import load_dataset


def write_images(pixels: Path, account: Path, settings: dict[str, Any]) -> None:
    faces = load_dataset(**settings["images"]["dataset"])
    optional = {"ages": faces.ages, "in_training": faces.in_training}
    has = {"fixed_split": faces.in_training is not None, "has_ages": faces.ages is not None}
    with store.create(pixels, "images", settings, **has) as file:
        store.write(file, images=faces.images, labels=faces.labels, names=faces.names)
        store.write(file, **{name: array for name, array in optional.items() if array is not None})
    account.write_text(json.dumps(faces.account(), indent=1), encoding="utf-8")
