"""`tksdl inspect`: what a data set holds, and what was left out."""

from pathlib import Path
from typing import Any

from tksdl.atomic import check_writable, replacing
from tksdl.datasets.account import in_words
from tksdl.datasets.loading import read
from tksdl.datasets.sources import check_outside
from tksdl.errors import InputError
from tksdl.settings.datasets import Dataset


def inspect(data: str, reading: dict[str, Any], contact_sheet: Path | None, force: bool) -> int:
    dataset = Dataset.parse({"path": data, **reading}, "data")
    if contact_sheet:
        if contact_sheet.suffix.lower() not in (".png", ".jpg", ".jpeg"):
            raise InputError(f"{contact_sheet} is no name for a picture. End it in .png or .jpg.")
        check_outside(contact_sheet, dataset)
        check_writable(contact_sheet, force)
    faces = read(dataset)
    if contact_sheet:
        from tksdl.reporting.contact_sheet import draw_contact_sheet

        with replacing(contact_sheet, private=True) as temporary:
            shown = faces.images if faces.aligned is None else faces.aligned
            draw_contact_sheet(shown, faces.labels).save(temporary)
    print(in_words(dataset.name, faces.account()))
    return 0
