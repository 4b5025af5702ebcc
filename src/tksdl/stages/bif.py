"""Images → Bio-Inspired Features, for the faces that the poster's experiment uses."""

from pathlib import Path
from typing import Any

import numpy as np

from tksdl import store
from tksdl.errors import InputError
from tksdl.features.bif import BIF
from tksdl.stages.stored import identities

_PEOPLE = 3


def write_features(pixels: Path, features: Path, settings: dict[str, Any]) -> None:
    """Those with an age, or else the first three people's."""
    columns = identities(pixels)
    if settings["bif"]["by_age"]:
        if not store.read_attribute(pixels, "has_ages"):
            raise InputError(
                f"{settings['images']['dataset']['path']} gives no ages. "
                "Add a column `age` to the sheet, or a group (?P<age>...) to the `pattern`."
            )
        columns["ages"] = store.read(pixels, "ages")
        chosen = columns["ages"] >= 0
    else:
        chosen = np.isin(columns["labels"], list(dict.fromkeys(columns["labels"]))[:_PEOPLE])
    described = BIF(settings["bif"]["pooling"]).transform(store.read(pixels, "images")[chosen])
    with store.create(features, "bif", settings) as file:
        store.write(
            file, features=described, **{key: values[chosen] for key, values in columns.items()}
        )
