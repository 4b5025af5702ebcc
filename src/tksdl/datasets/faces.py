"""A data set in memory."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from tksdl.arrays import Array


@dataclass(frozen=True, eq=False)
class Faces:
    """Grey `images` (n, h, w) in 0-255, each with its person in `labels` and its file in `names`.

    `left_out` gives the reason for each file that is not among them.
    """

    images: Array
    labels: Array
    names: Array
    left_out: dict[str, str] = field(default_factory=dict)

    def __repr__(self) -> str:
        count, height, width = self.images.shape
        return f"<Faces: {count} images of {len(set(self.labels))} people, {height} x {width}>"

    def digest(self) -> str:
        """The SHA-256 of the pixels."""
        return hashlib.sha256(self.images.tobytes()).hexdigest()

    def account(self) -> dict[str, Any]:
        """What was found and what was left out, as plain data."""
        return {
            "shape": list(self.images.shape),
            "people": dict(Counter(self.labels.tolist())),
            "left_out": self.left_out,
            "sha256": self.digest(),
        }
