"""The core of all six baselines: code a sample by the training set, then compare residuals."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from scipy.linalg import inv
from scipy.sparse import csr_array

from tksdl.arrays import Floats
from tksdl.hardware.threads import serial_if_small

_DENSE_ROWS = 130  # Up to here, making a sparse matrix takes longer than it saves.


class Coder(Protocol):
    def __call__(self, products: Floats, /) -> Floats:
        """Products with the training samples (m, n) → codes (m, n)."""


class RidgeCoder:
    """a = (G + alpha I)⁻¹ k."""

    def __init__(self, gram: Floats, alpha: float) -> None:
        with serial_if_small(len(gram)):
            self.inverse = inv(gram + alpha * np.eye(len(gram)), check_finite=False)

    def __call__(self, products: Floats) -> Floats:
        return products @ self.inverse


class LassoCoder:
    """The a that minimises ½ ‖y - Xa‖² + alpha ‖a‖₁."""

    def __init__(self, gram: Floats, alpha: float) -> None:
        self.gram, self.alpha = gram, alpha

    def __call__(self, products: Floats) -> Floats:
        from tksdl.learning.lasso import lasso  # Only this coder needs numba.

        return lasso(self.gram, products, self.alpha)


class Representation:
    """Training samples of unit length, known by their Gram matrix and one-hot classes."""

    def __init__(
        self, gram: Floats, targets: Floats, coder: Callable[[Floats, float], Coder], alpha: float
    ) -> None:
        self.code = coder(gram, alpha)
        self.targets = targets
        self.within_class = gram * (targets @ targets.T)
        if len(gram) > _DENSE_ROWS:
            self.targets, self.within_class = csr_array(targets), csr_array(self.within_class)

    def residuals(self, products: Floats, *, per_energy: bool = False) -> Floats:
        """r_c = 1 - 2 a_cᵀk_c + a_cᵀ K_cc a_c for each class (m, classes), or r_c / ‖a_c‖²."""
        codes = self.code(products)
        residuals = 1 + (codes * (codes @ self.within_class - 2 * products)) @ self.targets
        if per_energy:
            residuals /= np.maximum(codes**2 @ self.targets, 1e-200)
        return residuals
