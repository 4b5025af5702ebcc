"""How alike two samples are whose people were never trained on."""

import numpy as np

from tksdl.arrays import Floats, Indices, unit_rows

_MOST_DIRECTIONS = 400


def pair_space(train: Floats, labels: Indices, others: Floats) -> Floats:
    """Unit vectors for `others`, whose products are their likeness.

    The training vectors give the origin and the leading directions. Each direction is scaled by how
    little one person varies along it; where that is barely known, by how little all do.
    """
    mean = train.mean(axis=0)
    values, vectors = np.linalg.eigh((train - mean).T @ (train - mean) / len(train))
    kept = np.flatnonzero(values > 1e-9 * values[-1])[-min(_MOST_DIRECTIONS, len(train) // 2) :]
    basis = vectors[:, kept] / np.sqrt(values[kept])
    white, members = (train - mean) @ basis, labels[:, None] == np.unique(labels)
    deviations = white - members @ (members.T @ white / members.sum(axis=0)[:, None])
    values, vectors = np.linalg.eigh(deviations.T @ deviations / len(train))
    return unit_rows((others - mean) @ basis @ (vectors / np.sqrt(values + 0.5)))
