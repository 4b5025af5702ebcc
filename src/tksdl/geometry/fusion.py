"""Make one distance of the distances between matching parts of two sets."""

import numpy as np

from tksdl.arrays import Floats
from tksdl.errors import InputError, check_choice, check_count


def sum_minus_max(parts: Floats) -> Floats:
    """Add the parts, leaving out the one that matches worst (Eq. 5)."""
    # Subtracting the maximum would round away small parts beside a large one.
    total, largest = np.zeros_like(parts[0]), parts[0]
    for part in parts[1:]:
        total += np.minimum(part, largest)
        largest = np.maximum(part, largest)
    return total


def root_sum_square(parts: Floats) -> Floats:
    return np.sqrt(np.einsum("p...,p...->...", parts, parts))


FUSIONS = {"sum_minus_max": sum_minus_max, "root_sum_square": root_sum_square}


def fuse(parts: Floats, fusion: str | None, n_views: int = 1) -> Floats:
    """Distances (parts, m, n) → (m, n, views), where the parts come view by view.

    A lone part is its own distance, and no `fusion` keeps all parts.
    """
    if fusion is not None:
        check_choice("fusion", fusion, FUSIONS)
        check_count("n_views", n_views)
        if len(parts) % n_views:
            raise InputError(f"{len(parts)} parts are not {n_views} equal views. Change n_views.")
        if len(parts) > n_views:
            parts = np.stack([FUSIONS[fusion](view) for view in np.split(parts, n_views)])
    return np.moveaxis(parts, 0, -1)
