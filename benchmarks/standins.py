"""Inputs of any size, made from ORL. They measure time and memory, not accuracy."""

import numpy as np
from scipy.ndimage import gaussian_filter, map_coordinates

from tksdl import load_dataset
from tksdl.arrays import Array, Floats


def warped_faces(
    people: int, shots: int, shape: tuple[int, int] = (112, 92)
) -> tuple[Array, Array]:
    """Images and labels. Each new person is an ORL person under a smooth warp of their own."""
    orl = load_dataset("orl").images.reshape(40, 10, 112, 92)
    random = np.random.default_rng(0)
    grid = np.mgrid[0 : 111 : shape[0] * 1j, 0 : 91 : shape[1] * 1j]
    images = []
    for person in range(people):
        warp = gaussian_filter(random.normal(size=grid.shape), (0, shape[0] / 9, shape[1] / 9))
        for shot in range(shots):
            places = grid + 4 * warp / warp.std() + random.normal(size=(2, 1, 1))
            images.append(
                map_coordinates(orl[person % 40, shot % 10], places, order=1, mode="nearest")
            )
    return np.array(images), np.arange(people).repeat(shots)


def covariances(count: int, size: int) -> Floats:
    """Sample covariances of mixed channels."""
    random = np.random.default_rng(size)
    signals = random.normal(size=(size, 2 * size)) @ random.normal(size=(count, 2 * size, 3 * size))
    return signals @ signals.mT / (3 * size)
