"""The files of a zip or tar. They are read in memory, so an archive writes nothing anywhere."""

import lzma
import posixpath
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from threading import Lock

from tksdl.datasets.entries import File
from tksdl.datasets.files import clean_name, in_order
from tksdl.errors import InputError
from tksdl.limits import MAX_UNPACKED_BYTES

_Member = tuple[str, int, int, Callable[[int], bytes]]  # name, size, offset, and how to read it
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


def is_archive(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(512)
    packed = head.startswith((b"PK\x03\x04", b"PK\x05\x06", b"\x1f\x8b", b"BZh", b"\xfd7zXZ"))
    return packed or head[257:262] == b"ustar"


def is_workbook(path: Path) -> bool:
    """Those of Excel and LibreOffice are zips."""
    try:
        with zipfile.ZipFile(path) as archive:
            return not {"[Content_Types].xml", "content.xml"}.isdisjoint(archive.namelist())
    except _FAULTS:
        return False


def archive_files(path: Path, stack: ExitStack) -> list[File]:
    """Names are those below the archive's top folder, if it has one."""
    files, unpacked, lock = [], 0, Lock()

    def read(member: Callable[[int], bytes], count: int) -> bytes:
        try:
            with lock:
                return member(count)
        except _FAULTS as error:
            raise _damaged(path, error) from None

    members = _zipped if zipfile.is_zipfile(path) and not tarfile.is_tarfile(path) else _tarred
    try:
        for raw_name, size, offset, member in members(path, stack):
            if (unpacked := unpacked + size) > MAX_UNPACKED_BYTES:
                raise InputError(
                    f"{path} unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 30} GiB. "
                    "Unpack it yourself, and give the folder."
                )
            name = PurePosixPath(clean_name(raw_name).lstrip("/")).as_posix()
            files.append(File(name, f"{path}: {name}", size, partial(read, member), offset))
    except _FAULTS as error:
        raise _damaged(path, error) from None

    tops = {file.name.partition("/")[0] for file in files if not is_hidden(file.name)}
    if len(tops) == 1:
        files = [replace(file, name=file.name.removeprefix(f"{min(tops)}/")) for file in files]
    return in_order(files)


def is_hidden(name: str) -> bool:
    return any(part.startswith(".") or part in ("__MACOSX", "@eaDir") for part in name.split("/"))


def _zipped(path: Path, stack: ExitStack) -> Iterator[_Member]:
    try:  # macOS writes UTF-8 names without saying so.
        archive = stack.enter_context(zipfile.ZipFile(path, metadata_encoding="utf-8"))
    except UnicodeDecodeError:
        archive = stack.enter_context(zipfile.ZipFile(path))
    # Old Windows tools part folders by backslashes. Beside a slash, one is half a GBK character.
    backslashes = not any("/" in name for name in archive.namelist())

    def read(info: zipfile.ZipInfo, count: int) -> bytes:
        return archive.open(info).read(count)

    for info in archive.infolist():
        name = info.filename.replace("\\", "/") if backslashes else info.filename
        if not name.endswith("/"):
            yield name, info.file_size, info.header_offset, partial(read, info)


def _tarred(path: Path, stack: ExitStack) -> Iterator[_Member]:
    tar = stack.enter_context(tarfile.open(path))  # noqa: SIM115  The stack closes it.
    stored: dict[str, tarfile.TarInfo] = {}
    links = []

    def read(member: tarfile.TarInfo, count: int) -> bytes:
        return stream.read(count) if (stream := tar.extractfile(member)) else b""

    for member in tar:
        if member.islnk() or member.issym():
            links.append(member)
        elif not member.isdir():
            stored[posixpath.normpath(member.name)] = member
            yield member.name, member.size, member.offset, partial(read, member)
    # tarfile takes a cut between two members for the end.
    tar.fileobj.seek(tar.offset)
    if tar.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
        raise EOFError("it ends early")
    for link in links:
        folder = posixpath.dirname(link.name) if link.issym() else ""
        target = stored.get(posixpath.normpath(posixpath.join(folder, link.linkname)), link)
        yield link.name, target.size, target.offset, partial(read, target)


def _damaged(path: Path, error: Exception) -> InputError:
    cause = str(error).splitlines()[0].rstrip(":")
    return InputError(f"{path} is damaged, locked or no zip or tar ({cause}). Pack it again.")
