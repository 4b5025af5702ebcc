"""Region covariances (Eq. 3-4)."""

from collections.abc import Iterable, Sequence

import numpy as np

from tksdl.arrays import Floats
from tksdl.features.moments import cell_moments
from tksdl.features.regions import region_cells


def region_covariances(
    views: Iterable[tuple[str, Floats]],
    regions: Sequence[str],
    overlap: Sequence[str],
    ridge: float,
    with_mean: bool,
) -> Floats:
    """Each view's name and responses (filters, h, w) → each region's covariance of [x, y, them].

    `with_mean` gives [[1, μᵀ], [μ, C + μμᵀ]] instead, with x and y as shares of the image from the
    region's centre. The ridge keeps a flat region's matrix positive definite.
    """
    found = []
    for view, responses in views:
        _, height, width = responses.shape
        cells, membership = region_cells(tuple(regions), height, width, view in overlap)
        # Moments add, so each pixel is visited once however the regions overlap.
        moments = np.tensordot(membership, cell_moments(responses, cells), 1)
        moments /= moments[:, :1, :1].copy()
        if with_mean:
            for side in (moments, moments.mT):
                side[:, 1:3] -= side[:, 1:3, :1] * side[:, :1]
                side[:, 1:3] /= [[width], [height]]
            found.append(moments)
        else:
            found.append(moments[:, 1:, 1:] - moments[:, 1:, :1] * moments[:, :1, 1:])
    matrices = np.concatenate(found)
    return matrices + ridge * np.eye(matrices.shape[-1])
