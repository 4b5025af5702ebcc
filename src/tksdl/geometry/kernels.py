"""Distances → a Gaussian kernel."""

import numpy as np

from tksdl.arrays import Floats
from tksdl.errors import check_positive


def gaussian_kernel(distances: Floats, bandwidth: float) -> Floats:
    """k = exp(-d² / γ) (Eq. 13)."""
    exponents = np.square(distances, dtype=float)
    exponents /= -bandwidth
    return np.exp(exponents, out=exponents)


def choose_bandwidth(training: Floats, bandwidth: float | None = None, scale: float = 2.0) -> float:
    """γ as given, or else `scale` x the median positive squared distance in `training` (n, n)."""
    if bandwidth is not None:
        check_positive("bandwidth", bandwidth)
        return float(bandwidth)
    check_positive("bandwidth_scale", scale)
    return scale * median_square(training)


def median_square(training: Floats) -> float:
    pairs = training[np.tri(len(training), k=-1, dtype=bool) & (training > 0)]
    # Where all distances are zero, every γ gives the same training kernel.
    pairs.sort()  # quicker than `np.median`'s partition
    return (
        float(np.mean(pairs[[len(pairs) // 2, (len(pairs) - 1) // 2]] ** 2)) if len(pairs) else 1.0
    )
