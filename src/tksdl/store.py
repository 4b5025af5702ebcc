"""Self-describing, checksummed HDF5 files. results/README.md lists what each kind holds."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import ArrayLike

from tksdl.arrays import Array
from tksdl.errors import InputError

FORMAT_VERSION = 2
_CHUNK_BYTES = 2**20


@contextmanager
def create(
    path: Path, kind: str, settings: Mapping[str, Any], **attributes: Any
) -> Iterator[h5py.File]:
    """An open file that says what it is and what made it."""
    # Each file has one writer and is renamed when whole, and locks fail on many cluster file
    # systems. A chunk cache would put writes off until a moment when h5py ignores their errors.
    try:
        with h5py.File(path, "w", libver="v110", locking=False, rdcc_nbytes=0) as file:
            file.attrs.update(
                kind=kind, format_version=FORMAT_VERSION, settings=json.dumps(settings)
            )
            file.attrs.update(attributes)
            yield file
    except (OSError, RuntimeError) as error:  # Closing after a failed write raises the latter.
        if code := re.search(r"errno = (\d+)", str(error)):
            raise OSError(int(code[1]), os.strerror(int(code[1])), str(path.parent)) from None
        raise


def reserve(
    group: h5py.Group, name: str, shape: tuple[int, ...], dtype: Any, compress: bool = False
) -> h5py.Dataset:
    """A dataset to fill. Without the checksum, a flipped bit would load silently."""
    row_bytes = int(np.prod(shape[1:])) * np.dtype(dtype).itemsize
    chunks = (min(shape[0], max(_CHUNK_BYTES // row_bytes, 1)), *shape[1:])
    packing = {"compression": 1, "shuffle": True} if compress else {}
    return group.create_dataset(name, shape, dtype, chunks=chunks, fletcher32=True, **packing)


def write(group: h5py.Group, compress: Any = False, **arrays: Any) -> None:
    for name, values in arrays.items():
        array = encoded(values)
        if array.ndim and array.size:
            reserve(group, name, array.shape, array.dtype, compress)[...] = array
        else:
            group[name] = array


def encoded(values: ArrayLike) -> Array:
    """HDF5 cannot checksum text of variable length."""
    if (array := np.asarray(values)).dtype.kind != "U":
        return array
    array = np.strings.encode(array, "utf-8", "surrogateescape")
    return array.astype(h5py.string_dtype("utf-8", array.itemsize))


def read(path: Path, name: str, where: Any = ()) -> Array:
    """A dataset, or the slice `where` of it."""
    with opened(path) as file:
        return decoded(file[name][where])


def decoded(stored: ArrayLike) -> Array:
    array = np.asarray(stored)
    return (
        np.strings.decode(array, "utf-8", "surrogateescape") if array.dtype.kind == "S" else array
    )


def read_attribute(path: Path, name: str, group: str = "/") -> Any:
    with opened(path) as file:
        return file[group].attrs[name]


@contextmanager
def opened(path: Path) -> Iterator[h5py.File]:
    try:
        with h5py.File(path, "r", locking=False) as file:
            yield file
    except (OSError, KeyError, RuntimeError) as error:
        raise InputError(f"{path} is damaged ({error}). Delete it and run again.") from None
