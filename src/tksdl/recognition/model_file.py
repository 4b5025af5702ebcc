"""A fitted recogniser as one HDF5 file of plain arrays. docs/model-format.md gives the format."""

import hashlib
import io
import json
from collections.abc import Iterator
from pathlib import Path

import h5py

from tksdl import store
from tksdl.arrays import Array
from tksdl.atomic import check_writable, replacing
from tksdl.errors import InputError
from tksdl.recognition.model_format import VERSION, Model, decoded, encoded

_DIGEST_BYTES = 32  # A SHA-256 follows the HDF5 data, since HDF5's checksums skip its metadata.


def write_model(path: Path, model: Model, overwrite: bool) -> None:
    check_writable(path, overwrite)
    (settings, fields), buffer = encoded(model), io.BytesIO()
    with h5py.File(buffer, "w", libver="v110") as file:
        file.attrs.update(kind="model", format_version=VERSION, settings=json.dumps(settings))
        store.write(file, **fields)
    with replacing(path, private=True) as temporary, temporary.open("wb") as output:
        output.writelines([buffer.getbuffer(), hashlib.sha256(buffer.getbuffer()).digest()])


def read_model(path: Path) -> Model:
    if not path.is_file():
        raise InputError(f"{path} is not a file. Make a model with `tksdl enroll`.")
    content = path.read_bytes()
    whole = (
        hashlib.sha256(memoryview(content)[:-_DIGEST_BYTES]).digest() == content[-_DIGEST_BYTES:]
    )
    try:
        with h5py.File(io.BytesIO(content)) as file:
            if (version := file.attrs["format_version"]) > VERSION:
                raise InputError(
                    f"{path} has format version {version}, and this tksdl reads up to "
                    f"{VERSION}. Upgrade tksdl to a newer release."
                )
            if whole:
                return decoded(version, json.loads(file.attrs["settings"]), dict(_datasets(file)))
    except (OSError, KeyError, RuntimeError, TypeError, OverflowError):
        pass
    raise InputError(f"{path} is damaged, or is no tksdl model. Restore it, or enroll again.")


def _datasets(group: h5py.Group) -> Iterator[tuple[str, Array]]:
    for item in group.values():
        if isinstance(item, h5py.Group):
            yield from _datasets(item)
        else:
            yield item.name.lstrip("/"), store.decoded(item[()])
