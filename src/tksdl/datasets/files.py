"""List the files of a folder without opening them."""

import os
import unicodedata
from functools import partial
from pathlib import Path

from tksdl.datasets.entries import File
from tksdl.errors import InputError
from tksdl.text import natural_order

_MARKS = (".written-by-tksdl", "cache/images")  # of a results folder


def clean_name(name: str) -> str:
    """Valid text, with accents composed: macOS stores `ë` as two characters."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode("utf-8", "backslashreplace"))


def in_order(files: list[File]) -> list[File]:
    return sorted(files, key=lambda file: [natural_order(part) for part in file.name.split("/")])


def disk_file(path: Path, name: str) -> File:
    size = path.stat().st_size if path.is_file() else 0
    return File(clean_name(name), clean_name(str(path)), size, partial(_read, path))


def folder_files(root: Path) -> list[File]:
    return in_order([disk_file(path, path.relative_to(root).as_posix()) for path in walk(root)])


def walk(root: Path) -> list[Path]:
    """Every file below a folder, through links too."""

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename} cannot be listed ({error.strerror}). Check its rights.")

    files: list[Path] = []
    for folder, subfolders, names in os.walk(root, onerror=refuse, followlinks=True):
        here = Path(folder)
        above = {path.resolve() for path in (here, *here.parents)}  # A link to these would loop.
        subfolders[:] = [
            name
            for name in subfolders
            if (here / name).resolve() not in above and not _is_our_output(here / name)
        ]
        files += [here / name for name in names]
    return files


def _is_our_output(folder: Path) -> bool:
    """A run that starts inside the data's folder must not take its own figures for faces."""
    return folder.name == ".snakemake" or any((folder / mark).exists() for mark in _MARKS)


def _read(path: Path, count: int) -> bytes:
    if path.exists() and not path.is_file():  # Opening a pipe would wait for ever.
        return b"special"
    with path.open("rb") as file:
        return file.read(count)
