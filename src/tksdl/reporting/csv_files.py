"""CSV in which text stays text, for a spreadsheet and when we read it back."""

from pathlib import Path

import pandas as pd
from pandas.api.types import is_numeric_dtype

from tksdl.text import spreadsheet

_TEXT = {"dataset", "recipe", "method", "metric", "parameter"}


def write_csv(table: pd.DataFrame, path: Path, *, append: bool = False) -> None:
    text = [name for name in table if not is_numeric_dtype(table[name])]
    safe = table.assign(
        **{str(name): table[name].astype("category").map(spreadsheet) for name in text}
    )
    header = not (append and path.exists())
    safe.to_csv(path, mode="a" if append else "w", header=header, index=False, float_format="%.8g")


def read_csv(path: Path) -> pd.DataFrame:
    """Names stay text, even `007` and `NA`. One that does not apply is empty."""
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    for name, column in table.items():
        is_text = str(name).removeprefix("other_") in _TEXT
        table[name] = column.str.removeprefix("'") if is_text else pd.to_numeric(column)
    return table
