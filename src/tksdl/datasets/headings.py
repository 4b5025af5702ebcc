"""Which column of a sheet holds what. Where that is in doubt, the user is asked."""

import difflib
import re
import shlex
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_args

from tksdl.datasets.columns import BOX, EYES, are_sides
from tksdl.datasets.questions import choices_error, people_found
from tksdl.errors import InputError
from tksdl.settings.datasets import Column

_SYNONYMS = {
    "path": "file filename file_name filepath file_path image_path image photo",
    "label": "person person_id subject subject_id identity id_num class name id",
    "split": "set partition role",
}
_USUAL = {column: [column, *_SYNONYMS.get(column, "").split()] for column in get_args(Column)}
_NAME_PART = re.compile(r"name|(^|_)(first|given|middle|last|family|initials?)(_|$)")
_PERSON = re.compile(r"(^|_)(person|subject|employee|student|patient|member|user|who)(_|$)")
_VAGUE = ("name", "id", "class")  # These may be a part of a name, a row's number or a group.

Own = dict[Any, list[str]]  # the user's own headings for our columns


def plain(heading: str) -> str:
    return re.sub(r"[\W_]+", "_", heading.casefold()).strip("_")


def count_known(row: list[str], own: Own) -> int:
    cells, accepted = set(map(plain, row)), _USUAL | own
    return sum(not cells.isdisjoint(map(plain, names)) for names in accepted.values())


@dataclass(frozen=True)
class Table:
    place: str
    header: list[str]
    rows: list[list[str]]

    @cached_property
    def names(self) -> list[str]:
        return list(map(plain, self.header))

    def find_columns(self, own: Own, labelled: bool) -> dict[str, list[int]]:
        """The places of each of our columns that is there. A label may be made of several."""
        places = {column: [self._place(column, h) for h in own[column]] for column in own}
        bare_box = {"x", "y", "width", "height"} <= set(self.names)  # Alone, two are the image's.
        for column in (column for column in _USUAL if column not in own):
            extra = [column.removeprefix("box_")] if bare_box and column in BOX else []
            if found := [name for name in [*_USUAL[column], *extra] if name in self.names]:
                places[column] = [self._place(column, found[0])]
                if found[0] != column and found[1:] and column != "label":
                    raise self._which(column, [[self.names.index(name)] for name in found])
        self._check_spelling(places, own)
        partners = (column for group in (EYES, BOX) if places.keys() & group for column in group)
        for column in ("path", *partners):
            if column not in places:
                raise self._lacks(column, column)
        # Whatever its heading, a column of `train` and `test` is the split.
        for place in self._unclaimed(places):
            if are_sides(row[place] for row in self.rows):
                places.setdefault("split", [place])
        if "label" not in own and "label" not in self.names and (labelled or "label" in places):
            self._check_label(places)
        return places

    def _place(self, column: str, heading: str) -> int:
        if plain(heading) not in self.names:
            raise self._lacks(column, heading)
        if self.names.count(plain(heading)) > 1:
            raise InputError(
                f"{self.place} has two columns `{heading}`. Keep one for the {column}."
            )
        return self.names.index(plain(heading))

    def _unclaimed(self, places: dict[str, list[int]]) -> list[int]:
        claimed = {place for own in places.values() for place in own}
        return [place for place, name in enumerate(self.names) if name and place not in claimed]

    def _check_label(self, places: dict[str, list[int]]) -> None:
        """Under any heading but `label`, the person's column must be the only one that could be."""
        others = self._unclaimed(places)
        if "label" not in places:
            if not others:
                raise self._lacks("label", "label")
            raise self._which("label", [[place] for place in others], "has no column `label`.")
        (first,) = places["label"]
        vague, values = self.names[first] in _VAGUE, [row[first] for row in self.rows]
        rivals = [
            place
            for place in others
            if (name := self.names[place]) in _USUAL["label"]
            or (vague and (_NAME_PART.search(name) or _PERSON.search(name)))
            or name in ("surname", "last_name", "lastname")
        ]
        counts_rows = self.names[first] == "id" and len(set(values)) == len(values)
        if rivals or (counts_rows and (others or values[-1:] == [str(len(values))])):
            choices = [[place] for place in sorted([first, *(rivals or others)])]
            parts = [p for (p,) in choices if _NAME_PART.search(self.names[p])]
            raise self._which("label", choices + [parts] * (len(parts) > 1))

    def _which(self, column: str, choices: list[list[int]], cause: str = "") -> InputError:
        def outcome(places: list[int]) -> str:
            values = [" ".join(row[place] for place in places) for row in self.rows] or [""]
            return people_found(values) if column == "label" else f"as in {values[0]}"

        def flags(places: list[int]) -> str:
            return " ".join(f"--column {shlex.quote(f'{column}={self.header[p]}')}" for p in places)

        subject = "person" if column == "label" else column
        cause = cause or f"does not plainly say which column holds the {subject}."
        return choices_error(
            f"{self.place} {cause} Say which is the {subject}:",
            [(flags(places), outcome(places)) for places in choices[:12]],
        )

    def _lacks(self, column: str, heading: str) -> InputError:
        return InputError(
            f"{self.place} has no column `{heading}` among: {', '.join(self.header)[:200]}. "
            f"Rename one, or pass --column {column}=HEADING."
        )

    def _check_spelling(self, places: dict[str, list[int]], own: Own) -> None:
        lacking = [column for column in _USUAL if column not in places]
        if "label" not in own and "label" not in self.names:
            lacking.append("label")  # Beside `lable`, a column `id` is more likely a row number.
        for place in self._unclaimed(places):
            name = self.names[place]
            if close := difflib.get_close_matches(name, lacking, 1, 0.75 if len(name) < 5 else 0.8):
                raise InputError(
                    f"{self.place} has a column `{self.header[place]}`. "
                    f"Did you mean `{close[0]}`? Rename it."
                )
