"""The error for input that the user can put right."""

import math
from collections.abc import Collection
from numbers import Integral, Real


class InputError(ValueError):
    """Bad data or settings. The message names the thing, the cause and the way out."""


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
