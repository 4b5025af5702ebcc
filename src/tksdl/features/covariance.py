"""Region covariances (Eq. 3-4)."""

from collections.abc import Iterable, Sequence

import numpy as np

from tksdl.arrays import Floats, even_slices
from tksdl.features.regions import Box, region_cells

_BATCH_PIXELS = 1536  # Their features, in float64, stay in the CPU's cache.


def region_covariances(
    views: Iterable[Floats], regions: Sequence[str], ridge: float, with_mean: bool
) -> Floats:
    """Each view's responses (filters, h, w) → each region's covariance of z = [x, y, responses].

    `with_mean` gives [[1, μᵀ], [μ, C + μμᵀ]] instead, with x and y as shares of the image from the
    region's centre. The ridge keeps a flat region's matrix positive definite.
    """
    found = []
    for responses in views:
        _, height, width = responses.shape
        cells, membership = region_cells(tuple(regions), height, width)
        # Moments add, so each pixel is visited once however the regions overlap.
        moments = np.tensordot(membership, [_moments(responses, cell) for cell in cells], axes=1)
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


def _moments(responses: Floats, cell: Box) -> Floats:
    """Σ [1, z][1, z]ᵀ over the cell's pixels."""
    size, width = len(responses) + 3, cell.right - cell.left
    total = np.zeros((size, size))
    for rows in even_slices(cell.bottom - cell.top, _BATCH_PIXELS // width):
        top, bottom = cell.top + rows.start, cell.top + rows.stop
        z = np.empty((size, bottom - top, width))
        z[0], z[1], z[2] = 1, np.arange(cell.left, cell.right), np.arange(top, bottom)[:, None]
        z[3:] = responses[:, top:bottom, cell.left : cell.right]
        flat = z.reshape(size, -1)
        total += flat @ flat.T
    return total
