"""Write files so that each is whole or absent, even if the writer is killed."""

import fcntl
import os
import re
import secrets
import threading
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


def flush(path: Path) -> None:
    """Put a file, or a folder's list of names, on the disk, so that it outlasts a power cut."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


_held = threading.local()


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Wait until nobody else is changing the file. A thread that has the lock passes."""
    held = vars(_held).setdefault("paths", set())
    while (path := path.resolve()) not in held:
        with path.open("rb+") as file:  # NFS locks only what is open for writing.
            fcntl.flock(file, fcntl.LOCK_EX)
            # Whoever had the lock may have put a new file in this one's place.
            if os.path.samestat(os.fstat(file.fileno()), path.stat()):
                held.add(path)
                try:
                    yield
                finally:
                    held.remove(path)
                return
    yield


def remove_partials(path: Path) -> None:
    """Those that killed writers of this file left."""
    own = re.compile(rf"\.{re.escape(path.stem)}\.[0-9a-f]{{8}}\.partial{re.escape(path.suffix)}")
    for file in path.parent.iterdir():
        if own.fullmatch(file.name):
            file.unlink(missing_ok=True)
