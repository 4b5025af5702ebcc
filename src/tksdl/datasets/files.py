"""List a data set's files without opening them."""

import os
from pathlib import Path

from tksdl.errors import InputError
from tksdl.text import natural_order


def list_files(root: Path) -> list[Path]:
    """Every file below a folder, through links too, in natural order."""
    if not root.is_dir():
        raise InputError(f"{root} is not a folder. Check the path, or use `orl`.")

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename} cannot be listed ({error.strerror}). Check its rights.")

    files: list[Path] = []
    for folder, subfolders, names in os.walk(root, onerror=refuse, followlinks=True):
        here = Path(folder)
        # A link to a folder above it would loop.
        subfolders[:] = [
            s for s in subfolders if not here.resolve().is_relative_to((here / s).resolve())
        ]
        files += [here / name for name in names]
    return sorted(files, key=lambda file: [natural_order(part) for part in file.parts])


def fingerprint(root: Path) -> list[tuple[str, int, int, int]]:
    """What changes whenever a file is added, removed or replaced.

    The change time catches a swap of two files with one size and modification time.
    """
    stats = ((file, file.stat() if file.exists() else file.lstat()) for file in list_files(root))
    return [(str(f.relative_to(root)), s.st_size, s.st_mtime_ns, s.st_ctime_ns) for f, s in stats]
