"""A NumPy archive: `labels`, and one of `images`, `matrices` and `features`."""

import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_args

import numpy as np

from tksdl.arrays import Array
from tksdl.datasets.columns import cell, checked
from tksdl.datasets.entries import Entry, Picture
from tksdl.errors import InputError
from tksdl.limits import MAX_UNPACKED_BYTES
from tksdl.settings.model import Level
from tksdl.text import natural_list

_SHAPES = {
    "images": "(n, h, w) or (n, h, w, 3)",
    "matrices": "(n, d, d) or (n, parts, d, d)",
    "features": "(n, k)",
}
_SAVE = "np.savez(file, labels=..., matrices=...)"


def is_npz(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return {Path(name).suffix for name in archive.namelist()} == {".npy"}
    except zipfile.BadZipFile, OSError, ValueError:
        return path.suffix.lower() == ".npz"


def npz_level(path: Path) -> Level:
    with _opened(path) as (_, names):
        levels = [level for level in get_args(Level) if level in names]
    if len(levels) != 1:
        raise InputError(
            f"{path} holds {', '.join(names.values())}. "
            f"Save exactly one of `images`, `matrices` and `features`, as in {_SAVE}."
        )
    return levels[0]


def read_npz(path: Path) -> tuple[Array, dict[str, list[str]]]:
    """The samples, and as text each 1-D array that has a value for every one."""
    level = npz_level(path)
    with _opened(path) as (archive, names):
        arrays = {key: archive[name] for key, name in names.items()}
    samples = arrays.pop(level)
    square = samples.ndim in (3, 4) and samples.shape[-1] == samples.shape[-2]
    fits = {"images": samples.ndim in (3, 4), "matrices": square, "features": samples.ndim == 2}
    if not fits[level] or samples.dtype.kind not in "fiub" or not samples.size:
        raise InputError(
            f"{path} has `{level}` of {samples.dtype} and shape {samples.shape}. "
            f"Save real numbers of shape {_SHAPES[level]}."
        )
    if level != "images" and not np.isfinite(samples).all():
        place = np.argwhere(~np.isfinite(samples))[0, 0]
        raise InputError(f"{path}: {level}[{place}] holds NaN or infinity. Drop that sample.")
    columns = {key: a for key, a in arrays.items() if a.shape in {(n := len(samples),), (n, 1)}}
    for key in arrays.keys() & {"labels", "names"} - columns.keys():
        raise InputError(
            f"{path} has {len(samples)} {level}, but `{key}` of shape {arrays[key].shape}. "
            "Save one for each."
        )
    return samples, {key: list(map(_text, a.ravel().tolist())) for key, a in columns.items()}


def npz_entries(path: Path) -> list[Entry]:
    samples, columns = read_npz(path)
    if "labels" not in columns:
        raise InputError(f"{path} has no `labels`. Save one for each sample, as in {_SAVE}.")
    if "" in columns["labels"]:
        place = columns["labels"].index("")
        raise InputError(f"{path}: labels[{place}] is missing. Fill it in, or drop that sample.")
    names = columns.pop("names", [f"{path.name}[{place}]" for place in range(len(samples))])
    if (commonest := Counter(names).most_common(1)[0])[1] > 1:
        raise InputError(f"{path} has `{commonest[0]}` twice in `names`. Name each sample apart.")
    columns["person"] = columns.pop("labels")
    rows = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    try:
        parts = zip(names, map(Picture, samples), map(checked, rows), strict=True)
        return [Entry(*part) for part in parts]
    except ValueError as fault:
        raise InputError(f"{path}: {fault}, or rename that array.") from None


def ready_descriptors(path: Path, names: Array, labels: Array) -> Array:
    """One for each of a data set's images: by `names`, or else in order if the `labels` agree."""
    samples, columns = read_npz(path)
    if npz_level(path) == "images":
        raise InputError(f"{path} holds images. Save descriptors as `features` or `matrices`.")
    if "names" in columns:
        places = defaultdict(list)
        for place, name in enumerate(columns["names"]):
            parts = name.replace("\\", "/").split("/")
            for start in range(len(parts)):  # It may start with the data's own folder.
                places["/".join(parts[start:])].append(place)
        if lacking := [name for name in names.tolist() if len(places[name]) != 1]:
            raise InputError(
                f"{path} does not name each image once, as it lacks {natural_list(lacking)}. "
                "Save the data set's own `names` in it."
            )
        return samples[[places[name][0] for name in names.tolist()]]
    theirs = columns.get("labels", [])
    if len(theirs) == len(labels):
        pairs = set(zip(theirs, labels.tolist(), strict=True))
        renamed = set(theirs) != set(labels.tolist())
        if len(pairs) == len(set(theirs)) == len(set(labels)) and (renamed or theirs == [*labels]):
            return samples
    raise InputError(
        f"{path} has {len(samples):,} descriptors, and no `names` or `labels` that show them to be "
        f"of these {len(names):,} images in order. Save `names=load_dataset(...).names` with them."
    )


def _text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return cell(value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value))


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Any, dict[str, str]]]:
    """The archive, and its arrays' names by their lower case."""
    try:
        with zipfile.ZipFile(path) as packed:
            too_large = sum(member.file_size for member in packed.infolist()) > MAX_UNPACKED_BYTES
        if too_large:
            raise OSError(f"it unpacks to over {MAX_UNPACKED_BYTES // 2**30} GiB")
        with np.load(path, allow_pickle=False) as archive:
            yield archive, {name.lower(): name for name in archive.files}
    except (OSError, ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        if "allow_pickle" in str(error):
            raise InputError(
                f"{path} holds Python objects, and loading those could run code. "
                "Save text as np.asarray(values, dtype=str)."
            ) from None
        raise InputError(
            f"{path} cannot be read ({error}). Save it again, as in {_SAVE}."
        ) from None
