"""Other people's images → the ways in which one person's images vary, and nothing of whose."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from tksdl.arrays import Array, Floats, unit_rows
from tksdl.datasets.faces import Faces
from tksdl.datasets.given import framed_ones
from tksdl.errors import InputError
from tksdl.text import natural_list

_MOST_IMAGES, _MOST_A_PERSON, _MOST_DIRECTIONS = 1500, 20, 1000
# Cosines, on ORL, Caltech, CMU and LFW. Two people's pictures stay under 0.25; copies reach 0.4.
_SAME_PICTURE, _SAME_PIXELS = 0.38, 0.9
# Of two people's means, 1% exceed the first. Each further name is a chance of that, and raises it.
_SAME_PERSON, _FOR_MORE_NAMES = 0.2, 0.045


def variation(background: Faces, gallery: Faces, describe: Callable[[Array], Array]) -> Array:
    """The principal axes of the background's scatter within a person, each at its length.

    `describe` gives `log_vectors` (images, variants, parts, k).
    """
    kept, images = framed_ones(background, gallery.framing)
    labels, names = background.labels[kept], background.names[kept]
    if max(Counter(labels.tolist()).values(), default=0) < 2:
        raise InputError(
            "The background shows nobody's face twice, so it cannot show how a person varies. "
            "Give it several images of each person."
        )
    if len(shared := np.intersect1d(labels.astype(str), gallery.labels.astype(str))):
        _check_people(gallery, Faces(images, labels, names), shared, describe)
    _check_pictures(gallery, Faces(images, labels, names), describe)

    chosen = _several_each(labels)
    vectors = describe(images[chosen])
    people = labels[chosen].repeat(vectors.shape[1])
    deviations = vectors.reshape(len(people), -1).astype(np.float32)
    for person in np.unique(people):
        deviations[people == person] -= deviations[people == person].mean(axis=0)
    values, axes = np.linalg.eigh(deviations @ deviations.T)
    leading = np.flatnonzero(values > 1e-5 * values[-1])[-_MOST_DIRECTIONS:]
    directions = (axes[:, leading].T @ deviations).reshape(-1, *vectors.shape[2:])
    return directions.round().clip(-32767, 32767).astype(np.int16)


def _several_each(labels: Array) -> Array:
    """The images of those who have most, up to the limits."""
    people = (np.flatnonzero(labels == name) for name, _ in Counter(labels.tolist()).most_common())
    return np.concatenate([own[:_MOST_A_PERSON] for own in people if len(own) > 1])[:_MOST_IMAGES]


def _check_pictures(gallery: Faces, others: Faces, describe: Callable[[Array], Array]) -> None:
    """Coarse pixels raise the suspicion, and descriptors confirm it."""
    ours, theirs = _coarse(gallery.images), _coarse(others.images)
    likeness = np.maximum(ours @ theirs.T, _coarse(gallery.images[:, :, ::-1]) @ theirs.T)
    suspects = np.flatnonzero(likeness.max(axis=1) > _SAME_PIXELS)
    if not len(suspects):
        return
    twins, centre = likeness[suspects].argmax(axis=1), _centre(others, describe)
    first = _unit(describe(gallery.images[suspects]), centre)
    second = _unit(describe(others.images[twins])[:, :1], centre)
    if (same := np.vecdot(first, second).max(axis=1) > _SAME_PICTURE).any():
        pairs = zip(gallery.names[suspects[same]], others.names[twins[same]], strict=True)
        listed = natural_list([f"{own} as {other}" for own, other in pairs])
        raise InputError(
            f"The background has pictures of the data: {listed}. "
            "It must show other people only. Remove them from it."
        )


def _check_people(
    gallery: Faces, others: Faces, shared: Array, describe: Callable[[Array], Array]
) -> None:
    """Many sets have an `s1`, so a shared name counts only if the faces stand out as alike."""
    centre = _centre(others, describe)

    def portraits(faces: Faces, names: Array) -> Floats:
        shots = (faces.images[faces.labels.astype(str) == name][:5] for name in names)
        return unit_rows(np.array([_unit(describe(own), centre).mean((0, 1)) for own in shots]))

    crowd = np.r_[shared, np.setdiff1d(others.labels.astype(str), shared)[:30]]
    likeness = portraits(gallery, shared) @ portraits(others, crowd).T
    bar = _SAME_PERSON + _FOR_MORE_NAMES * np.log(len(shared))
    is_best = likeness.argmax(axis=1) == np.arange(len(shared))
    if (same := is_best & (likeness.diagonal() > bar)).any():
        raise InputError(
            f"The background has people of the data: {natural_list(shared[same].tolist())}. "
            "It must show other people only. Remove them from it."
        )


def _coarse(images: Array) -> Floats:
    """Unit vectors of about 16 x 16 block sums."""
    for axis in (1, 2):
        starts = np.unique(np.arange(16) * images.shape[axis] // 16)
        sizes = np.diff(starts, append=images.shape[axis])
        images = np.add.reduceat(images, starts, axis, np.float32) / np.expand_dims(sizes, axis % 2)
    flat = images.reshape(len(images), -1)
    return unit_rows(flat - flat.mean(axis=1, keepdims=True))


def _centre(faces: Faces, describe: Callable[[Array], Array]) -> Floats:
    return describe(faces.images[:: len(faces.images) // 100 + 1]).mean(axis=(0, 1))


def _unit(vectors: Array, centre: Floats) -> Floats:
    return unit_rows((vectors - centre).reshape(-1, centre.size)).reshape(*vectors.shape[:2], -1)
