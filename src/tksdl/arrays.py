"""Short names for array types, whose shapes docstrings give; and two common operations."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]


def even_slices(count: int, most: int) -> list[slice]:
    """Cut `range(count)` into the fewest equal slices that hold at most `most` each."""
    pieces = -(-count // max(most, 1))
    return [slice(count * i // pieces, count * (i + 1) // pieces) for i in range(pieces)]


def unit_rows(rows: Floats) -> Floats:
    """Scale each row to length 1. A row of zeros stays."""
    lengths = np.sqrt(np.vecdot(rows, rows))[:, None]
    return rows / np.where(lengths > 0, lengths, 1)
