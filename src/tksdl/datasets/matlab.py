"""A MATLAB file with a matrix of images and a vector of labels, such as `fea` and `gnd`."""

import math
import zlib
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from scipy.io import loadmat
from scipy.io.matlab import MatReadError

from tksdl.arrays import Array
from tksdl.datasets.entries import Entry
from tksdl.errors import InputError

_LABEL_NAMES = ("gnd", "label", "labels", "y", "target", "targets", "class", "classes", "id", "ids")


def read_matlab(path: Path) -> list[Entry]:
    try:
        variables = _version_7_3(path) if h5py.is_hdf5(path) else _version_5(path)
    except (
        OSError,
        ValueError,
        KeyError,
        TypeError,
        IndexError,
        MatReadError,
        zlib.error,
    ) as error:
        raise InputError(f"{path} is damaged ({error}). Save it again.") from None
    matrices = [v for v in variables.values() if v.ndim in (2, 3) and v.dtype.kind in "iuf"]
    pixels = max(matrices, key=np.size, default=np.empty(0))
    named = {name: v for name, v in variables.items() if name.lower() in _LABEL_NAMES}
    candidates = [v for v in (named or variables).values() if _could_label(v, pixels)]
    others = [
        m for m in matrices if m is not pixels and 10 * m.size > pixels.size
    ]  # such as a test set
    if len(candidates) != 1 or others:
        found = ", ".join(f"{name} {value.shape}" for name, value in variables.items()) or "nothing"
        raise InputError(
            f"{path} holds {found}. Save all images as `fea`, one a row, and their people as `gnd`."
        )
    labels = [
        f"{v:.15g}" if isinstance(v, float) else str(v).strip() for v in candidates[0].tolist()
    ]

    # MATLAB's habit is one image a row, or a stack along the third axis.
    usual = 0 if pixels.ndim == 2 else 2
    axis = usual if pixels.shape[usual] == len(labels) else pixels.shape.index(len(labels))
    images = np.moveaxis(pixels, axis, 0)
    images = _upright(_unflatten(images, path) if images.ndim == 2 else images)
    # The scale is the whole matrix's: one dark image must not pass for 0-1.
    if images.dtype.kind == "f" and 0 < (high := images.max()) < 256:
        images = images / (
            255 if high >= 2 else 1 if high > 0.25 else high
        )  # Rows may have length 1.
    return [Entry(f"{path.name} #{i + 1}", image, labels[i]) for i, image in enumerate(images)]


def _could_label(vector: Array, pixels: Array) -> bool:
    whole = vector.dtype.kind != "f" or bool((vector == np.round(vector)).all())
    return vector.ndim == 1 and len(vector) in pixels.shape and whole


def _version_5(path: Path) -> dict[str, Array]:
    variables = loadmat(path, squeeze_me=True, appendmat=False)
    return {name: value for name, value in variables.items() if isinstance(value, np.ndarray)}


def _version_7_3(path: Path) -> dict[str, Array]:
    """HDF5, with axes reversed, and text as references to arrays of UTF-16 codes."""
    with h5py.File(path, "r", locking=False) as file:

        def value(dataset: Any) -> Array:
            array = np.asarray(dataset).T.squeeze()
            if h5py.check_ref_dtype(array.dtype):
                return np.array(["".join(map(chr, np.ravel(file[cell]))) for cell in array.flat])
            return array

        return {name: value(item) for name, item in file.items() if isinstance(item, h5py.Dataset)}


def _unflatten(rows: Array, path: Path) -> Array:
    """Column-major rows → images. The height is the lag at which pixels are most alike."""
    length = rows.shape[1]
    heights = [h for h in range(2, length) if length % h == 0 and 1 / 3 <= h * h / length <= 3]
    if not heights:
        raise InputError(
            f"{path} has rows of {length} values, which fit no image. Save a stack (h, w, n)."
        )
    sample = rows[:: -(-len(rows) // 50)].astype(float)
    roughness = {h: np.abs(sample[:, h:] - sample[:, :-h]).mean() for h in heights}
    height = min(heights, key=roughness.__getitem__)
    if roughness.get(math.isqrt(length), math.inf) < 1.1 * roughness[height]:  # no clear sign
        height = math.isqrt(length)
    return rows.reshape(len(rows), -1, height).mT


def _upright(images: Array) -> Array:
    """Transpose if the mean face mirrors top to bottom clearly better than left to right."""
    mean = images.mean(axis=0)
    sideways = 1.2 * np.abs(mean - mean[::-1]).mean() < np.abs(mean - mean[:, ::-1]).mean()
    return images.mT if sideways else images
