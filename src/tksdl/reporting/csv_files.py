"""CSV in which text stays text, for a spreadsheet and when we read it back."""

from pathlib import Path
from typing import Any

import pandas as pd
from pandas.api.types import is_numeric_dtype

from tksdl.text import spreadsheet

_TEXT = {"table", "dataset", "recipe", "method", "metric", "parameter", "column", "degradation"}
_VALUE = "value", True  # of a column, rather than of a swept setting


def write_csv(table: pd.DataFrame, path: Path, *, append: bool = False) -> None:
    text = [name for name in table if not is_numeric_dtype(table[name])]
    safe = table.assign(
        **{str(name): table[name].astype("category").map(spreadsheet) for name in text}
    )
    header = not (append and path.exists() and path.stat().st_size)
    safe.to_csv(path, mode="a" if append else "w", header=header, index=False, float_format="%.8g")


def write_lines(lines: list[Any], columns: list[str], path: Path) -> None:
    write_csv(pd.DataFrame(lines, columns=columns), path)


def read_csv(path: Path) -> pd.DataFrame:
    """Names stay text, even `007` and `NA`. One that does not apply is empty."""
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    for name, column in table.items():
        is_text = str(name).removeprefix("other_") in _TEXT or (name, "column" in table) == _VALUE
        table[name] = column.str.removeprefix("'") if is_text else pd.to_numeric(column)
    return table
