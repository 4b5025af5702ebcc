"""An entry of `metrics`: one of the paper's five, or the user's own."""

from typing import Any, Self

from pydantic import model_validator

from tksdl import plugins
from tksdl.settings.model import Name, Settings, lower_case, suggest

BUILT_IN_METRICS = ["airm", "lerm", "chol", "frob", "prmhd"]  # in the order of the paper's tables


class MetricSettings(Settings):
    name: Name
    """`airm`, `lerm`, `chol`, `frob` or `prmhd`; or a new name for a metric of your own."""
    distance: str | None = None
    """`file.py:function`, from matrices X (m, d, d) and Y (n, d, d) to distances (m, n)."""
    embedding: str | None = None
    """`file.py:function`, from one matrix to an array. The distance is Euclidean between those."""

    @classmethod
    def from_word(cls, word: str) -> dict[str, Any]:
        return {"name": word}

    @classmethod
    def expand(cls, given: dict[str, Any]) -> dict[str, Any]:
        name = lower_case(given.get("name"))
        return given | {"name": name} if name in BUILT_IN_METRICS else given

    @property
    def reference(self) -> str | None:
        return self.distance or self.embedding

    @model_validator(mode="after")
    def _names_one_metric(self) -> Self:
        definitions = [self.name in BUILT_IN_METRICS, bool(self.distance), bool(self.embedding)]
        if not any(definitions):
            raise ValueError(f"`{self.name}` is no metric. {suggest(self.name, BUILT_IN_METRICS)}")
        if sum(definitions) > 1:
            raise ValueError("Give your metric a new name, and either `distance` or `embedding`.")
        if self.reference:
            plugins.load(self.reference)
        return self
