"""A CSV or TSV sheet of paths and labels, as people and spreadsheets save it."""

import csv
import difflib
import io
import json
import re
import unicodedata
from pathlib import Path
from typing import Any, get_args

from tksdl.datasets.entries import TRAINING_WORDS, Entry
from tksdl.datasets.files import disk_file
from tksdl.errors import InputError
from tksdl.settings.datasets import Column
from tksdl.text import user_path

_EYES = ["left_eye_x", "left_eye_y", "right_eye_x", "right_eye_y"]
_BOX = ["box_x", "box_y", "box_width", "box_height"]
_HEADINGS = {column: [column] for column in get_args(Column)} | {  # the likeliest first
    "path": [
        "path",
        "file",
        "filename",
        "file_name",
        "filepath",
        "file_path",
        "image_path",
        "image",
        "photo",
    ],
    "label": [
        "label",
        "person",
        "person_id",
        "subject",
        "subject_id",
        "identity",
        "id_num",
        "class",
        "name",
        "id",
    ],
    "split": ["split", "set", "partition", "role"],
}
_UNKNOWN = {"", "na", "n/a", "nan", "null", "none", "-"}  # in a column of numbers


def read_sheet(path: Path, columns: dict[Any, str], labelled: bool) -> list[Entry]:
    """Paths are relative to the sheet. `columns` gives the sheet's own headings for ours."""
    headings = _HEADINGS | {column: [_plain(heading)] for column, heading in columns.items()}
    (_, header), *rows = _table(path, headings)
    places = _find_columns(path, header, headings, [*columns, *["label"] * labelled])
    if "split" not in places:  # Whatever its heading, a column of `train` and `test` is the split.
        for place in set(range(len(header))) - set(places.values()):
            if {TRAINING_WORDS.get("".join(row[place : place + 1]).lower()) for _, row in rows} == {
                True,
                False,
            }:
                places["split"] = place
    entries = []
    for line, row in rows:
        try:
            if any(re.search(r"[\r\n].*\.\w+[,;\t|]", cell) for cell in row):  # swallowed rows
                raise ValueError("a cell that ends here holds other rows. Close its quotes")
            if any(row[len(header) :]):
                raise ValueError(
                    "it has more cells than the header. Quote a cell that holds a separator"
                )
            cells = {
                column: row[place] if place < len(row) else "" for column, place in places.items()
            }
            entries.append(_entry(path.parent, cells, labelled))
        except ValueError as fault:
            raise InputError(f"{path}, line {line}: {fault}.") from None
    return entries


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]+", "_", heading.casefold()).strip("_")


def _table(path: Path, headings: dict[str, list[str]]) -> list[tuple[int, list[str]]]:
    """The rows that are not empty, with their line numbers, from the header on."""
    content = path.read_bytes()
    try:
        text = unicodedata.normalize("NFC", content.decode(json.detect_encoding(content)))
        tables = [_rows(text, separator) for separator in ",;\t|"]
    except (UnicodeDecodeError, csv.Error):
        raise InputError(
            f"{path} is no folder, archive, MATLAB file or Unicode text. Save a sheet as CSV UTF-8."
        ) from None

    def known_headings(table: list[tuple[int, list[str]]]) -> int:
        cells = set(map(_plain, table[0][1]))
        return sum(not cells.isdisjoint(names) for names in headings.values())

    starts = [table[start:] for table in tables for start in range(min(len(table), 30))]
    if not starts:
        raise InputError(f"{path} is empty. Give it the columns `path` and `label`.")
    return max(starts, key=lambda table: (known_headings(table), len(table[0][1])))


def _rows(text: str, separator: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    return [(line, row) for line, row in rows if any(row)]


def _find_columns(
    path: Path, header: list[str], headings: dict[str, list[str]], needed: list[str]
) -> dict[str, int]:
    plain = list(map(_plain, header))
    if {"x", "y", "width", "height"} <= set(plain):  # Without x and y, these are the image's size.
        headings = headings | {
            column: [*headings[column], column.removeprefix("box_")] for column in _BOX
        }
    found = {
        c: next((name for name in names if name in plain), None) for c, names in headings.items()
    }
    places = {column: plain.index(name) for column, name in found.items() if name}
    for column, place in places.items():
        if plain.count(plain[place]) > 1:
            raise InputError(
                f"{path} has two columns `{header[place]}`. Keep one for the {column}."
            )
    for column in ("path", "label"):
        rivals = [header[plain.index(name)] for name in headings[column] if name in plain]
        if len(rivals) > 1 and found[column] != column:
            raise InputError(
                f"{path} could have its {column} in `{rivals[0]}` or `{rivals[1]}`. "
                f"Rename one to `{column}`."
            )
    absent = [column for column in headings if column not in places]
    unspelt = [*absent, *["label"] * (found["label"] in _HEADINGS["label"][1:])]
    for place, heading in enumerate(plain):
        close = difflib.get_close_matches(
            heading, unspelt, n=1, cutoff=0.75 if len(heading) < 5 else 0.8
        )
        if close and place not in places.values():
            raise InputError(
                f"{path} has a column `{header[place]}`. Did you mean `{close[0]}`? Rename it."
            )
    needed = [
        "path",
        *needed,
        *(c for group in (_EYES, _BOX) if places.keys() & group for c in group),
    ]
    if missing := next((column for column in needed if column in absent), None):
        raise InputError(
            f"{path} has no column `{headings[missing][0]}` among: {', '.join(header)[:200]}. "
            "Rename one, or name yours under `columns`."
        )
    return places


def _entry(folder: Path, cells: dict[str, str], labelled: bool) -> Entry:
    for column in ["path", *["label"] * labelled]:
        if not cells[column]:
            raise ValueError(f"the {column} is empty. Fill it in, or delete the row")
    side = cells.get("split") if labelled else None
    if side is not None and side.lower() not in TRAINING_WORDS:
        raise ValueError(f"the split is `{side}`. Write `train` or `test`")
    name = cells["path"].replace("\\", "/")
    file = disk_file(folder / user_path(name), name)
    eyes, box = (_all_or_none(cells, group) for group in (_EYES, _BOX))
    in_training = TRAINING_WORDS[side.lower()] if side else None
    return Entry(
        file.name, file, cells.get("label", ""), _number(cells, "age"), in_training, eyes, box
    )


def _all_or_none(cells: dict[str, str], columns: list[str]) -> Any:
    numbers = tuple(_number(cells, column) for column in columns)
    if 0 < numbers.count(None) < len(columns):
        raise ValueError(f"{columns[numbers.index(None)]} is empty. Fill in all four, or none")
    return None if None in numbers else numbers


def _number(cells: dict[str, str], column: str) -> float | None:
    text = cells.get(column, "")
    if text.lower() in _UNKNOWN:
        return None
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        raise ValueError(
            f"{column} is `{text}`, which could mean two numbers. Write it without a comma"
        )
    if not re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d\d?)?", text):
        raise ValueError(f"{column} is `{text}`. Write a number")
    return float(text.replace(",", "."))
