"""Images → Gabor responses, for one shard of rows."""

from pathlib import Path
from typing import Any

import numpy as np

from tksdl import store
from tksdl.features.filters import GaborBank
from tksdl.features.gabor import gabor_responses
from tksdl.features.images import with_variants
from tksdl.stages.stored import identities, n_variants


def write_responses(pixels: Path, responses: Path, rows: slice, settings: dict[str, Any]) -> None:
    bank, variants = GaborBank(**settings["gabor"]["filters"]), n_variants(settings)
    originals = slice(rows.start // variants, rows.stop // variants)
    images = with_variants(store.read(pixels, "images", originals), settings["gabor"]["mirror"])
    identity = {key: text.repeat(variants) for key, text in identities(pixels, originals).items()}
    with store.create(responses, "gabor", settings, rows=[rows.start, rows.stop]) as file:
        store.write(file, **identity)
        stored = store.reserve(
            file, "responses", (len(images), len(bank), *images.shape[1:]), np.float32
        )
        for index, image in enumerate(images):
            stored[index] = gabor_responses(image, bank)
