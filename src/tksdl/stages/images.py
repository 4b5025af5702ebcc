"""Decode a data set once."""

import json
from pathlib import Path
from typing import Any

from tksdl import store
from tksdl.datasets.loading import load_dataset


def write_images(pixels: Path, account: Path, settings: dict[str, Any]) -> None:
    faces = load_dataset(**settings["images"]["dataset"])
    with store.create(pixels, "images", settings) as file:
        store.write(file, images=faces.images, labels=faces.labels, names=faces.names)
    account.write_text(json.dumps(faces.account(), indent=1), encoding="utf-8")
