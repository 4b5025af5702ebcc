"""The table of methods: a name, an estimator and its input. A user's method is one more row."""

from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import model_validator

from tksdl import plugins
from tksdl.settings.model import AnyCase, Count, Name, Settings, lower_case, suggest

Input = Literal[
    "pixels", "images", "features", "matrices", "part_distances", "distances", "kernel", "codes"
]


class BuiltIn(NamedTuple):
    title: str
    colour: str
    estimator: str | None
    input: Input
    params: dict[str, Any] = {}


_PARTS, _KERNEL = {"metric": "precomputed"}, {"kernel": "precomputed"}
_PAPERS, _CLASSIC = "tksdl.baselines", "tksdl.learning.classic"
METHODS = {  # in the order of the tables
    "nearest": BuiltIn("Nearest", "#999933", f"{_CLASSIC}:Nearest", "pixels"),
    "eigenfaces": BuiltIn("Eigenfaces", "#44AA99", f"{_CLASSIC}:Eigenfaces", "pixels"),
    "fisherfaces": BuiltIn("Fisherfaces", "#332288", f"{_CLASSIC}:Fisherfaces", "pixels"),
    "lbp": BuiltIn("LBP", "#882255", f"{_CLASSIC}:LBP", "images"),
    "src": BuiltIn("SRC", "#CC79A7", f"{_PAPERS}:SRC", "pixels"),
    "ksrc": BuiltIn("KSRC", "#000000", f"{_PAPERS}:KSRC", "pixels"),
    "crc": BuiltIn("CRC", "#808080", f"{_PAPERS}:CRC", "pixels"),
    "kcrc": BuiltIn("KCRC", "#7F5A00", f"{_PAPERS}:KCRC", "pixels"),
    "tkcrc1": BuiltIn(
        "TKCRC 1", "#56B4E9", f"{_PAPERS}:TKCRC", "part_distances", _PARTS | {"strategy": 1}
    ),
    "tkcrc2": BuiltIn(
        "TKCRC 2", "#009E73", f"{_PAPERS}:TKCRC", "part_distances", _PARTS | {"strategy": 2}
    ),
    "klda": BuiltIn("KLDA", "#E69F00", "tksdl.learning.klda:KLDA", "kernel", _KERNEL),
    "tksdl": BuiltIn("TKSDL", "#0072B2", None, "codes"),
}
DEFAULT_METHODS = ["src", "ksrc", "crc", "kcrc", "tkcrc1", "tkcrc2", "klda", "tksdl"]


class Method(Settings):
    name: Name
    """One of the default methods, or `nearest`, `eigenfaces`, `fisherfaces` or `lbp`; or a new name
    for a method of your own."""
    estimator: str | None
    """`file.py:name` or `package.module:name`: a scikit-learn classifier's class, or a function
    that returns a classifier. `null` is the recipe's classifier."""
    input: Annotated[Input, AnyCase]
    """[What it is trained on](../docs/comparison.md#methods): `pixels`, `images`, `features`,
    `matrices`, `part_distances`, `distances`, `kernel` or `codes`."""
    params: dict[str, Any] = {}
    """Keyword arguments for `estimator`."""
    draws: Count = 1
    """How often it is trained on each split, each time with another `random_state`."""

    @classmethod
    def expand(cls, given: dict[str, Any]) -> dict[str, Any]:
        name = lower_case(str(given.get("name")))
        if name not in METHODS:
            if "name" in given and not given.keys() & {"estimator", "input"}:
                raise ValueError(f"`{given['name']}` is no method. {suggest(name, list(METHODS))}")
            return given
        row = METHODS[name]
        fixed, params = {"estimator": row.estimator, "input": row.input}, given.get("params") or {}
        if not isinstance(params, dict):
            return given
        if given | fixed == fixed | given and params | row.params == row.params | params:
            return given | fixed | {"name": name, "params": row.params | params}
        if name in DEFAULT_METHODS:  # Tables and findings speak of these as the paper's.
            raise ValueError(f"`{name}` is a built-in method. Give yours another name.")
        return given

    @property
    def is_built_in(self) -> bool:
        """Whether it is a row of `METHODS`, unchanged."""
        row = METHODS.get(self.name)
        return row is not None and (row.estimator, row.params) == (self.estimator, self.params)

    @model_validator(mode="after")
    def _can_be_built(self) -> Self:
        if self.estimator is None and (self.params or self.draws != 1):
            raise ValueError("The recipe's classifier takes its settings from the recipe.")
        if self.estimator and not self.is_built_in:
            build = plugins.load(self.estimator)
            with plugins.blamed(f"The method `{self.name}` refuses its `params`"):
                _check_params(estimator := build(**self.params))
            if not all(hasattr(estimator, name) for name in ("fit", "predict", "get_params")):
                raise ValueError(f"{self.estimator} is no scikit-learn classifier. Name one.")
        return self


def _check_params(estimator: Any) -> None:
    """What an estimator, and each that it holds, would otherwise check only when it is fitted."""
    inner = estimator.get_params().values() if hasattr(estimator, "get_params") else []
    for part in (estimator, *inner):
        if not isinstance(part, type):
            if hasattr(part, "check_params"):
                part.check_params()
            elif hasattr(part, "_parameter_constraints"):  # scikit-learn's own
                part._validate_params()
