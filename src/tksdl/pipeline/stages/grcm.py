"""Images → Gabor responses → GRCM sets, a shard of rows at a time."""

from pathlib import Path
from time import process_time

import numpy as np

from tksdl import store
from tksdl.arrays import Floats
from tksdl.pipeline.sizes import SHARDS, length, n_variants, shard_needs
from tksdl.pipeline.stage import Settings, Stage
from tksdl.pipeline.stored import identities, images_name, originals
from tksdl.settings.recipes import Filters, Regions


def write_responses(samples: Path, responses: Path, rows: slice, settings: Settings) -> None:
    from tksdl.features.images import with_variants
    from tksdl.features.responses import Filtering

    filtering, variants = Filtering(**settings["gabor"]["filters"]), n_variants(settings)
    where = originals(rows, variants)
    images = store.read(samples, images_name(samples, settings["gabor"]["align"]), where)
    images = with_variants(images, settings["gabor"]["mirror"])
    filtering.responses(images[0])  # Compile before the clock starts.
    with store.create(responses, "gabor", settings, rows=[rows.start, rows.stop]) as file:
        store.write(file, **identities(samples, where, variants))
        shape = (len(images), *filtering.response_shape(images.shape[1:]))
        stored, seconds = store.reserve(file, "responses", shape, np.float32), 0.0
        for index, image in enumerate(images):
            start, found = process_time(), filtering.responses(image)
            seconds += process_time() - start
            stored[index] = found
        file.attrs["seconds"] = seconds


GABOR = Stage(
    "gabor",
    write_responses,
    settings=lambda row: {
        "filters": row.recipe.section(Filters),
        "mirror": row.recipe.mirror and not row.adapts,  # That stage derives its own.
        "align": row.recipe.align,
    },
    parents=lambda row: {"samples": row.samples()},
    cut=SHARDS,
    needs=shard_needs,
)


def write_sets(responses: list[Path], sets: Path, rows: slice, settings: Settings) -> None:
    from tksdl.features.covariance import region_covariances

    def describe(found: Floats) -> Floats:
        views = zip(settings["gabor"]["filters"]["views"], found, strict=True)
        return region_covariances(views, **settings["grcm"]["regions"]).astype(
            settings["grcm"]["dtype"]
        )

    (shard,), described = responses, []
    seconds = store.read_attribute(shard, "seconds")
    with store.opened(shard) as file:
        describe(file["responses"][0])  # Compile.
        for index in range(length(rows)):
            found, start = file["responses"][index], process_time()
            described.append(describe(found))
            seconds += process_time() - start
    facts = {"rows": [rows.start, rows.stop], "seconds": seconds}
    with store.create(sets, "grcm", settings, **facts) as file:
        store.write(file, sets=described, **identities(shard))


GRCM = Stage(
    "grcm",
    write_sets,
    # An adaptation rounds far more, and its sets are large.
    settings=lambda row: {
        "regions": row.recipe.section(Regions),
        "dtype": "f4" if row.adapts else "f8",
    },
    parents=("gabor",),
    cut=SHARDS,
    needs=shard_needs,
)
