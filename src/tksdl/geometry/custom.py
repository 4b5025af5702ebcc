"""Call a user's embedding or distance, and check what it returns."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from tksdl.arrays import Floats
from tksdl.errors import InputError

# The functions get copies, so that one which works in place does no harm.


def embed_each(function: Callable[[Floats], ArrayLike], matrices: Floats) -> Floats:
    vectors = np.stack([np.ravel(function(matrix)) for matrix in matrices.copy()])
    if np.iscomplexobj(vectors) or not np.isfinite(vectors).all():
        raise _fault(function, "values that are not finite and real", "a real array")
    return vectors


def compare_blocks(
    function: Callable[[Floats, Floats], ArrayLike], x: Floats, y: Floats, same: bool
) -> Floats:
    distances = np.array(function(x.copy(), y.copy()), dtype=float, order="C")
    if distances.shape != (len(x), len(y)):
        raise _fault(function, f"shape {distances.shape}", f"(len(X), len(Y)) = {len(x), len(y)}")
    if same:
        np.fill_diagonal(distances, 0)  # The root of a rounded zero is often NaN.
    if not (np.isfinite(distances) & (distances >= 0)).all():
        raise _fault(function, "NaN, infinity or a negative distance", "numbers from 0 up")
    if same and not np.allclose(distances, distances.T, rtol=1e-4, atol=1e-5 * distances.max()):
        raise _fault(function, "d(A, B) ≠ d(B, A)", "a symmetric distance, such as their mean")
    return distances


def _fault(function: object, found: str, wanted: str) -> InputError:
    name = getattr(function, "__name__", function)
    return InputError(f"The metric function `{name}` returned {found}. Make it return {wanted}.")
