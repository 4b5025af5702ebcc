"""Write files so that each is whole or absent, even if the writer is killed."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tksdl.errors import InputError

PARTIAL = r"\..+\.[0-9a-f]{8}\.partial(\.\w+)?"  # the name of what a killed writer leaves


def check_writable(path: Path, overwrite: bool) -> None:
    if path.is_dir() or not os.access(path.parent, os.W_OK):
        raise InputError(
            f"{path} cannot be written. Name a file in a folder that you can write to."
        )
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists. Choose another name, or pass --force (overwrite=True).")


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[Path]:
    """A temporary name to write to, which becomes `path` if the block succeeds.

    What holds faces, descriptors or names is `private`: only its owner can ever read it.
    """
    temporary = path.with_name(f".{path.stem}.{secrets.token_hex(4)}.partial{path.suffix}")
    try:
        if private:
            temporary.touch(0o600)
        yield temporary
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
