"""A fitted recogniser as one HDF5 file of plain arrays. docs/model-format.md gives the format."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO, NamedTuple

import h5py

from tksdl import store
from tksdl.arrays import Array
from tksdl.atomic import check_writable, flush, locked, remove_partials, replacing
from tksdl.errors import InputError
from tksdl.recognition.model_format import VERSION, Model, decoded, encoded

_DIGEST_BYTES = 32  # A SHA-256 follows the HDF5 data, since HDF5's checksums skip its metadata.
_PIECE_BYTES = 2**22


class Origin(NamedTuple):
    """The file that a model came from, and its digest then."""

    path: Path
    digest: bytes


def write_model(path: Path, model: Model, overwrite: bool, origin: Origin | None) -> Origin:
    check_writable(path, overwrite)
    settings, fields = encoded(model)
    target = path.resolve()  # The old model must not live on behind a link.
    with locked(target) if target.exists() else nullcontext():
        is_update = origin is not None and origin.path == target and target.exists()
        if is_update and origin != (target, _stored_digest(target)):
            raise InputError(
                f"{path} has changed since this model was read from it, and that change would be "
                "lost. Load it again, and repeat yours."
            )
        remove_partials(target)
        with replacing(target, private=True) as temporary:
            with store.create(temporary, "model", settings, format_version=VERSION) as file:
                for name, values in fields.items():
                    file[name] = store.encoded(values)
            with temporary.open("rb+") as output:
                output.write(digest := hashlib.file_digest(output, "sha256").digest())
            flush(temporary)
            if is_update:
                shutil.copymode(target, temporary)
        flush(target.parent)
    return Origin(target, digest)


def read_model(path: Path) -> tuple[Model, Origin]:
    check_is_file(path)
    with path.open("rb") as source:
        try:
            with h5py.File(source) as file:
                if (version := file.attrs["format_version"]) > VERSION:
                    raise InputError(
                        f"{path} has format version {version}, and this tksdl reads up to "
                        f"{VERSION}. Upgrade tksdl to a newer release."
                    )
                if digest := _sound_digest(source):
                    settings, fields = json.loads(file.attrs["settings"]), dict(_datasets(file))
                    return decoded(version, settings, fields), Origin(path.resolve(), digest)
        except OSError, KeyError, RuntimeError, TypeError, OverflowError:
            pass
    raise InputError(f"{path} is damaged, or is no tksdl model. Restore it, or enroll again.")


def check_is_file(path: Path) -> None:
    if not path.is_file():
        raise InputError(f"{path} is not a file. Make a model with `tksdl enroll`.")


def _sound_digest(file: BinaryIO) -> bytes | None:
    """The digest at its end, if the rest fits that."""
    end, found = os.fstat(file.fileno()).st_size - _DIGEST_BYTES, hashlib.sha256()
    for start in range(0, end, _PIECE_BYTES):
        found.update(os.pread(file.fileno(), min(_PIECE_BYTES, end - start), start))
    stored = os.pread(file.fileno(), _DIGEST_BYTES, max(end, 0))
    return stored if stored == found.digest() else None


def _stored_digest(path: Path) -> bytes:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - _DIGEST_BYTES, 0))
        return file.read()


def _datasets(group: h5py.Group) -> Iterator[tuple[str, Array]]:
    for item in group.values():
        if isinstance(item, h5py.Group):
            yield from _datasets(item)
        else:
            yield item.name.lstrip("/"), store.decoded(item[()])
