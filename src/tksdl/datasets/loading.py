"""Read a data set: a folder with a sub-folder for each person, or the packaged ORL."""

from fnmatch import fnmatch
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import numpy as np

from tksdl.arrays import Array
from tksdl.datasets.decoding import NotAnImageError, decode
from tksdl.datasets.faces import Faces
from tksdl.datasets.files import list_files
from tksdl.datasets.orl import load_orl
from tksdl.errors import InputError
from tksdl.settings.datasets import ORL, Dataset


def load_dataset(path: str | PathLike[str], **options: Any) -> Faces:
    """Read `"orl"`, or a folder with a sub-folder for each person.

    `options` are the data set keys of a config.

    >>> load_dataset("orl")
    <Faces: 400 images of 40 people, 112 x 92>
    """
    dataset = Dataset.parse({"path": fspath(path), **options}, "dataset")
    if dataset.path == ORL:
        return load_orl()
    root = Path(dataset.path).expanduser()
    images: dict[str, Array] = {}
    left_out, faults = {}, []
    for file in list_files(root):
        name = file.relative_to(root).as_posix()
        if any(name == pattern or fnmatch(name, pattern) for pattern in dataset.exclude or ()):
            left_out[name] = "listed under `exclude`"
        elif "/" not in name or "/." in f"/{name}":
            left_out[name] = "hidden, or not in a person's folder"
        else:
            try:
                images[name] = decode(file.read_bytes(), name)
            except NotAnImageError:
                left_out[name] = "not an image"
            except (InputError, OSError) as fault:
                faults.append(f"{file} {fault}. Replace the file, or list it under `exclude`.")
    if faults:
        raise InputError("\n".join(faults))
    labels = [name.split("/")[0] for name in images]
    if len(set(labels)) < 2:
        raise InputError(f"{root} holds fewer than two people. Give each a sub-folder of images.")
    if len({image.shape for image in images.values()}) > 1:
        raise InputError(f"The images in {root} differ in size. Resize them to one.")
    return Faces(
        np.stack(list(images.values())), np.array(labels), np.array(list(images)), left_out
    )
