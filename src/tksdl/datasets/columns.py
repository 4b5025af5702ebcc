"""Which column of a sheet holds what. Where that is in doubt, the user is asked."""

import difflib
import re
from typing import Any, get_args

from tksdl.datasets.entries import TRAINING_WORDS
from tksdl.settings.datasets import Column

EYES = ["left_eye_x", "left_eye_y", "right_eye_x", "right_eye_y"]
BOX = ["box_x", "box_y", "box_width", "box_height"]
_SYNONYMS = {
    "path": "file filename file_name filepath file_path image_path image photo",
    "label": "person person_id subject subject_id identity id_num class name id",
    "split": "set partition role",
}

Headings = dict[str, list[str]]  # what each of our columns may be called


def accepted_headings(own: dict[Any, str]) -> Headings:
    usual = {column: [column, *_SYNONYMS.get(column, "").split()] for column in get_args(Column)}
    return usual | {column: [_plain(heading)] for column, heading in own.items()}


def count_known(row: list[str], headings: Headings) -> int:
    cells = set(map(_plain, row))
    return sum(not cells.isdisjoint(names) for names in headings.values())


def find_columns(
    header: list[str], rows: list[list[str]], headings: Headings, needed: list[str]
) -> dict[str, int]:
    """The place of each column that is there. A `ValueError`'s text follows the sheet's name."""
    places = _match(header, headings)
    _check_spelling(header, places, headings)
    partners = (column for group in (EYES, BOX) if places.keys() & group for column in group)
    for column in ("path", *needed, *partners):
        if column not in places:
            raise ValueError(
                f"has no column `{headings[column][0]}` among: {', '.join(header)[:200]}. "
                "Rename one, or name yours under `columns`."
            )
    # Whatever its heading, a column of `train` and `test` is the split.
    for place in set(range(len(header))) - set(places.values()):
        sides = {TRAINING_WORDS.get(row[place].lower()) for row in rows}
        if sides == {True, False}:
            places.setdefault("split", place)
    return places


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]+", "_", heading.casefold()).strip("_")


def _match(header: list[str], headings: Headings) -> dict[str, int]:
    plain, places = list(map(_plain, header)), {}
    bare_box = {"x", "y", "width", "height"} <= set(plain)  # Alone, the last two are the image's.
    for column, names in headings.items():
        names = [*names, column.removeprefix("box_")] if bare_box and column in BOX else names
        found = [plain.index(name) for name in names if name in plain]
        if not found:
            continue
        first = places[column] = found[0]
        if plain.count(plain[first]) > 1:
            raise ValueError(f"has two columns `{header[first]}`. Keep one for the {column}.")
        if len(found) > 1 and plain[first] != column:
            raise ValueError(
                f"could have its {column} in `{header[first]}` or `{header[found[1]]}`. "
                f"Rename one to `{column}`."
            )
    return places


def _check_spelling(header: list[str], places: dict[str, int], headings: Headings) -> None:
    lacking = [column for column in headings if column not in places]
    if "label" in places and _plain(header[places["label"]]) != headings["label"][0]:
        lacking.append("label")  # Beside `lable`, a column `id` is more likely a row number.
    for place, heading in enumerate(map(_plain, header)):
        close = difflib.get_close_matches(heading, lacking, 1, 0.75 if len(heading) < 5 else 0.8)
        if close and place not in places.values():
            raise ValueError(
                f"has a column `{header[place]}`. Did you mean `{close[0]}`? Rename it."
            )
