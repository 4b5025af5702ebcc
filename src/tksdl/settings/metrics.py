"""The table of metrics. An entry of `metrics` is one of these, or the user's own."""

from typing import Any, NamedTuple, Self

from pydantic import model_validator

from tksdl import plugins
from tksdl.settings.model import Level, Name, Settings, lower_case, suggest


class BuiltIn(NamedTuple):
    title: str
    colour: str
    compares: Level = "matrices"


METRICS = {  # in the order of the tables; geometry/metrics.py has the arithmetic
    "airm": BuiltIn("AIRM", "#0072B2"),
    "lerm": BuiltIn("LERM", "#56B4E9"),
    "chol": BuiltIn("CHOL", "#009E73"),
    "frob": BuiltIn("FROB", "#E69F00"),
    "prmhd": BuiltIn("PRMHD", "#D55E00"),
    "euclidean": BuiltIn("Euclidean", "#AA4499", "features"),
    "cosine": BuiltIn("Cosine", "#117733", "features"),
}


class MetricSettings(Settings):
    name: Name
    """`airm`, `lerm`, `chol`, `frob` or `prmhd` for matrices; `euclidean` or `cosine` for vectors;
    or a new name for a metric of your own."""
    distance: str | None = None
    """`file.py:function`, from matrices X (m, d, d) and Y (n, d, d) to distances (m, n)."""
    embedding: str | None = None
    """`file.py:function`, from one matrix to an array. The distance is Euclidean between those."""

    @classmethod
    def expand(cls, given: dict[str, Any]) -> dict[str, Any]:
        name = lower_case(str(given.get("name")))
        return given | {"name": name} if name in METRICS else given

    @property
    def reference(self) -> str | None:
        return self.distance or self.embedding

    @property
    def compares(self) -> Level:
        return "matrices" if self.reference else METRICS[self.name].compares

    @model_validator(mode="after")
    def _names_one_metric(self) -> Self:
        if not self.reference and self.name not in METRICS:
            raise ValueError(f"`{self.name}` is no metric. {suggest(self.name, list(METRICS))}")
        if self.reference:
            taken = self.name in METRICS and METRICS[self.name].compares == "matrices"
            if taken or (self.distance and self.embedding):
                raise ValueError(
                    "Give your metric a new name, and either `distance` or `embedding`."
                )
            plugins.load(self.reference)
        return self
