"""The error for input that the user can put right."""

import math
import re
from collections.abc import Collection
from numbers import Integral, Real


class InputError(ValueError):
    """Bad data or settings. The message names the thing, the cause and the way out."""

    def __init__(self, message: str) -> None:
        # What was given as a path may be a whole picture in base64.
        super().__init__(re.sub(r"(\S{60})\S{140,}(\S{40})", r"\1…\2", message))


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    if not any(value == choice for choice in choices):
        raise InputError(f"{name} is {value!r}. Use one of: {', '.join(map(str, choices))}.")


def check_count(name: str, value: object) -> None:
    if not (isinstance(value, Integral) and int(value) >= 1):
        raise InputError(f"{name} is {value!r}. Use a whole number from 1 up.")


def check_positive(name: str, value: object, *, or_zero: bool = False) -> None:
    number = float(value) if isinstance(value, Real) else math.nan
    if not (0 < number < math.inf or (or_zero and number == 0)):
        raise InputError(
            f"{name} is {value!r}. Use a number {'from 0 up' if or_zero else 'above 0'}."
        )
