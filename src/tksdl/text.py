"""Users' text, made safe for each place that it goes."""

import hashlib
import os
import re
from pathlib import Path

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
    return Path(os.path.expanduser(text))  # noqa: PTH111


def counted(count: int, singular: str, plural: str | None = None) -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"
