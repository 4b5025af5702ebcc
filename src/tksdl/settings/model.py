"""The base of all settings: strict about keys and values, lenient about how they are typed."""

import difflib
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from tksdl.errors import InputError

Item = TypeVar("Item")


def _no_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("Input should be a number")
    return value


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str | int | float | Mapping) else value


def _distinct(items: list[Any]) -> list[Any]:
    names = [str(getattr(item, "name", item)).casefold() for item in items]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise ValueError(f"`{twice}` is listed twice. Remove one, or give it another name")
    return items


def lower_case(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


Number = BeforeValidator(_no_boolean)
Count = Annotated[int, Field(ge=1), Number]
Positive = Annotated[float, Field(gt=0), Number]
NonNegative = Annotated[float, Field(ge=0), Number]
Name = Annotated[str, Field(min_length=1, max_length=80, coerce_numbers_to_str=True)]
AnyCase = BeforeValidator(lower_case)
Level = Literal["images", "matrices", "features"]  # what a sample is
PaperTable = Annotated[Literal["table2", "table3", "table4"], AnyCase]
OneOrMore = Annotated[
    list[Item], Field(min_length=1), BeforeValidator(_as_list), AfterValidator(_distinct)
]


class Settings(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )

    @classmethod
    def parse(cls, given: Any, where: str) -> Self:
        """Validate, and report each fault in one line."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise InputError(
                "\n".join(_describe(fault, where) for fault in error.errors())
            ) from None

    @classmethod
    def expand(cls, given: dict[str, Any]) -> dict[str, Any]:
        """Fill in what the given keys imply."""
        return given

    @classmethod
    def from_word(cls, word: str) -> dict[str, Any]:
        """The keys that a bare word stands for."""
        if "name" in cls.model_fields:
            return {"name": word}
        raise ValueError(
            f"Input should be a mapping of keys such as `{next(iter(cls.model_fields))}`"
        )

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, given: Any) -> Any:
        if isinstance(given, str | int):
            given = cls.from_word(str(given))
        if not isinstance(given, Mapping):
            return given
        keys = {lower_case(str(key)): value for key, value in given.items()}
        if unknown := next((key for key in keys if key not in cls.model_fields), None):
            raise ValueError(
                f"`{unknown}` is not a key. {suggest(unknown, list(cls.model_fields))}"
            )
        return cls.expand(keys)


def suggest(word: str, choices: list[str]) -> str:
    close = difflib.get_close_matches(word, choices, n=1)
    return f"Did you mean `{close[0]}`?" if close else f"Use one of: {', '.join(choices)}."


def _describe(fault: Mapping[str, Any], where: str) -> str:
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"])
    message = fault["msg"].removeprefix("Value error, ")
    if not message.endswith((".", "?")):
        shown = not isinstance(fault["input"], Mapping | list)
        message += f" (got {fault['input']!r})." if shown else "."
    return f"{where}{place}: {message}"
