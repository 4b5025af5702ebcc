"""A CSV or TSV sheet of paths and labels, as people and spreadsheets save it."""

import csv
import io
import json
import re
import unicodedata
from pathlib import Path
from typing import Any

from tksdl.datasets.columns import BOX, EYES, Headings, accepted_headings, count_known, find_columns
from tksdl.datasets.entries import TRAINING_WORDS, Entry
from tksdl.datasets.files import disk_file
from tksdl.errors import InputError
from tksdl.text import user_path

_UNKNOWN = {"", "na", "n/a", "nan", "null", "none", "-"}  # in a column of numbers


def read_sheet(path: Path, columns: dict[Any, str], labelled: bool) -> list[Entry]:
    """Paths are relative to the sheet. `columns` gives the sheet's own headings for ours."""
    headings = accepted_headings(columns)
    (_, header), *lines = _table(path, headings)
    rows = [row + [""] * (len(header) - len(row)) for _, row in lines]
    try:
        places = find_columns(header, rows, headings, [*columns, *["label"] * labelled])
    except ValueError as fault:
        raise InputError(f"{path} {fault}") from None
    entries = []
    for (line, _), row in zip(lines, rows, strict=True):
        try:
            _check_row(row, len(header))
            cells = {column: row[place] for column, place in places.items()}
            entries.append(_entry(path.parent, cells, labelled))
        except ValueError as fault:
            raise InputError(f"{path}, line {line}: {fault}.") from None
    return entries


def _table(path: Path, headings: Headings) -> list[tuple[int, list[str]]]:
    """The rows that are not empty, with their line numbers, from the header on."""
    content = path.read_bytes()
    try:
        text = unicodedata.normalize("NFC", content.decode(json.detect_encoding(content)))
        tables = [_rows(text, separator) for separator in ",;\t|"]
    except (UnicodeDecodeError, csv.Error):
        raise InputError(
            f"{path} is no folder, archive, MATLAB file or Unicode text. Save a sheet as CSV UTF-8."
        ) from None
    starts = [table[start:] for table in tables for start in range(min(len(table), 30))]
    if not starts:
        raise InputError(f"{path} is empty. Give it the columns `path` and `label`.")
    return max(starts, key=lambda table: (count_known(table[0][1], headings), len(table[0][1])))


def _rows(text: str, separator: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    return [(line, row) for line, row in rows if any(row)]


def _check_row(row: list[str], width: int) -> None:
    if any(re.search(r"[\r\n].*\.\w+[,;\t|]", cell) for cell in row):
        raise ValueError("a cell that ends here holds other rows. Close its quotes")
    if any(row[width:]):
        raise ValueError("it has more cells than the header. Quote a cell that holds a separator")


def _entry(folder: Path, cells: dict[str, str], labelled: bool) -> Entry:
    for column in ["path", *["label"] * labelled]:
        if not cells[column]:
            raise ValueError(f"the {column} is empty. Fill it in, or delete the row")
    side = cells.get("split") if labelled else None
    if side is not None and side.lower() not in TRAINING_WORDS:
        raise ValueError(f"the split is `{side}`. Write `train` or `test`")
    name = cells["path"].replace("\\", "/")
    file = disk_file(folder / user_path(name), name)
    eyes, box = (_all_or_none(cells, group) for group in (EYES, BOX))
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
