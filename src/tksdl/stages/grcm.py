"""Gabor responses → GRCM sets, for one shard of rows."""

from pathlib import Path
from typing import Any

from tksdl import store
from tksdl.features.covariance import region_covariances
from tksdl.stages.stored import identities


def write_sets(responses: Path, sets: Path, settings: dict[str, Any]) -> None:
    start, stop = store.read_attribute(responses, "rows")
    described = [
        region_covariances(store.read(responses, "responses", index), **settings["grcm"])
        for index in range(stop - start)
    ]
    with store.create(sets, "grcm", settings, rows=[start, stop]) as file:
        store.write(file, sets=described, **identities(responses))
