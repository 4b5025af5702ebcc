"""The columns that mean something to us, however a sheet or a path spells their values."""

import re
from collections.abc import Iterable, Mapping

import numpy as np

from tksdl.arrays import Array
from tksdl.errors import InputError
from tksdl.text import natural_list

EYES = ["left_eye_x", "left_eye_y", "right_eye_x", "right_eye_y"]
BOX = ["box_x", "box_y", "box_width", "box_height"]
TRAIN, VALIDATION, TEST = "train", "validation", "test"
SIDES = (
    dict.fromkeys(("train", "training", "gallery"), TRAIN)
    | dict.fromkeys(("val", "valid", "validation"), VALIDATION)
    | dict.fromkeys(("test", "testing", "probe", "probes"), TEST)
)
_LOOSE_SIDES = SIDES | {"dev": VALIDATION, "eval": TEST, "query": TEST}
_NO_NUMBER = {"", "na", "n/a", "nan", "null", "none", "-"}
# What spreadsheets, in any language, and pandas write for no value. `NA` and `Nan` are names.
_MISSING = re.compile(
    r"#[^\W\da-z]+(/\w)?[!?]?|Err:\d+|[Nn]/[Aa]|nan|NaN|null|NULL|None|<NA>|[-–—?]+"
)
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")


def tidy(text: str) -> str:
    """Text as it looks: with single, plain spaces."""
    return " ".join(_INVISIBLE.sub("", text).split())


def cell(text: str) -> str:
    """Empty where a sheet marks the value as missing."""
    return "" if _MISSING.fullmatch(text := tidy(text)) else text


def side(text: str) -> str | None:
    """The side of a split that a value such as `Test` or `training_set` names."""
    words = re.findall("[a-z]+", re.sub("set$|data$", "", text.lower()))
    named = {_LOOSE_SIDES[word] for word in words if word in _LOOSE_SIDES}
    return named.pop() if len(named) == 1 else None


def are_sides(values: Iterable[str], *, loosely: bool = False) -> bool:
    """Whether they all name sides, and training is one of several."""
    sides = {side(value) if loosely else SIDES.get(value.lower()) for value in set(values)}
    return None not in sides and sides > {TRAIN}


def column_named[Item](columns: Mapping[str, Item], name: str) -> Item:
    if found := [values for key, values in columns.items() if key.casefold() == name.casefold()]:
        return found[0]
    raise InputError(f"There is no column `{name}`. Use one of: {', '.join(columns)}.")


def matching(columns: Mapping[str, Array], wanted: Mapping[str, list[str]]) -> Array:
    """The samples that have one of the values in each column. `1` is also `01`, if that is all."""
    masks = []
    for name, values in wanted.items():
        column = column_named(columns, name)
        present = set(column.tolist())
        chosen: list[str] = []
        for value in values:
            alike = [text for text in present if _loosely(text) == _loosely(value)]
            if value not in present and len(alike) != 1:
                raise InputError(
                    f"No sample has the {name} `{value}`. Use one of: {natural_list(present, 12)}."
                )
            chosen += [value] if value in present else alike
        masks.append(np.isin(column, chosen))
    return np.all(masks, axis=0)


def _loosely(text: str) -> str | float:
    return float(text) if re.fullmatch(r"[-+]?\d{1,15}(\.\d*)?", text) else tidy(text).casefold()


def checked(columns: Mapping[str, str]) -> dict[str, str]:
    """With one spelling of sides and numbers. A `ValueError` says what cannot be read."""
    plain = {name: tidy(text) for name, text in columns.items()}
    if "split" in plain:
        if not (named := side(plain["split"])):
            raise ValueError(f"the split is `{plain['split']}`. Write `train` or `test`")
        plain["split"] = named
    plain |= {name: _number(name, plain[name]) for name in ("age", *EYES, *BOX) if name in plain}
    for group in (EYES, BOX):
        if 0 < len(empty := [name for name in group if not plain.get(name)]) < len(group):
            raise ValueError(f"{empty[0]} is empty. Fill in all four, or none")
    return plain


def _number(column: str, text: str) -> str:
    if text.lower() in _NO_NUMBER:
        return ""
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        raise ValueError(
            f"{column} is `{text}`, which could mean two numbers. Write it without a comma"
        )
    if not re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d\d?)?", text):
        raise ValueError(f"{column} is `{text}`. Write a number")
    return text.replace(",", ".")
