"""Tell what kind of data a path holds, and list what is in it."""

from contextlib import ExitStack
from pathlib import Path

from tksdl.datasets import feret
from tksdl.datasets.archives import archive_files, is_archive, is_hidden, is_workbook
from tksdl.datasets.entries import Entry, File, LeftOut, Picture
from tksdl.datasets.files import disk_file, folder_files, walk
from tksdl.datasets.known import without_spares
from tksdl.datasets.npz import is_npz, npz_entries, npz_level
from tksdl.datasets.selection import exclusion, listed_only, without_validation
from tksdl.datasets.sheets import read_sheet
from tksdl.errors import InputError
from tksdl.limits import MAX_FILE_BYTES
from tksdl.settings.datasets import ORL, Dataset
from tksdl.settings.model import Level
from tksdl.text import user_path

_SHEETS = ("sheet", "workbook")


def kind_of(dataset: Dataset) -> str:
    path = dataset.location
    if dataset.path == ORL or path.is_dir():
        return ORL if dataset.path == ORL else "folder"
    if not path.is_file():
        raise InputError(f"{path} does not exist. Check the path, or use `orl`.")
    if disk_file(path, "").read(6) in (b"MATLAB", b"\x89HDF\r\n"):
        return "matlab"
    if is_archive(path):
        return "workbook" if is_workbook(path) else "npz" if is_npz(path) else "archive"
    if path.suffix.lower() not in (".csv", ".tsv", ".txt"):
        from tksdl.datasets.decoding import is_named_as_image  # slow to import

        if is_named_as_image(disk_file(path, path.name)):
            return "image"
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path} is no folder, archive, array file or sheet. Give one of those.")
    return "sheet"


def level_of(dataset: Dataset) -> Level:
    return npz_level(dataset.location) if kind_of(dataset) == "npz" else "images"


def source_files(dataset: Dataset) -> list[Path]:
    """Every file that reading the data set may open. No image is opened."""
    kind, root = kind_of(dataset), dataset.location
    paths = [] if kind == ORL else walk(root) if kind == "folder" else [root]  # ORL's is pinned.
    if kind in _SHEETS:
        paths += [Path(entry.place) for entry in _listed(kind, dataset, labelled=True)]
    paths += [user_path(listing) for listing in (dataset.only, dataset.pairs) if listing]
    return [path for path in sorted(paths) if path.exists()]


def check_not_source(output: Path, dataset: Dataset) -> None:
    """Even --force must not overwrite the data. An earlier model in its folder is no data."""
    if output.exists() and any(map(output.samefile, source_files(dataset))):  # noqa: SIM102
        if output.samefile(dataset.location) or disk_file(output, "").read(4) != b"\x89HDF":
            raise InputError(f"{output} is part of the data. Choose another name for the output.")


def check_outside(picture: Path, dataset: Dataset) -> None:
    """A picture that is written among the data would be read as a face the next time."""
    if kind_of(dataset) == "folder":
        folders = {dataset.location, *(path.parent for path in source_files(dataset))}
        if not {folder.resolve() for folder in folders}.isdisjoint(picture.resolve().parents):
            raise InputError(
                f"{picture} would lie in {dataset.path}, and be taken for a face. "
                "Write it outside that folder."
            )
    check_not_source(picture, dataset)


def find_entries(
    dataset: Dataset,
    left_out: LeftOut,
    stack: ExitStack,
    *,
    labelled: bool = True,
    lone: bool = False,
) -> list[Entry]:
    """The images, with their columns. `stack` keeps an archive open for them.

    With `lone`, a folder of one person is to be expected.
    """
    kind, path = kind_of(dataset), dataset.location
    if kind not in ("folder", "archive", "image"):
        entries = left_out.sift(
            _listed(kind, dataset, labelled), lambda entry: exclusion(entry.name, dataset)
        )
        return without_validation(listed_only(entries, dataset, left_out), left_out)

    from tksdl.datasets.labelling import label  # Planning a run must not wait for Pillow.

    if kind == "image":
        files = [disk_file(path, path.name)]
    else:
        files = folder_files(path) if kind == "folder" else archive_files(path, stack)
    entries, others = _images_among(files, dataset, left_out)
    entries = without_spares(listed_only(entries, dataset, left_out), left_out)
    if labelled and entries:
        entries = label(entries, dataset, left_out, lone)
    if feret.is_feret(entries):
        entries = feret.with_eyes(feret.distinct(entries, left_out), others, left_out)
    return without_validation(entries, left_out)


def _listed(kind: str, dataset: Dataset, labelled: bool) -> list[Entry]:
    if kind in _SHEETS:
        return read_sheet(dataset, workbook=kind == "workbook", labelled=labelled)
    if kind == "npz":
        return npz_entries(dataset.location)
    if kind == "matlab":
        from tksdl.datasets.matlab import read_matlab  # SciPy and h5py are slow to import.

        return read_matlab(dataset.location, dataset.size)
    from tksdl.datasets.orl import load_orl

    orl = load_orl()
    rows = zip(orl.names.tolist(), orl.images, orl.labels.tolist(), strict=True)
    return [Entry(name, Picture(image), {"person": person}) for name, image, person in rows]


def _images_among(
    files: list[File], dataset: Dataset, left_out: LeftOut
) -> tuple[list[Entry], list[File]]:
    """The images, and the files of other kinds."""
    from tksdl.datasets.decoding import is_image

    others = []
    for file in sorted(files, key=lambda file: file.offset):
        if reason := exclusion(file.name, dataset) or (is_hidden(file.name) and "hidden"):
            left_out[file.name] = reason
        elif not is_image(file):
            left_out[file.name] = "not an image"
            others.append(file)
    return [Entry(file.name, file) for file in files if file.name not in left_out], others
