"""How results are named for a reader."""

from collections.abc import Iterable
from typing import Any

from tksdl.settings.methods import METHODS
from tksdl.settings.metrics import METRICS

ROW = ["recipe", "method", "metric"]  # what names a row of a data set's table
_SETS = {"orl": "ORL", "feret": "FERET", "ar": "AR", "lfw": "LFW", "yaleb": "Extended Yale B"}
PARAMETERS = {
    "bandwidth": "γ",
    "bandwidth_scale": "γ / median squared distance",
    "n_atoms": "b, atoms",
    "sparsity": "λ",
    "sparsity_scale": "λ / RMS of the codes",
    "n_hidden": "h, neurons",
}
LEVELS = {
    "blur": "σ, pixels",
    "noise": "σ, grey levels",
    "resolution": "reduced by a factor",
    "occlusion": "share of the area",
    "mask": "share of the area",
    "shift": "pixels",
}


def title(name: str) -> str:
    row = METHODS.get(name) or METRICS.get(name)
    return row.title if row else _SETS.get(name, name)


def row_title(row: Iterable[Any], recipes: Iterable[str] = ()) -> str:
    """Recipe, method and metric, as in "TKSDL PRMHD". The recipe shows if there are several."""
    recipe, method, metric = row
    named = f"({recipe})" if recipe and several(recipes) else ""
    return " ".join(filter(None, [title(method), title(metric), named]))


def several(recipes: Iterable[str]) -> bool:
    return len(set(recipes) - {""}) > 1
