"""Images → Gabor responses, for one shard of rows."""

from pathlib import Path
from typing import Any

import numpy as np

from tksdl import store
from tksdl.features.images import with_variants
from tksdl.features.responses import Filtering
from tksdl.stages.stored import identities, n_variants


def write_responses(pixels: Path, responses: Path, rows: slice, settings: dict[str, Any]) -> None:
    filtering, variants = Filtering(**settings["gabor"]["filters"]), n_variants(settings)
    originals = slice(rows.start // variants, rows.stop // variants)
    images = with_variants(store.read(pixels, "images", originals), settings["gabor"]["mirror"])
    identity = {key: text.repeat(variants) for key, text in identities(pixels, originals).items()}
    with store.create(responses, "gabor", settings, rows=[rows.start, rows.stop]) as file:
        store.write(file, **identity)
        shape = (len(images), *filtering.response_shape(images.shape[1:]))
        stored = store.reserve(file, "responses", shape, np.float32)
        for index, image in enumerate(images):
            stored[index] = filtering.responses(image)
