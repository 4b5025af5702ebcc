"""Short names for array types. Docstrings give the shapes."""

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
