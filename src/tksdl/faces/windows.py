"""Measure windows of a picture at any place, size and tilt: a sweep of all, or a poll around one.

A box is (x, y, size, angle): its centre and side in pixels, and its roll in degrees anticlockwise.
A place or a step is the complex number x + iy, so that a product turns it. `level` is the picture,
reduced `zoom` times.
"""

import cmath
import math

import numpy as np

from tksdl.arrays import Array, Floats, Indices
from tksdl.faces.cascade import BATCH, REJECTED, UNIT, WINDOW, Cascade, measured
from tksdl.hardware.jit import compiled, inner_step, step
from tksdl.hardware.lanes import packed, sliding

REACH = 3  # pixels that a poll's windows slide each way
_OVERHANG = 5  # of a window's 24 pixels, which may lie beyond the picture
_ONE = 1 << 16  # Places are sampled in fixed point.


@compiled
def sweep(
    level: Array, zoom: float, size: float, angle: float, model: Cascade, most_doubt: float
) -> Floats:
    """The boxes of one size and angle that are not given up, each followed by its doubt."""
    pitch = cmath.rect(size / WINDOW, -math.radians(angle))
    tall, wide = level.shape[0] * zoom, level.shape[1] * zoom
    height = int((tall * pitch.real + wide * abs(pitch.imag)) / abs(pitch) ** 2) + 2 * _OVERHANG
    width = int((wide * pitch.real + tall * abs(pitch.imag)) / abs(pitch) ** 2) + 2 * _OVERHANG
    corner = (complex(wide, tall) - pitch * complex(width, height)) / 2

    # Windows lie two pixels apart. Even columns come before odd ones, so that they are neighbours.
    half = width // 2 + 1 + BATCH
    sums, line = np.zeros((height + 1, 2 * half), np.int16), np.zeros(width + 1, np.int16)
    for i in range(height):
        _running_sums(level, (corner + 1j * i * pitch) / zoom, pitch / zoom, line)
        above, row = sums[i], sums[i + 1]
        for j in range(np.uint64((width + 1) // 2)):
            odd = np.uint64(half) + j
            row[j], row[odd] = above[j] + line[2 * j], above[odd] + line[2 * j + 1]
    down, across = max(height - WINDOW + 2, 0) // 2, max(width - WINDOW + 1, 0) // 2
    found = np.empty((2, down, -(-across // BATCH), BATCH), np.int16)
    columns = model.columns % 2 * half + model.columns // 2
    _measure(sums.ravel(), 4 * half, model.rows * 2 * half, columns, model, most_doubt, found)

    hits, count = np.empty((down * across, 5)), 0  # Pages that stay untouched cost nothing.
    margin = (WINDOW / 2 - _OVERHANG - 1) * abs(pitch)
    for i in range(down):
        for j, doubt in enumerate(found[0, i].ravel()[:across]):
            if doubt < REJECTED:
                at = corner + pitch * complex(2 * j + WINDOW / 2, 2 * i + WINDOW / 2)
                hits[count] = at.real, at.imag, size, angle, doubt / UNIT
                count += min(at.real, at.imag, wide - at.real, tall - at.imag) >= margin
    return hits[:count]


@compiled
def poll(level: Array, zoom: float, boxes: Floats, model: Cascade, most_doubt: float) -> Array:
    """The doubts and the fits (down, across, box) of a batch of boxes as they slide, in `UNIT`."""
    places, side = 2 * REACH + 1, WINDOW + 2 * REACH
    sums, line = np.zeros((side + 1, side + 1, BATCH), np.int16), np.zeros(side + 1, np.int16)
    for k in range(BATCH):
        pitch = cmath.rect(boxes[k, 2] / WINDOW, -math.radians(boxes[k, 3]))
        corner = complex(boxes[k, 0], boxes[k, 1]) - pitch * complex(side, side) / 2
        for i in range(side):
            _running_sums(level, (corner + 1j * i * pitch) / zoom, pitch / zoom, line)
            for j in range(side + 1):
                sums[i + 1, j, k] = sums[i, j, k] + line[j]
    found, stride = np.empty((2, places, places, BATCH), np.int16), (side + 1) * BATCH
    rows, columns = model.rows * stride, model.columns * BATCH
    _measure(sums.ravel(), stride, rows, columns, model, most_doubt, found)
    return found


@step
def _measure(
    sums: Array,
    stride: int,
    rows: Indices,
    columns: Indices,
    model: Cascade,
    most_doubt: float,
    found: Array,
) -> None:
    """Fill doubts and fits (2, down, across, batch), whose rows start `stride` apart in `sums`."""
    windows, batches, most = sliding(sums, BATCH), packed(found, BATCH), int(most_doubt * UNIT)
    for i in range(found.shape[1]):
        for j in range(found.shape[2]):
            doubt, fit = measured(windows, i * stride + j * BATCH, rows, columns, model, most)
            batches[0, i, j], batches[1, i, j] = doubt, fit


@inner_step
def _running_sums(level: Array, corner: complex, pitch: complex, line: Array) -> None:
    """Sum a row of bilinear samples, in quarters of a grey level. Edge pixels repeat."""
    first = (corner + (pitch - 1) * (0.5 + 0.5j)) * _ONE
    x, y, total = int(first.real), int(first.imag), np.int64(0)
    across, down = int(pitch.real * _ONE), int(pitch.imag * _ONE)
    right, bottom = (level.shape[1] - 1) * _ONE - 1, (level.shape[0] - 1) * _ONE - 1
    one = np.uint64(1)  # unsigned, so that numba does not test for a negative index
    for j in range(one, np.uint64(len(line))):
        u, v = min(max(x, 0), right), min(max(y, 0), bottom)
        row, column = np.uint64(v >> 16), np.uint64(u >> 16)
        a, b = np.int64(level[row, column]), np.int64(level[row, column + one])
        c, d = np.int64(level[row + one, column]), np.int64(level[row + one, column + one])
        upper, lower = a * _ONE + (b - a) * (u % _ONE), c * _ONE + (d - c) * (u % _ONE)
        total += (upper * _ONE + (lower - upper) * (v % _ONE) + (1 << 29)) >> 30
        line[j] = total
        x, y = x + across, y + down
