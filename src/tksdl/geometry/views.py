"""Weigh the views of an image by how well each tells the training people apart."""

import numpy as np
from numpy.typing import ArrayLike

from tksdl.arrays import Floats
from tksdl.errors import check_positive

_FLOOR = 0.1  # Where no view separates the people, all count alike.


def view_weights(training: Floats, labels: ArrayLike | None, power: float) -> Floats:
    """Weights that sum to 1, from each view's distances (n, n, views).

    A view's separation is how far the squared distances between people exceed those within a
    person, in standard deviations. Mirror images supply the latter even from one image a person.
    """
    check_positive("weight_power", power, or_zero=True)
    weights = np.ones(training.shape[-1])
    if len(weights) > 1 and labels is not None:
        people, pairs = (
            np.unique(labels, return_inverse=True)[1],
            np.tri(len(training), k=-1, dtype=bool),
        )
        same = (people[:, None] == people)[pairs]
        for view in range(len(weights) if 0 < same.sum() < len(same) else 0):
            squares = training[:, :, view][pairs] ** 2
            separation = (squares[~same].mean() - squares[same].mean()) / (squares.std() or 1)
            weights[view] = (max(separation, 0) + _FLOOR) ** power
    return weights / weights.sum()


def weighted(distances: Floats, weights: Floats) -> Floats:
    """Distances (m, n, views) → √Σ w d², (m, n)."""
    return distances[:, :, 0] if len(weights) == 1 else np.sqrt(np.square(distances) @ weights)
