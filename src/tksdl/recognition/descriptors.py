"""How a roster keeps its photos' descriptors, (photos, variants, parts, ...), and compares them."""

from functools import cached_property
from typing import Any

import numpy as np

from tksdl.arrays import Array, Floats
from tksdl.evaluation.variants import Mirror, changes, vectors_of
from tksdl.features.images import with_variants
from tksdl.geometry.adaptation import part_squares
from tksdl.geometry.distances import Gallery
from tksdl.geometry.metrics import configured_metric
from tksdl.recognition.factory import build_descriptor
from tksdl.settings.model import Level
from tksdl.settings.recipes import Recipe


class Embeddings:
    """Each image and any mirror image, as the recipe's metric embeds them.

    `set_shape` is that of one descriptor. The first image that is described tells it.
    """

    def __init__(self, recipe: Recipe, set_shape: tuple[int, ...] = ()) -> None:
        self.recipe, self.set_shape, self.descriptor = recipe, set_shape, build_descriptor(recipe)

    @property
    def level(self) -> Level:
        return "features" if len(self.set_shape) == 2 else "matrices"

    @cached_property
    def _metric(self) -> Any:
        return configured_metric(**self.recipe.metrics_for(self.level)[0].model_dump())

    def describe(self, images: Array, *, training: bool) -> Array:
        sets = self.descriptor.describe(with_variants(images, training and self.recipe.mirror))
        self.set_shape = self.set_shape or (1,) * (sets.ndim < 4) + sets.shape[1:]
        rows = Gallery.of(sets, self._metric).embedded.swapaxes(0, 1)
        return rows.reshape(len(images), -1, *rows.shape[1:])

    def changes(self, images: Array, descriptors: Array) -> Array:
        """What the recipe's `variants` do to each. Only an adaptation learns from that."""
        return descriptors[:, :0]

    def rows(self, descriptors: Array) -> Array:
        """(photos, variants, ...), with every variant that training takes."""
        return descriptors

    def given(self, rows: Array) -> Any:
        """Rows (n, parts, ...), as the estimator after the descriptor takes them."""
        return Gallery(self._metric, self.set_shape, np.ascontiguousarray(rows.swapaxes(0, 1)))

    def squares(self, row: Array, descriptors: Array) -> Floats:
        """The squared distances (photos, variants, parts) from one row to these photos' rows."""
        others = self.given(descriptors.reshape(-1, *row.shape))
        distances = others.to(self.given(row[None]), fusion=None)
        return distances.reshape(*descriptors.shape[:2], -1) ** 2


class LogVectors(Embeddings):
    """For an `Adaptation`. These are many, so mirror images are derived and not kept."""

    @cached_property
    def mirror(self) -> Mirror | None:
        return Mirror.of(self.descriptor) if self.recipe.mirror else None

    def describe(self, images: Array, *, training: bool) -> Array:
        return vectors_of(images, self.descriptor)[:, None]

    def changes(self, images: Array, descriptors: Array) -> Array:
        return changes(images, descriptors[:, 0], self.recipe.variants, self.descriptor)

    def rows(self, descriptors: Array) -> Array:
        return self.mirror.beside(descriptors[:, 0]) if self.mirror else descriptors

    def given(self, rows: Array) -> Any:
        return rows

    def squares(self, row: Array, descriptors: Array) -> Floats:
        found = [part_squares(descriptors[:, 0], row.astype(np.float32))]
        if self.mirror:  # It is quicker to mirror the one row.
            mirrored = self.mirror.beside(row[None])[0, 1].astype(np.float32)
            found.append(part_squares(descriptors[:, 0], mirrored)[:, self.mirror.parts])
        return np.stack(found, axis=1)


def descriptors_for(recipe: Recipe, set_shape: tuple[int, ...] = ()) -> Embeddings:
    adapts = recipe.adapts(recipe.metrics_for("matrices")[0].name)
    return (LogVectors if adapts else Embeddings)(recipe, set_shape)
