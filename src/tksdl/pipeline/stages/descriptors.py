"""In place of GRCM: a user's function, their ready descriptors, or their data's own values."""

from pathlib import Path

import numpy as np

from tksdl import store
from tksdl.arrays import Array, Floats
from tksdl.datasets.npz import ready_descriptors
from tksdl.errors import InputError
from tksdl.pipeline.folds import timed
from tksdl.pipeline.plan import Row, file_digest
from tksdl.pipeline.sizes import SHARDS, n_variants, shard_needs
from tksdl.pipeline.stage import WHERE, Settings, Stage
from tksdl.pipeline.stored import identities, images_name, originals
from tksdl.plugins import blamed, load


def write_descriptors(samples: Path, sets: Path, rows: slice, settings: Settings) -> None:
    own, variants, seconds = settings["descriptors"], n_variants(settings), np.nan
    where = originals(rows, variants)
    if "function" in own:
        images = store.read(samples, images_name(samples, own["align"]), where)
        described, seconds = timed(_described, images, own)
    elif "ready" in own:
        described = ready_descriptors(Path(own[WHERE]), **identities(samples))[where]
    else:
        described = store.read(samples, store.read_attribute(samples, "level"), where)
    identity = identities(samples, where, variants)
    if described.ndim > 2:
        described = described.reshape(len(described), -1, *described.shape[-2:])
        if own["measured"]:
            _check_definite(described, identity["names"])
    facts = {"rows": [rows.start, rows.stop], "seconds": seconds}
    with store.create(sets, "descriptors", settings, **facts) as file:
        store.write(file, sets=described, **identity)


def _described(images: Array, own: Settings) -> Floats:
    from tksdl.features.custom import Descriptor
    from tksdl.features.images import with_variants

    with blamed(f"The descriptor {own['function']} failed"):
        descriptor = Descriptor(load(own["function"]), own["params"])
        return descriptor.describe(with_variants(images, own["mirror"]))


def _check_definite(sets: Array, names: Array) -> None:
    """Here the fault can be told by its sample's name."""
    from tksdl.geometry.validation import as_sets

    try:
        as_sets(sets)
    except InputError:
        for name, matrices in zip(names, sets, strict=True):
            as_sets(matrices, f"{name}: matrix")
        raise


def _settings(row: Row) -> Settings:
    recipe, shape = row.recipe, row.data.descriptor_shape(row.recipe)
    rivals = [r for r in row.plan.results_of(row.dataset) if r.recipe.name == recipe.name]
    own = {"shape": shape, "measured": bool(row.metric) or any(r.metric for r in rivals)}
    if not shape:
        return own
    if ready := recipe.ready_descriptors:
        return own | {"ready": file_digest(str(ready)), WHERE: str(ready)}
    return (
        own
        | {
            "function": recipe.descriptor,
        }
        | recipe.model_dump(include={"params", "mirror", "align"})
    )


DESCRIPTORS = Stage(
    "descriptors",
    write_descriptors,
    _settings,
    parents=lambda row: {"samples": row.samples()},
    uses=lambda row: [row.step("descriptors").settings.get("function")],
    cut=SHARDS,
    needs=shard_needs,
)
