"""How alike two samples are whose people were never trained on."""

import numpy as np

from tksdl.arrays import Floats, Indices, unit_rows

_MOST_DIRECTIONS = 400
_DOUBT = 0.06  # of the mean variance, added to that within a person


def pair_space(train: Floats, labels: Indices, others: Floats) -> Floats:
    """Unit vectors for `others`, whose products are their likeness.

    The training vectors give the origin and the leading directions, which are evened halfway. Each
    is then scaled by how little one person varies along it.
    """
    mean = train.mean(axis=0)
    values, vectors = np.linalg.eigh((train - mean).T @ (train - mean) / len(train))
    kept = np.flatnonzero(values > 1e-9 * values[-1])[-min(_MOST_DIRECTIONS, len(train) // 2) :]
    basis = vectors[:, kept] / values[kept] ** 0.25 / np.sqrt(np.sqrt(values[kept]).mean())
    even, members = (train - mean) @ basis, labels[:, None] == np.unique(labels)
    deviations = even - members @ (members.T @ even / members.sum(axis=0)[:, None])
    values, vectors = np.linalg.eigh(deviations.T @ deviations / len(train))
    return unit_rows((others - mean) @ basis @ (vectors / np.sqrt(values + _DOUBT)))
