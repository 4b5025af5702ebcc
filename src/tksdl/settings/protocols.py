"""How a data set is split, and how its test images are degraded."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from tksdl.settings.model import AnyCase, Name, Number, OneOrMore, Positive, Settings

ColumnName = Annotated[Name, AnyCase]
Side = dict[ColumnName, OneOrMore[Name]] | str  # values of columns, or a list file
Share = Annotated[Positive, Field(lt=1)]


class Protocol(Settings):
    train: Side | None = None
    """The images to train on: values of columns, as in `{session: [1, 2]}`, or a file that lists
    them. Left out, it is all that `test` leaves."""
    test: Side | None = None
    """The images to test, likewise. Left out, it is all the rest."""
    folds: Annotated[int, Field(ge=2), Number] | None = None
    """Test each image once, in this many folds that share out each person's images."""
    leave_out: ColumnName | None = None
    """Test each value of this column in turn, and train on the others."""
    pairs: str | None = None
    """A file of pairs to verify, in the format of LFW's `pairs.txt`."""

    @model_validator(mode="after")
    def _is_one_protocol(self) -> Self:
        if sum(map(bool, (self.train or self.test, self.folds, self.leave_out, self.pairs))) != 1:
            raise ValueError("Give one of: `train` and `test`, `folds`, `leave_out`, `pairs`.")
        return self

    def in_words(self) -> str:
        if self.folds:
            return f"Each image is tested once, in {self.folds} folds."
        if self.leave_out:
            return f"Each {self.leave_out} is tested in turn, after training on the others."
        if self.pairs:
            return "Each fold of pairs is scored after training on other folds' images."
        return f"Trained on {_in_words(self.train)}; tested on {_in_words(self.test)}."


def _in_words(side: Side | None) -> str:
    if isinstance(side, dict):
        return " with ".join(f"{column} {', '.join(values)}" for column, values in side.items())
    return f"the list {side.rpartition('/')[2]}" if side else "the rest"


class Degradations(Settings):
    blur: Annotated[OneOrMore[Positive], AfterValidator(sorted)] | None = None
    """A Gaussian's σ, in pixels of the working size."""
    noise: Annotated[OneOrMore[Positive], AfterValidator(sorted)] | None = None
    """A Gaussian's σ, in grey levels."""
    resolution: (
        Annotated[OneOrMore[Annotated[Positive, Field(gt=1)]], AfterValidator(sorted)] | None
    ) = None
    """Reduce the image by this factor, and enlarge it again."""
    occlusion: Annotated[OneOrMore[Share], AfterValidator(sorted)] | None = None
    """Cover this share of the area, anywhere, with a square of texture."""
    mask: Annotated[OneOrMore[Share], AfterValidator(sorted)] | None = None
    """Cover this share of the area, from the bottom up, with light grey."""
    shift: Annotated[OneOrMore[Positive], AfterValidator(sorted)] | None = None
    """Move the image by this many pixels, in any direction."""

    @classmethod
    def expand(cls, given: dict[str, Any]) -> dict[str, Any]:
        if not any(given.values()):
            raise ValueError("List levels for a degradation, as in `blur: [1, 2]`.")
        return given

    def levels(self) -> list[tuple[str, float]]:
        listed = self.model_dump(exclude_none=True)
        return [(name, level) for name, levels in listed.items() for level in levels]
