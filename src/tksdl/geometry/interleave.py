"""Compiled steps that move matrices into vector lanes, one matrix a lane."""

from tksdl.arrays import Floats
from tksdl.hardware.jit import step
from tksdl.hardware.lanes import LANES, aligned_zeros


def lane_matrices(count: int, size: int) -> Floats:
    """Room for `count` matrices of lanes. Loops that take four columns at a time may overrun."""
    padded = -(-size // 4) * 4
    return aligned_zeros((count, padded, padded, LANES))


def lane_vectors(count: int, size: int) -> Floats:
    return aligned_zeros((count, size + 4, LANES))


@step
def gather(matrices: Floats, first: int, scales: Floats, lanes: Floats) -> int:
    """Copy lower triangles from `first` on, each times its scale. Return how many there were."""
    used = min(LANES, len(matrices) - first)
    for i in range(matrices.shape[1]):
        for lane in range(LANES):
            index = first + min(lane, used - 1)  # Spare lanes repeat the last matrix.
            row, scale = matrices[index, i], scales[index]
            for j in range(i + 1):
                lanes[i, j, lane] = row[j] * scale
    return used
