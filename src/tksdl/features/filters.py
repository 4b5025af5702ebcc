"""The Gabor filter bank (Eq. 1), as factors along x and y."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tksdl.arrays import Array, Floats
from tksdl.errors import InputError, check_count, check_positive


@dataclass(frozen=True)
class GaborBank:
    """Filters ψ = (k/σ)² exp(-k²|z|² / 2σ²) (exp(i k·z) - exp(-σ²/2)).

    Scale v has k = max_frequency / spacing^v, and orientation u has the angle πu / n_orientations.
    The envelope is round, so a filter is a product of a factor in x and one in y.
    """

    n_scales: int
    n_orientations: int
    max_frequency: float
    spacing: float
    sigma: float
    kernel_size: int | tuple[int, int]
    zero_mean: bool

    def __post_init__(self) -> None:
        if np.shape(self.kernel_size) not in ((), (2,)):
            raise InputError(f"kernel_size is {self.kernel_size!r}. Use n or (height, width).")
        for side in self.shape:
            check_count("kernel_size", side)
        for name in ("n_scales", "n_orientations"):
            check_count(name, getattr(self, name))
        for name in ("max_frequency", "spacing", "sigma"):
            check_positive(name, getattr(self, name))

    def __len__(self) -> int:
        return self.n_scales * self.n_orientations

    @cached_property
    def shape(self) -> tuple[int, int]:
        height, width = np.broadcast_to(self.kernel_size, 2).tolist()
        return height, width

    @cached_property
    def factors(self) -> tuple[Array, Array]:
        """Complex factors in y and in x, each (scales, 1 + orientations, taps).

        Row 0 is the bare envelope, and row 1 + u is the wave of orientation u.
        """
        angles = np.pi * np.arange(self.n_orientations) / self.n_orientations
        height, width = self.shape
        return self._factor(np.sin(angles), height), self._factor(np.cos(angles), width)

    @cached_property
    def offsets(self) -> Floats:
        """What each filter (scales, orientations) subtracts from its wave, to ignore brightness."""
        if self.zero_mean:  # Eq. 1's constant gives a zero sum only to a filter of infinite size.
            sums = np.prod([factor.sum(axis=2) for factor in self.factors], axis=0).real
            return sums[:, 1:] / sums[:, :1]
        return np.full((self.n_scales, self.n_orientations), np.exp(-(self.sigma**2) / 2))

    @cached_property
    def in_float32(self) -> tuple[Array, Array, Floats]:
        """The factors and offsets, as the compiled filter takes them."""
        along_y, along_x = (factor.astype(np.complex64) for factor in self.factors)
        return along_y, along_x, self.offsets.astype(np.float32)

    def kernels(self) -> Array:
        """The whole filters (orientations, scales, height, width), for display."""
        products = np.einsum("vuy,vux->uvyx", *self.factors)
        return products[1:] - self.offsets.T[..., None, None] * products[0]

    def _factor(self, directions: Floats, taps: int) -> Array:
        k = (self.max_frequency / float(self.spacing) ** np.arange(self.n_scales))[:, None, None]
        z = np.arange(taps) - (taps - 1) / 2
        envelope = k / self.sigma * np.exp(-((k * z / self.sigma) ** 2) / 2)
        return envelope * np.exp(1j * k * np.append(0, directions)[:, None] * z)
