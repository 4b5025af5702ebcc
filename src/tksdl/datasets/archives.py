"""The files of a zip or tar. They are read in memory, so an archive writes nothing anywhere."""

import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from threading import Lock
from typing import IO

from tksdl.datasets.entries import File
from tksdl.datasets.files import clean_name, in_order
from tksdl.errors import InputError
from tksdl.limits import MAX_UNPACKED_BYTES

_Member = tuple[str, int, Callable[[], IO[bytes] | None]]  # name, size, and how to open it
_FAULTS = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    KeyError,
    RuntimeError,
)
_UTF8_FLAG = 0x800


def is_archive(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(512)
    packed = head.startswith((b"PK\x03\x04", b"PK\x05\x06", b"\x1f\x8b", b"BZh", b"\xfd7zXZ"))
    return packed or head[257:262] == b"ustar"


def archive_files(path: Path, stack: ExitStack) -> list[File]:
    """Names are those below the archive's top folder, if it has one."""
    files, unpacked, lock = [], 0, Lock()

    def read(member: Callable[[], IO[bytes] | None], count: int) -> bytes:
        try:
            with lock:
                return stream.read(count) if (stream := member()) else b""
        except _FAULTS as error:
            raise _damaged(path, error) from None

    try:
        for offset, (raw_name, size, member) in enumerate(_members(path, stack)):
            if (unpacked := unpacked + size) > MAX_UNPACKED_BYTES:
                raise InputError(
                    f"{path} unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 30} GiB. "
                    "Unpack it yourself, and give the folder."
                )
            name = PurePosixPath(clean_name(raw_name).replace("\\", "/").lstrip("/")).as_posix()
            files.append(File(name, f"{path}: {name}", size, partial(read, member), offset))
    except _FAULTS as error:
        raise _damaged(path, error) from None
    if any(file.name in ("[Content_Types].xml", "content.xml") for file in files):
        raise InputError(f"{path} is a workbook. Save its sheet as CSV, and give that.")

    tops = {file.name.partition("/")[0] for file in files if not is_hidden(file.name)}
    if len(tops) == 1:
        files = [replace(file, name=file.name.removeprefix(f"{min(tops)}/")) for file in files]
    return in_order(files)


def is_hidden(name: str) -> bool:
    return any(part.startswith(".") or part in ("__MACOSX", "@eaDir") for part in name.split("/"))


def _members(path: Path, stack: ExitStack) -> Iterator[_Member]:
    if zipfile.is_zipfile(path) and not tarfile.is_tarfile(path):
        archive = stack.enter_context(zipfile.ZipFile(path))
        for info in archive.infolist():
            # macOS writes UTF-8 names without saying so.
            raw = (
                info.filename
                if info.flag_bits & _UTF8_FLAG
                else info.filename.encode("cp437").decode("utf-8", "surrogateescape")
            )
            if not info.is_dir():
                yield raw, info.file_size, partial(archive.open, info)
    else:
        tar = stack.enter_context(tarfile.open(path))  # noqa: SIM115  The stack closes it.
        for member in tar:
            if not member.isdir():
                yield member.name, member.size, partial(tar.extractfile, member)
        # tarfile takes a cut between two members for the end.
        tar.fileobj.seek(tar.offset)
        if tar.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise EOFError("it ends early")


def _damaged(path: Path, error: Exception) -> InputError:
    cause = str(error).splitlines()[0].rstrip(":")
    return InputError(f"{path} is damaged, locked or no zip or tar ({cause}). Pack it again.")
