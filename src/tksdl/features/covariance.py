"""Region covariances (Eq. 3-4)."""

from collections.abc import Sequence

import numpy as np

from tksdl.arrays import Floats, even_slices
from tksdl.features.regions import Box, common_cells, region_boxes

_BATCH_PIXELS = 1536  # Their features, in float64, stay in the CPU's cache.


def region_covariances(responses: Floats, regions: Sequence[str], ridge: float) -> Floats:
    """Responses (filters, h, w) → the covariance of z = [x, y, responses] in each region.

    Moments add, so each pixel is visited once however the regions overlap. The ridge keeps a flat
    region's covariance positive definite.
    """
    boxes = region_boxes(regions, *responses.shape[1:])
    cells = common_cells(boxes)
    membership = np.array([[box.holds(cell) for cell in cells] for box in boxes], dtype=float)
    moments = np.tensordot(membership, [_moments(responses, cell) for cell in cells], axes=1)
    moments /= moments[:, :1, :1].copy()
    means = moments[:, 1:, :1]
    return moments[:, 1:, 1:] - means * means.mT + ridge * np.eye(len(responses) + 2)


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
