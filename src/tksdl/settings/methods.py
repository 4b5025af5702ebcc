"""The table of methods: a name, an estimator and its input. A user's method is one more row."""

from typing import Annotated, Any, Literal, Self

from pydantic import model_validator

from tksdl import plugins
from tksdl.settings.model import AnyCase, Count, Name, Settings, lower_case, suggest

Input = Literal["pixels", "part_distances", "distances", "kernel", "codes"]


def _tkcrc(strategy: int) -> dict[str, Any]:
    params = {"metric": "precomputed", "strategy": strategy}
    return {"estimator": "tksdl.baselines:TKCRC", "input": "part_distances", "params": params}


METHODS: dict[str, dict[str, Any]] = {  # in the order of the paper's tables
    "src": {"estimator": "tksdl.baselines:SRC", "input": "pixels"},
    "ksrc": {"estimator": "tksdl.baselines:KSRC", "input": "pixels"},
    "crc": {"estimator": "tksdl.baselines:CRC", "input": "pixels"},
    "kcrc": {"estimator": "tksdl.baselines:KCRC", "input": "pixels"},
    "tkcrc1": _tkcrc(strategy=1),
    "tkcrc2": _tkcrc(strategy=2),
    "klda": {
        "estimator": "tksdl.learning.klda:KLDA",
        "input": "kernel",
        "params": {"kernel": "precomputed"},
    },
    "tksdl": {"estimator": None, "input": "codes"},
}


class Method(Settings):
    name: Name
    """One of the default methods, or a new name for a method of your own."""
    estimator: str | None
    """`file.py:name` or `package.module:name`: a scikit-learn classifier's class, or a function
    that returns a classifier. `null` is the recipe's classifier."""
    input: Annotated[Input, AnyCase]
    """What it is trained on: `pixels`, `part_distances`, `distances`, `kernel` or `codes`."""
    params: dict[str, Any] = {}
    """Keyword arguments for `estimator`."""
    draws: Count = 1
    """How often it is trained on each split, each time with another `random_state`."""

    @classmethod
    def from_word(cls, word: str) -> dict[str, Any]:
        if lower_case(word) not in METHODS:
            raise ValueError(f"`{word}` is no method. {suggest(lower_case(word), list(METHODS))}")
        return {"name": word}

    @classmethod
    def expand(cls, given: dict[str, Any]) -> dict[str, Any]:
        name = lower_case(str(given.get("name")))
        if name not in METHODS:
            return given
        if given | METHODS[name] != METHODS[name] | given:
            raise ValueError(f"`{name}` is a built-in method. Give yours another name.")
        return METHODS[name] | given | {"name": name}

    @model_validator(mode="after")
    def _can_be_built(self) -> Self:
        if self.estimator is None and (self.params or self.draws != 1):
            raise ValueError("The recipe's classifier takes its settings from the recipe.")
        if self.estimator and self.name not in METHODS:
            try:
                estimator = plugins.load(self.estimator)(**self.params)
            except TypeError as error:
                raise ValueError(f"{self.estimator} refuses its `params`: {error}.") from None
            if not all(hasattr(estimator, name) for name in ("fit", "predict", "get_params")):
                raise ValueError(f"{self.estimator} is no scikit-learn classifier. Name one.")
        return self
