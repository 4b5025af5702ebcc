"""How large a step's arrays are, from its settings and the account of its data."""

from dataclasses import dataclass
from typing import Any

from tksdl.features.regions import grid_shapes


@dataclass(frozen=True)
class Sizes:
    settings: dict[str, Any]  # by stage
    account: dict[str, Any]

    @property
    def images(self) -> int:
        return self.account["shape"][0]

    @property
    def pixels(self) -> int:
        return self.account["shape"][1] * self.account["shape"][2]

    @property
    def people(self) -> int:
        return len(self.account["people"])

    @property
    def variants(self) -> int:
        return 1 + self.settings.get("gabor", {}).get("mirror", False)

    @property
    def rows(self) -> int:
        return self.images * self.variants

    @property
    def training_rows(self) -> int:
        """In the largest split."""
        most = max(self.settings["splits"]["train_sizes"])
        drawn = sum(min(most, count - 1) for count in self.account["people"].values())
        return (self.account["fixed_training"] or drawn) * self.variants

    @property
    def repeats(self) -> int:
        return 1 if self.account["fixed_training"] else self.settings["splits"]["splits"]

    @property
    def splits_a_repeat(self) -> int:
        return len(self.settings["splits"]["train_sizes"])

    @property
    def views(self) -> int:
        return len(self._filters["views"])

    @property
    def parts(self) -> int:
        return self.views * sum(a * b for a, b in grid_shapes(self.settings["grcm"]["regions"]))

    @property
    def stored_parts(self) -> int:
        """In a tile."""
        return self.views if self.settings["distances"]["fusion"] else self.parts

    @property
    def matrix_size(self) -> int:
        return self._n_filters + 2 + self.settings["grcm"]["with_mean"]

    @property
    def set_bytes(self) -> int:
        return 8 * self.parts * self.matrix_size**2

    @property
    def response_bytes(self) -> int:
        """Of one row, at most."""
        pixels = (self._filters["resize_to"] or 0) ** 2 or self.pixels
        return 4 * self.views * self._n_filters * -(-pixels // self._filters["stride"] ** 2)

    @property
    def _filters(self) -> dict[str, Any]:
        return self.settings["gabor"]["filters"]

    @property
    def _n_filters(self) -> int:
        return self._filters["n_scales"] * self._filters["n_orientations"]
