"""Users' text, made safe for each place that it goes."""

import hashlib
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tksdl.errors import InputError

_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "\n": " ",
}
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")


def slug(text: str) -> str:
    """A file name. One that differs from the text ends in a digest, so that two never collide."""
    safe = re.sub(r"[^\w-]+", "_", text).strip("_-")[:40]
    return text if safe == text else f"{safe}_{hashlib.sha256(text.encode()).hexdigest()[:6]}"


def latex(text: str) -> str:
    return text.translate(str.maketrans(_LATEX))


def markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&$~#]", r"\\\g<0>", text).replace("\n", " ")


def spreadsheet(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula."""
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def natural_order(text: str) -> tuple[list[str | int], str]:
    """A sort key under which `2.pgm` comes before `10.pgm`."""
    pieces = re.split(r"([0-9]+)", text.casefold())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)], text


def user_path(text: str) -> Path:
    """A typed path. Unlike `Path.expanduser`, this leaves a name such as `~old.jpg` alone."""
    path = Path(os.path.expanduser(text))  # noqa: PTH111
    too_long = len(text) > 1000 or any(len(part) > 255 for part in path.parts)
    if too_long or "\0" in text or text.count("\n") > 1:
        raise InputError(f"{text[:40]!r}… is no path. Give a file's name, not its content.")
    return path


def natural_list(names: Iterable[str], most: int = 5) -> str:
    """The first few distinct names, in order."""
    ordered = sorted(set(names), key=natural_order)
    return ", ".join(ordered[:most] + ["…"] * (len(ordered) > most))


def counted(count: int, singular: str, plural: str | None = None) -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def without_folders(value: Any) -> Any:
    """Plain data in which each absolute path is cut to its last part."""
    if isinstance(value, dict):
        return {key: without_folders(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(without_folders, value))
    is_absolute = isinstance(value, str) and value.startswith(("/", "~"))
    return f"…/{Path(value).name}" if is_absolute else value
