"""A data set in memory."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

from tksdl.arrays import Array


@dataclass(frozen=True, eq=False)
class Faces:
    """Grey `images` (n, h, w) in 0-255, each with its person in `labels` and its file in `names`.

    Attributes
    ----------
    left_out : the reason for each file that is not among them.
    cropped, kept_whole : whether the images were cut from photos; whether that was forbidden.
    sizes : how many images had each "height x width" before they were brought to one.
    ages : in years, NaN where unknown; or None.
    in_training : the side of a fixed split that each image is on; or None.
    """

    images: Array
    labels: Array
    names: Array
    left_out: dict[str, str] = field(default_factory=dict)
    cropped: bool = False
    kept_whole: bool = False
    sizes: dict[str, int] = field(default_factory=dict)
    ages: Array | None = None
    in_training: Array | None = None

    def __repr__(self) -> str:
        count, height, width = self.images.shape
        return f"<Faces: {count} images of {len(set(self.labels))} people, {height} x {width}>"

    def training_side(self) -> "Faces":
        """All the images, or those that a fixed split trains on."""
        if (rows := self.in_training) is None:
            return self
        return replace(
            self,
            images=self.images[rows],
            labels=self.labels[rows],
            names=self.names[rows],
            ages=None,
            in_training=None,
        )

    def digest(self) -> str:
        """The SHA-256 of the pixels."""
        return hashlib.sha256(self.images.tobytes()).hexdigest()

    def account(self) -> dict[str, Any]:
        """What was found and what was left out, as plain data."""
        return {
            "shape": list(self.images.shape),
            "sizes": self.sizes,
            "cropped": self.cropped,
            "fixed_training": None if self.in_training is None else int(self.in_training.sum()),
            "people": dict(Counter(self.labels.tolist())),
            "left_out": self.left_out,
            "sha256": self.digest(),
        }
