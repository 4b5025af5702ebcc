"""Tables 2-4 of Lee, Low and Teoh, as printed."""

from pathlib import Path

import pandas as pd

from tksdl.reporting.csv_files import read_csv

PAPER_TABLES = {"orl": "Table 2", "feret": "Table 3", "ar": "Table 4"}
NOTES = {
    "feret": (
        "The paper does not list its FERET images, so the comparison is approximate. Its 96.06 for "
        "TKCRC 1 with FROB at 3 images lies between 79.23 and 89.94, and is likely a misprint."
    )
}


def with_published(scores: pd.DataFrame) -> pd.DataFrame:
    """Add the column `published`, for the paper's data sets, methods and recipe."""
    keys = ["dataset", "method", "metric", "train_size"]
    printed = read_csv(Path(__file__).with_name("published.csv")).melt(keys[:-1], var_name=keys[-1])
    printed = printed.astype({"train_size": int})
    matched = scores[keys].assign(dataset=scores.dataset.str.lower()).merge(printed, how="left")
    return scores.assign(published=matched.value.where(scores.recipe.isin(["paper", ""])))
