"""Tables 2-4 of Lee, Low and Teoh, as printed."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from tksdl.reporting.csv_files import read_csv

NOTES = {
    "table3": (
        "The paper does not list its FERET images, so the comparison is approximate. Its 96.06 for "
        "TKCRC 1 with FROB at 3 images lies between 79.23 and 89.94, and is likely a misprint."
    )
}


def with_published(
    scores: pd.DataFrame, claims: Mapping[tuple[str, ...], str | None]
) -> pd.DataFrame:
    """Add the column `published`. `claims` has the table that each row says that it reproduces."""
    keys = ["table", "method", "metric"]
    printed = read_csv(Path(__file__).with_name("published.csv")).set_index(keys).stack().to_dict()
    rows = scores[["dataset", "recipe", "method", "metric", "train_size"]].itertuples(index=False)
    found = [printed.get((claims[row[:4]], *row[2:4], str(row[4])), np.nan) for row in rows]
    return scores.assign(published=found)
