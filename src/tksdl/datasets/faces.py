"""A data set in memory."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from tksdl.arrays import Array
from tksdl.datasets.columns import TRAIN
from tksdl.errors import InputError
from tksdl.faces.framing import Framing
from tksdl.settings.model import Level


@dataclass(frozen=True, eq=False)
class Faces:
    """Samples, each with its person in `labels` and its file in `names`.

    The samples are grey `images` (n, h, w) in 0-255: bytes, or float32 where rounding would lose
    detail. From an `.npz` they may be `matrices` or `features` instead, as `level` says.

    Attributes
    ----------
    columns : text, one an image, for `person` and each field of a template, sheet or known set.
    left_out : the reason for each file that is not among them.
    flaws : likewise for each that would be left out, but stays because a pair needs it.
    framing : what kind of pictures they were, and so how others are framed alike.
    aligned : loose head crops, cropped to the face for a recipe with `align`; or None.
    whites : the value that was taken for white, for each stored depth such as "uint16".
    sizes : how many images had each "height x width" before they were brought to one.
    basis : which part of a known set this is, in words.
    """

    samples: Array
    labels: Array
    names: Array
    columns: dict[str, Array] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    flaws: dict[str, str] = field(default_factory=dict)
    framing: Framing = field(default_factory=Framing)
    aligned: Array | None = None
    whites: dict[str, float] = field(default_factory=dict)
    sizes: dict[str, int] = field(default_factory=dict)
    basis: str = ""
    level: Level = "images"

    @property
    def images(self) -> Array:
        return self._samples_as("images")

    @property
    def matrices(self) -> Array:
        return self._samples_as("matrices")

    @property
    def features(self) -> Array:
        return self._samples_as("features")

    def _samples_as(self, level: Level) -> Array:
        if level != self.level:
            raise InputError(
                f"The data set holds {self.level}, but this takes {level}. "
                "Give it those, or compare methods on the data with `tksdl run --data`."
            )
        return self.samples

    @property
    def cropped(self) -> bool:
        """Whether the images were cut from photos."""
        return self.framing.kind == "photos"

    @property
    def ages(self) -> Array | None:
        """In years, NaN where unknown; or None."""
        ages = self.columns.get("age", ())
        return np.array([float(age or "nan") for age in ages]) if any(ages) else None

    @property
    def in_training(self) -> Array | None:
        """The side of a fixed split that each image is on; or None."""
        sides = np.asarray(self.columns.get("split", TRAIN)) == TRAIN
        return None if sides.all() else sides

    def __repr__(self) -> str:
        count, shape = len(self.samples), " x ".join(map(str, self.samples.shape[1:]))
        return f"<Faces: {count} {self.level} of {len(set(self.labels))} people, {shape}>"

    def training_side(self) -> Faces:
        """All the images, or those that a fixed split trains on."""
        if (rows := self.in_training) is None:
            return self
        return replace(
            self,
            samples=self.samples[rows],
            aligned=None if self.aligned is None else self.aligned[rows],
            labels=self.labels[rows],
            names=self.names[rows],
            columns={name: column[rows] for name, column in self.columns.items()},
        )

    def digest(self) -> str:
        """The SHA-256 of the samples' values."""
        return hashlib.sha256(self.samples.tobytes()).hexdigest()

    def account(self) -> dict[str, Any]:
        """What was found and what was left out, as plain data."""
        return {
            "level": self.level,
            "shape": list(self.samples.shape),
            "sizes": self.sizes,
            "framing": self.framing.kind,
            "fixed_training": None if self.in_training is None else int(self.in_training.sum()),
            "people": dict(Counter(self.labels.tolist())),
            "columns": {name: len(set(column)) for name, column in self.columns.items()},
            "basis": self.basis,
            "left_out": self.left_out,
            "flaws": self.flaws,
            "sha256": self.digest(),
        }
