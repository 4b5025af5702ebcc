"""Keep beside the tables what `tksdl inspect` would say, and the list of the images used."""

from pathlib import Path

from tksdl import store
from tksdl.datasets.account import in_words
from tksdl.stages.outcomes import read_json


def write_account(record: Path, pixels: Path, account: Path, listing: Path, dataset: str) -> None:
    account.write_text(
        in_words(dataset, read_json(record)["data"][dataset]) + "\n", encoding="utf-8"
    )
    listing.write_text("\n".join(store.read(pixels, "names")) + "\n", encoding="utf-8")
