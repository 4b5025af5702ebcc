"""How results are named for a reader."""

from collections.abc import Iterable
from typing import Any

_TITLES = {"tkcrc1": "TKCRC 1", "tkcrc2": "TKCRC 2"} | {
    name: name.upper()
    for name in "orl feret ar src ksrc crc kcrc klda tksdl airm lerm chol frob prmhd".split()  # noqa: SIM905
}
PARAMETERS = {
    "bandwidth": "γ",
    "bandwidth_scale": "γ / median squared distance",
    "n_atoms": "b, atoms",
    "sparsity": "λ",
    "sparsity_scale": "λ / RMS of the codes",
    "n_hidden": "h, neurons",
}


def title(name: str) -> str:
    return _TITLES.get(name, name)


def row_title(row: Iterable[Any], recipes: Iterable[str] = ()) -> str:
    """Recipe, method and metric, as in "TKSDL PRMHD". The recipe shows if there are several."""
    recipe, method, metric = row
    named = f"({recipe})" if recipe and several(recipes) else ""
    return " ".join(filter(None, [title(method), title(metric), named]))


def several(recipes: Iterable[str]) -> bool:
    return len(set(recipes) - {""}) > 1
