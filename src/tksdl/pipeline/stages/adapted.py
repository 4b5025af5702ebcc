"""In place of tiles and one kernel: each split's `Adaptation`, its distances, and their γ."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from tksdl import store
from tksdl.arrays import Array
from tksdl.datasets.faces import Faces
from tksdl.evaluation.splits import Split
from tksdl.faces.framing import Framing
from tksdl.pipeline.folds import timed
from tksdl.pipeline.plan import Row
from tksdl.pipeline.sizes import Needs, Sizes, Spans, n_variants
from tksdl.pipeline.stage import WHERE, Settings, Stage
from tksdl.pipeline.stored import (
    DISTANCE_STEP,
    MOST_KERNEL_ROWS,
    identities,
    images_name,
    read_splits,
    split_keys,
)

_SPLITS_WORTH_A_TABLE, _MOST_PRODUCTS = 20, 340_000_000  # ORL has 300 splits, and just fits.


def write_adapted(
    sets: list[Path], samples: Path, splits: Path, adapted: Path, settings: Settings
) -> None:
    from tksdl.evaluation.variants import Mirror
    from tksdl.features.grcm import GRCM
    from tksdl.geometry.adaptation import Adaptation, log_vectors
    from tksdl.geometry.tabled_adaptation import TabledAdaptation, product_table
    from tksdl.geometry.tensor_kernel import TensorKernel

    own, variants = settings["adapted"], n_variants(settings)
    drawn, identity = read_splits(splits, variants=variants), identities(splits, variants=variants)
    descriptor = GRCM(**settings["gabor"]["filters"], **settings["grcm"]["regions"])

    def rows(vectors: Array) -> Array:
        return Mirror.of(descriptor).beside(vectors) if own["mirror"] else vectors[:, None]

    shards = [timed(log_vectors, store.read(shard, "sets")) for shard in sets]
    seconds, vectors = sum(s for _, s in shards), np.concatenate([rows(v) for v, _ in shards])
    del shards
    vectors = vectors.reshape(-1, *vectors.shape[2:])
    nuisance, ignored = _nuisance(samples, vectors, drawn, descriptor, rows, settings)
    table = None
    if _is_worth_a_table(len(vectors) + len(nuisance), vectors.shape[1], len(drawn)):
        table = product_table(vectors, nuisance)

    def measure(place: int) -> tuple[Any, Array, Array]:
        split, labels = drawn[place], identity["labels"][drawn[place].train]
        if table is not None and place:  # The first split's is shown, which takes the vectors.
            learner = TabledAdaptation(table, **own["adaptation"])
            train = learner.fit_transform(split.train, labels, len(vectors) + ignored[place])
            return learner, train, learner.transform(split.test)
        plain = Adaptation(**own["adaptation"])
        train = plain.fit_transform(vectors[split.train], labels, nuisance[ignored[place]])
        batches = np.array_split(split.test, len(split.test) // 1024 + 1)
        return plain, train, np.concatenate([plain.transform(vectors[b]) for b in batches])

    with store.create(adapted, "adapted", settings) as file:
        weights, bandwidths = [], []
        for place in range(len(drawn)):
            (learner, train, test), spent = timed(measure, place)
            kernel = TensorKernel("precomputed", **own["kernel"]).fit(train)
            steps = (np.vstack([train, test]) / DISTANCE_STEP).round().astype(np.uint16)
            store.write(file, **{f"distances/{place}": steps})
            weights.append(learner.weights_)
            bandwidths.append(kernel.bandwidth_)
            if place == 0:
                seconds += spent
                shown = learner.among(vectors[: MOST_KERNEL_ROWS * variants])
                store.write(file, kernel=np.exp(-(shown**2) / kernel.bandwidth_).astype(np.float32))
        store.write(file, **identity, **split_keys(drawn), weights=weights, bandwidths=bandwidths)
        file.attrs.update(bandwidth=bandwidths[0], seconds=seconds)


def _is_worth_a_table(rows: int, parts: int, splits: int) -> bool:
    return splits >= _SPLITS_WORTH_A_TABLE and rows**2 * parts <= _MOST_PRODUCTS


def _nuisance(
    samples: Path,
    vectors: Array,
    drawn: list[Split],
    descriptor: Any,
    rows: Callable[[Array], Array],
    settings: Settings,
) -> tuple[Array, list[Array]]:
    """All that any split ignores, so that each variant is described once; and each split's rows."""
    from tksdl.evaluation.variants import (
        MOST_VARIED,
        changes,
        fingerprint,
        first_by_chance,
        vectors_of,
    )

    own, variants = settings["adapted"], n_variants(settings)
    images = store.read(samples, images_name(samples, settings["gabor"]["align"]))
    fingerprints = np.array([fingerprint(image) for image in images])

    def varied(split: Split) -> Array:
        trained = split.train[::variants] // variants
        return trained[first_by_chance(fingerprints[trained], MOST_VARIED)]

    needed = np.unique(np.concatenate([varied(split) for split in drawn]))
    found = changes(images[needed], vectors[needed * variants], own["variants"], descriptor)
    shared = vectors[:0]
    if own["background"]:
        from tksdl.datasets.background import variation
        from tksdl.datasets.given import as_gallery
        from tksdl.datasets.loading import load_dataset

        framing = Framing.of(json.loads(store.read_attribute(samples, "framing")))
        framing = framing if settings["gabor"]["align"] else framing.unaligned()
        data = Faces(
            images, store.read(samples, "labels"), store.read(samples, "names"), framing=framing
        )
        gallery, others = as_gallery(data, Framing(), align=True), load_dataset(**own[WHERE])
        shared = variation(others, gallery, lambda faces: rows(vectors_of(faces, descriptor)))
    places = np.arange(len(needed) * found.shape[1]).reshape(found.shape[:2])
    common = places.size + np.arange(len(shared))
    ignored = [np.append(places[needed.searchsorted(varied(split))], common) for split in drawn]
    return np.concatenate([*found, shared]), ignored


def _settings(row: Row) -> Settings:
    background = row.dataset.background
    return {
        "adaptation": row.recipe.adaptation(),
        "mirror": row.recipe.mirror,
        "variants": row.recipe.variants,
        "kernel": row.recipe.kernel("lerm") | {"n_views": 1},
        "background": background
        and [
            background.model_dump(mode="json", exclude={"path", "name"}),
            row.plan.data(background).content,
        ],
        WHERE: background and background.model_dump(mode="json"),
    }


def _needs(sizes: Sizes, _: Spans) -> Needs:
    each = sizes.descriptor_bytes / 16
    span = sizes.training_rows + 300 + 4000 * bool(sizes.settings["adapted"]["background"])
    held = each * (sizes.rows / 2 + span + 3000) + 9 * span**2 + 3 * sizes.split_rows * span
    splits = (sizes.repeats + 1) * sizes.splits_a_repeat
    tabled = sizes.rows + sizes.images * len(sizes.settings["adapted"]["variants"])
    held += 0.7 * min(tabled**2 * sizes.descriptor_shape[0], _MOST_PRODUCTS)
    return Needs.of(held, 1e8 * sizes.rows + splits * span * (span + sizes.split_rows) * each / 4)


ADAPTED = Stage(
    "adapted",
    write_adapted,
    _settings,
    parents=lambda row: {
        "sets": row.descriptors(),
        "images": row.step("images"),
        "splits": row.step("splits"),
    },
    label=lambda row: row.metric.name,
    needs=_needs,
)
