"""What a fitted pipeline has learned, as named arrays.

The names are the model format: `<step>/<attribute>`, for each attribute that ends in `_`. Renaming
one needs a new format version and a migration; tests/models/ holds a file of each version.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from tksdl.arrays import Array
from tksdl.geometry.distances import Gallery


def state_of(pipeline: Pipeline) -> dict[str, Any]:
    state: dict[str, Any] = {}
    for step, estimator in _steps(pipeline):
        for name, value in vars(estimator).items():
            if isinstance(value, Gallery):
                state |= {f"{step}/embedded": value.embedded, f"{step}/set_shape": value.set_shape}
            elif name.endswith("_") and not name.startswith("_"):
                state[f"{step}/{name}"] = value
    return {name: _plain(value) for name, value in state.items() if value is not None}


def restore(pipeline: Pipeline, state: dict[str, Array]) -> Pipeline:
    for step, estimator in _steps(pipeline):
        own = {key.partition("/")[2]: v for key, v in state.items() if key.startswith(f"{step}/")}
        if "embedded" in own:
            set_shape = tuple(own.pop("set_shape").tolist())
            estimator.gallery_ = Gallery(estimator.metric, set_shape, own.pop("embedded"))
        vars(estimator).update({name: v.item() if v.ndim == 0 else v for name, v in own.items()})
    return pipeline


def _steps(pipeline: Pipeline) -> Iterator[tuple[str, Any]]:
    for name, estimator in pipeline.steps:
        yield from _steps(estimator) if isinstance(estimator, Pipeline) else [(name, estimator)]


def _plain(value: Any) -> Array:
    array = np.asarray(value)
    return np.array(array.tolist()) if array.dtype == object else array  # pandas holds text so
