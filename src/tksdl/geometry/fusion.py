"""Make one distance of the distances between matching parts of two sets."""

import numpy as np

from tksdl.arrays import Floats
from tksdl.errors import check_choice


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


def fuse(parts: Floats, fusion: str) -> Floats:
    """Distances (parts, m, n) → (m, n). A lone part is its own distance."""
    check_choice("fusion", fusion, FUSIONS)
    return parts[0] if len(parts) == 1 else FUSIONS[fusion](parts)
