"""A MATLAB file with a matrix of images and a vector of labels, such as `fea` and `gnd`."""

import math
import zlib
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from scipy import sparse
from scipy.io import loadmat
from scipy.io.matlab import MatReadError

from tksdl.arrays import Array
from tksdl.datasets.columns import tidy
from tksdl.datasets.entries import Entry, Picture
from tksdl.errors import InputError
from tksdl.features.images import least_white

_LABEL_NAMES = ("gnd", "label", "labels", "y", "target", "targets", "class", "classes", "id", "ids")
_FAULTS = (OSError, ValueError, KeyError, TypeError, IndexError, MatReadError, zlib.error)


def read_matlab(path: Path, size: tuple[int, int] | None) -> list[Entry]:
    """Rows that have as many values as `size` are images of that size."""
    try:
        variables = _version_7_3(path) if h5py.is_hdf5(path) else _version_5(path)
    except _FAULTS as error:
        raise InputError(f"{path} is damaged ({error}). Save it again.") from None
    pixels, labels = _pixels_and_labels(variables, path)

    # MATLAB's habit is one image a row, or a stack along the third axis.
    usual = 0 if pixels.ndim == 2 else 2
    axis = usual if pixels.shape[usual] == len(labels) else pixels.shape.index(len(labels))
    images = np.moveaxis(pixels, axis, 0)
    try:
        white = least_white(images.reshape(len(images), -1))
    except InputError as fault:
        raise InputError(f"{path} holds no grey levels: {fault}. Save the images' own.") from None
    if white <= 1 and 0 < images.max() < white / 4:  # Each row may have been given length 1.
        white = float(images.max())
    images = _upright(_unflatten(images, path, size) if images.ndim == 2 else images)
    return [
        Entry(f"{path.name} #{index}", Picture(image, white), {"person": label})
        for index, (image, label) in enumerate(zip(images, labels, strict=True), start=1)
    ]


def _pixels_and_labels(variables: dict[str, Array], path: Path) -> tuple[Array, list[str]]:
    matrices = [v for v in variables.values() if v.ndim in (2, 3) and v.dtype.kind in "iuf"]
    pixels = max(matrices, key=np.size, default=np.empty(0))
    named = {name: v for name, v in variables.items() if name.lower() in _LABEL_NAMES}
    candidates = [v for v in (named or variables).values() if _could_label(v, pixels)]
    has_rival = any(m is not pixels and 10 * m.size > pixels.size for m in matrices)  # a test set
    if len(candidates) != 1 or has_rival:
        found = ", ".join(f"{name} {value.shape}" for name, value in variables.items()) or "nothing"
        raise InputError(
            f"{path} holds {found}. Save all images as `fea`, one a row, and their people as `gnd`."
        )
    values = candidates[0].tolist()
    return pixels, [str(int(v)) if isinstance(v, float) else tidy(str(v)) for v in values]


def _could_label(vector: Array, pixels: Array) -> bool:
    if vector.ndim != 1 or len(vector) not in pixels.shape:
        return False
    return all(
        isinstance(value, str | int) or (isinstance(value, float) and value.is_integer())
        for value in vector.tolist()
    )


def _version_5(path: Path) -> dict[str, Array]:
    variables = loadmat(path, squeeze_me=True, appendmat=False, spmatrix=False)
    dense = {n: v.toarray().squeeze() if sparse.issparse(v) else v for n, v in variables.items()}
    return {name: value for name, value in dense.items() if isinstance(value, np.ndarray)}


def _version_7_3(path: Path) -> dict[str, Array]:
    """HDF5, with axes reversed, text as UTF-16 codes, and cells as references."""
    with h5py.File(path, "r", locking=False) as file:

        def value(item: Any) -> Array:
            if "MATLAB_sparse" in item.attrs and "data" in item:
                shape = int(item.attrs["MATLAB_sparse"]), len(item["jc"]) - 1
                parts = item["data"][()], item["ir"][()].astype(int), item["jc"][()].astype(int)
                return sparse.csc_array(parts, shape).toarray().squeeze()
            if isinstance(item, h5py.Group):  # a struct
                return np.array(None)
            array = np.asarray(item).T
            if item.attrs.get("MATLAB_class") in (b"char", "char"):
                rows = np.atleast_2d(array).astype("<u2")
                return np.array([row.tobytes().decode("utf-16-le", "replace") for row in rows])
            if h5py.check_ref_dtype(array.dtype):
                cells = [value(file[cell]) if cell else np.array(None) for cell in array.flat]
                return np.array([c.item() if c.size == 1 else None for c in cells], dtype=object)
            return array.squeeze()

        return {name: value(item) for name, item in file.items() if not name.startswith("#")}


def _unflatten(rows: Array, path: Path, size: tuple[int, int] | None) -> Array:
    """Column-major rows → images. The height is the lag at which pixels are most alike."""
    length = rows.shape[1]
    heights = [h for h in range(2, length) if length % h == 0 and 1 / 3 <= h * h / length <= 3]
    sample = rows[:: -(-len(rows) // 50)].astype(float)

    def roughness(lag: int) -> float:
        return np.abs(sample[:, lag:] - sample[:, :-lag]).mean()

    height, square = min(heights, key=roughness, default=1), math.isqrt(length)
    if square in heights and roughness(square) < 1.1 * roughness(height):  # no clear sign
        height = square
    # In a picture, neighbours both ways are more alike than pixels half a column apart.
    smooth = height > 3 and max(roughness(1), roughness(height)) < 0.9 * roughness(height // 2)
    if not smooth:
        if not size or math.prod(size) != length:
            example = f"--size {max(height, length // height)} {min(height, length // height)}"
            raise InputError(
                f"{path} has rows of {length:,} values that look like features, not pixels. "
                f"If they are images, give their height and width, as in {example}."
            )
        height = size[0]
    return rows.reshape(len(rows), -1, height).mT


def _upright(images: Array) -> Array:
    """Transpose if the mean face mirrors top to bottom clearly better than left to right."""
    mean = images.mean(axis=0)
    sideways = 1.2 * np.abs(mean - mean[::-1]).mean() < np.abs(mean - mean[:, ::-1]).mean()
    return images.mT if sideways else images
