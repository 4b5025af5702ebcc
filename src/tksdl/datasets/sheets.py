"""A CSV, TSV or Excel sheet of paths and labels, as people and spreadsheets save it."""

import csv
import io
import json
import re
import unicodedata
import warnings
from collections.abc import Iterable
from pathlib import Path

from tksdl.datasets.columns import cell, checked
from tksdl.datasets.entries import Entry
from tksdl.datasets.files import disk_file
from tksdl.datasets.headings import Table, count_known
from tksdl.datasets.questions import choices_error
from tksdl.errors import InputError
from tksdl.settings.datasets import Dataset
from tksdl.text import counted, user_path

Lines = list[tuple[int, list[str]]]  # the rows that are not empty, with their numbers
_MOST_TITLE_ROWS = 30


def read_sheet(dataset: Dataset, *, workbook: bool, labelled: bool) -> list[Entry]:
    """Paths are relative to the sheet."""
    path = dataset.location
    (_, header), *lines = (_worksheet if workbook else _text_table)(dataset)
    table = Table(str(path), header, [row + [""] * (len(header) - len(row)) for _, row in lines])
    named = labelled and not dataset.anonymous and not dataset.person
    places = table.find_columns(dataset.columns, named) if labelled else _paths_only(table, dataset)
    entries = []
    for (line, _), row in zip(lines, table.rows, strict=True):
        try:
            _check_row(row, len(header))
            entries.append(_entry(path.parent, table.names, row, places, named))
        except ValueError as fault:
            raise InputError(f"{path}, line {line}: {fault}.") from None
    return [e.with_columns({"person": dataset.person}) if dataset.person else e for e in entries]


def _paths_only(table: Table, dataset: Dataset) -> dict[str, list[int]]:
    """Probes need no label, so a doubtful one is no obstacle."""
    places = table.find_columns(dataset.columns | {"label": []}, labelled=False)
    return {column: own for column, own in places.items() if column != "split"}


def _lines(rows: Iterable[tuple[int, Iterable[str]]]) -> Lines:
    lines = ((n, [unicodedata.normalize("NFC", text).strip() for text in row]) for n, row in rows)
    return [(number, row) for number, row in lines if any(row)]


def _from_header(tables: list[Lines], dataset: Dataset) -> Lines:
    """The header is the row that has the most headings that we know."""
    starts = [table[start:] for table in tables for start in range(len(table))[:_MOST_TITLE_ROWS]]
    if not starts:
        raise InputError(f"{dataset.location} is empty. Give it the columns `path` and `label`.")
    return max(
        starts, key=lambda t: (count_known(t[0][1], dataset.columns), sum(map(bool, t[0][1])))
    )


def _text_table(dataset: Dataset) -> Lines:
    content, tables = dataset.location.read_bytes(), []
    try:
        text = content.decode(json.detect_encoding(content))
        for separator in ",;\t|":
            rows = csv.reader(
                io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True
            )
            tables.append(_lines((rows.line_num, row) for row in rows))
    except UnicodeDecodeError, csv.Error:
        raise InputError(
            f"{dataset.location} is no folder, archive, MATLAB file or Unicode text. "
            "Save a sheet as .xlsx or CSV UTF-8."
        ) from None
    return _from_header(tables, dataset)


def _worksheet(dataset: Dataset) -> Lines:
    """The one that is named, or else the only one that has our columns."""
    import pandas as pd  # It is slow to import.

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles that openpyxl lacks
            book = pd.read_excel(dataset.location, None, header=None, dtype=str, na_filter=False)
    except Exception as error:  # Broken XML can raise anything.
        raise InputError(
            f"{dataset.location} is no Excel workbook that can be read ({type(error).__name__}). "
            "Save it as .xlsx or CSV UTF-8."
        ) from None
    tables = {}
    for name, sheet in book.items():
        cells = sheet.fillna("").map(lambda text: text.removesuffix(" 00:00:00"))
        if lines := _lines(enumerate(cells.to_numpy().tolist(), start=1)):
            tables[str(name)] = _from_header([lines], dataset)
    if dataset.worksheet:
        fitting = [name for name in tables if name.casefold() == dataset.worksheet.casefold()]
    else:
        known = {name: min(count_known(t[0][1], dataset.columns), 2) for name, t in tables.items()}
        fitting = [name for name in tables if known[name] == max(known.values())]
    if len(fitting) != 1 and tables:
        raise choices_error(
            f"{dataset.location} has these worksheets. Say which lists the images:",
            [(f"--worksheet {name!r}", counted(len(tables[name]) - 1, "row")) for name in tables],
        )
    return _from_header([tables[name] for name in fitting], dataset)


def _check_row(row: list[str], width: int) -> None:
    if any(re.search(r"[\r\n].*\.\w+[,;\t|]", text) for text in row):
        raise ValueError("a cell that ends here holds other rows. Close its quotes")
    if any(row[width:]):
        raise ValueError("it has more cells than the header. Quote a cell that holds a separator")


def _entry(
    folder: Path, names: list[str], row: list[str], places: dict[str, list[int]], named: bool
) -> Entry:
    ours = {column: " ".join(cell(row[p]) for p in own).strip() for column, own in places.items()}
    for column in ["path", *["label"] * named]:
        if not ours[column]:
            found = f"missing (`{text}`)" if (text := row[places[column][0]]) else "empty"
            raise ValueError(f"the {column} is {found}. Fill it in, or delete the row")
    name = row[places["path"][0]].replace("\\", "/")
    file = disk_file(folder / user_path(name), name)
    ours["person"] = ours.pop("label", "")
    theirs = {name: cell(text) for name, text in zip(names, row, strict=False) if name}
    theirs.pop("split", None)
    return Entry(file.name, file, theirs | checked(ours))
