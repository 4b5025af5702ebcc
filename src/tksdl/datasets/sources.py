"""Tell what kind of data a path holds, and list what is in it."""

from contextlib import ExitStack
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath

import numpy as np

from tksdl.datasets import ar, feret
from tksdl.datasets.archives import archive_files, is_archive, is_hidden
from tksdl.datasets.entries import Entry, File, LeftOut
from tksdl.datasets.files import disk_file, folder_files, walk
from tksdl.datasets.labelling import label
from tksdl.datasets.sheets import read_sheet
from tksdl.errors import InputError
from tksdl.limits import MAX_FILE_BYTES
from tksdl.settings.datasets import ORL, Dataset
from tksdl.text import user_path

_SUBSETS = {"ar": ar.subset, "feret": feret.subset}


def kind_of(dataset: Dataset) -> str:
    path = dataset.location
    if dataset.path == ORL or path.is_dir():
        return ORL if dataset.path == ORL else "folder"
    if not path.is_file():
        raise InputError(f"{path} does not exist. Check the path, or use `orl`.")
    if disk_file(path, "").read(6) in (b"MATLAB", b"\x89HDF\r\n"):
        return "matlab"
    if is_archive(path):
        return "archive"
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path} is no folder, archive, MATLAB file or sheet. Give one of those.")
    return "sheet"


def fingerprint(dataset: Dataset) -> list[tuple[str, int, int, int]]:
    """What changes whenever a file is added, removed or replaced. No image is opened.

    The change time catches a swap of two files with one size and modification time.
    """
    kind, root = kind_of(dataset), dataset.location
    paths = [] if kind == ORL else walk(root) if kind == "folder" else [root]  # ORL's is pinned.
    paths += (
        [Path(e.place) for e in _listed(kind, dataset, labelled=True)] if kind == "sheet" else []
    )
    paths += [user_path(dataset.only)] if dataset.only else []
    stats = ((str(path), path.stat()) for path in sorted(paths) if path.exists())
    return [(name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for name, stat in stats]


def check_not_source(output: Path, dataset: Dataset) -> None:
    """Even --force must not overwrite the data. An earlier model in its folder is no data."""
    if output.exists() and any(output.samefile(name) for name, *_ in fingerprint(dataset)):  # noqa: SIM102
        if output.samefile(dataset.location) or disk_file(output, "").read(4) != b"\x89HDF":
            raise InputError(f"{output} is part of the data. Choose another name for the output.")


def find_entries(
    dataset: Dataset, left_out: LeftOut, stack: ExitStack, *, labelled: bool = True
) -> list[Entry]:
    """The images to decode. `stack` keeps an archive open for them."""
    kind, path = kind_of(dataset), dataset.location
    if kind in ("folder", "archive"):
        files = folder_files(path) if kind == "folder" else archive_files(path, stack)
        entries, others = _images_among(files, dataset, left_out)
        if labelled and entries:
            entries = label(entries, others, dataset.pattern, left_out)
    else:
        entries = left_out.sift(
            _listed(kind, dataset, labelled), lambda e: _excluded(e.name, dataset)
        )
    if dataset.only:
        entries = _only(entries, user_path(dataset.only), left_out)
    elif dataset.subset:
        entries = _SUBSETS[dataset.subset](entries, left_out)
    return _sample(entries, dataset.sample, left_out) if dataset.sample else entries


def _sample(entries: list[Entry], count: int, left_out: LeftOut) -> list[Entry]:
    shuffled = [entries[i] for i in np.random.default_rng(0).permutation(len(entries))]
    chosen = set(sorted(shuffled, key=lambda entry: entry.age is None)[:count])
    return left_out.sift(entries, lambda entry: None if entry in chosen else "not in the sample")


def _listed(kind: str, dataset: Dataset, labelled: bool) -> list[Entry]:
    if kind == "sheet":
        return read_sheet(dataset.location, dataset.columns, labelled and not dataset.anonymous)
    if kind == "matlab":
        from tksdl.datasets.matlab import read_matlab  # SciPy and h5py are slow to import.

        return read_matlab(dataset.location)
    from tksdl.datasets.orl import load_orl

    orl = load_orl()
    return list(map(Entry, orl.names.tolist(), orl.images, orl.labels.tolist()))


def _images_among(
    files: list[File], dataset: Dataset, left_out: LeftOut
) -> tuple[list[Entry], list[File]]:
    """The images, and the files of other kinds."""
    from tksdl.datasets.decoding import is_image  # Planning a run must not wait for Pillow.

    others = []
    for file in sorted(files, key=lambda file: file.offset):
        if reason := _excluded(file.name, dataset) or _by_convention(file.name):
            left_out[file.name] = reason
        elif not is_image(file):
            left_out[file.name] = "not an image"
            others.append(file)
    return [Entry(file.name, file) for file in files if file.name not in left_out], others


def _excluded(name: str, dataset: Dataset) -> str | None:
    """A pattern may match the whole name, a folder above it, or the path as errors print it."""
    path = PurePosixPath(name)
    forms = [name, (dataset.location / name).as_posix(), *map(str, path.parents[:-1])]
    patterns = [pattern.rstrip("/") for pattern in dataset.exclude or ()]
    matches = any(
        form == pattern or fnmatch(form, pattern) for pattern in patterns for form in forms
    )
    return "listed under `exclude`" if matches else None


def _by_convention(name: str) -> str | None:
    if is_hidden(name):
        return "hidden"
    if name.lower().endswith(".bad"):  # Extended Yale B and CMU mark spoilt images so.
        return "marked as bad"
    return (
        "the empty scene of Extended Yale B" if fnmatch(name.lower(), "*yaleb*_ambient*") else None
    )


def _only(entries: list[Entry], listing: Path, left_out: LeftOut) -> list[Entry]:
    """A line may give an image's path, its file name, or that name without suffixes."""
    try:
        lines = listing.read_text(encoding="utf-8-sig").replace("\\", "/").splitlines()
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(
            f"{listing} cannot be read ({error}). Name a UTF-8 file under `only`."
        ) from None
    wanted = {line.strip() for line in lines} - {""}
    forms = {
        e: {e.name, (last := e.name.rpartition("/")[2]), last.partition(".")[0]} for e in entries
    }
    if missing := sorted(wanted.difference(*forms.values())):
        raise InputError(
            f"{listing} lists missing images: {', '.join(missing[:5])}. Correct or remove them."
        )
    return left_out.sift(
        entries, lambda e: None if forms[e] & wanted else "not listed under `only`"
    )
