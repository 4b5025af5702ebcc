"""Gabor magnitudes (Eq. 2), by separable filtering."""

import math

import numpy as np

from tksdl.arrays import Array, Floats
from tksdl.features.filters import GaborBank
from tksdl.hardware.jit import compiled, step
from tksdl.hardware.lanes import LANES, Lanes, aligned_zeros, filled, packed, sliding

_STRIP = 4 * LANES  # pixels that are filtered side by side: two registers of float32


def gabor_responses(
    image: Array, bank: GaborBank, border: str = "zeros", stride: int = 1
) -> Floats:
    """|image * ψ| at every `stride`th pixel, as float32 (filters, h, w), scale varying fastest.

    Beyond its border the image is `zeros`, or repeats its `edge`. The result is cropped as SciPy's
    `mode="same"` is.
    """
    height, width = image.shape
    taps_y, taps_x = bank.shape
    wide = max(width, _STRIP)
    top, left = taps_y // 2, taps_x // 2
    padded = np.zeros((height + taps_y - 1, wide + taps_x - 1), np.float32)
    padded[top : top + height, left : left + width] = image
    if border == "edge":  # np.pad would take as long as a small image's filtering.
        padded[:, :left], padded[:, left + width :] = (
            padded[:, left, None],
            padded[:, left + width - 1, None],
        )
        padded[:top], padded[top + height :] = padded[top], padded[top + height - 1]
        if bank.zero_mean:
            padded -= padded[0, 0]  # changes nothing, but a flat image gets exact zeros

    # Reversing a filter conjugates it, so correlation gives the magnitude of the convolution.
    responses = np.empty((len(bank), -(-height // stride), wide), np.float32)
    scratch = aligned_zeros((3, len(padded), _STRIP), np.float32)
    _filter(padded, *bank.in_float32, stride, scratch, responses)
    return responses[:, :, :width:stride]


@compiled
def _filter(
    padded: Floats,
    along_y: Array,
    along_x: Array,
    offsets: Floats,
    stride: int,
    scratch: Floats,
    responses: Floats,
) -> None:
    scales, orientations = offsets.shape
    _, height, width = responses.shape
    pixels, out, strips = (
        sliding(padded, _STRIP),
        sliding(responses, _STRIP),
        packed(scratch, _STRIP),
    )
    real, imaginary, blurred = strips[0], strips[1], strips[2]
    for start in range(0, width, _STRIP):
        x = min(start, width - _STRIP)
        for v in range(scales):
            _filter_rows(pixels, x, along_x[v, 0], real, imaginary)
            for y in range(height):
                blurred[y] = _filter_column(real, imaginary, y * stride, along_y[v, 0])[0]
            # The angles φ and π - φ differ by a conjugate in x, so they share both passes.
            for u in range(orientations // 2 + 1):
                _filter_rows(pixels, x, along_x[v, 1 + u], real, imaginary)
                for y in range(height):
                    a, b, c, d = _filter_column(real, imaginary, y * stride, along_y[v, 1 + u])
                    a -= offsets[v, u] * blurred[y]
                    out[u * scales + v, y, x] = _magnitude(a - b, c + d)
                    if 0 < 2 * u < orientations:
                        out[(orientations - u) * scales + v, y, x] = _magnitude(a + b, c - d)


@step
def _filter_rows(pixels: Lanes, x: int, taps: Array, real: Lanes, imaginary: Lanes) -> None:
    for y in range(len(pixels)):
        row = pixels[y, x:]
        a = b = filled(real, 0)
        for t in range(len(taps)):
            a += taps[t].real * row[t]
            b += taps[t].imag * row[t]
        real[y], imaginary[y] = a, b


@step
def _filter_column(real: Lanes, imaginary: Lanes, y: int, taps: Array) -> Lanes:
    """The four real products that make up a complex one."""
    a = b = c = d = filled(real, 0)
    for t in range(len(taps)):
        row = np.uint64(y + t)  # unsigned, so that numba does not test for a negative index
        a += taps[t].real * real[row]
        b += taps[t].imag * imaginary[row]
        c += taps[t].imag * real[row]
        d += taps[t].real * imaginary[row]
    return a, b, c, d


@step
def _magnitude(real: Lanes, imaginary: Lanes) -> Lanes:
    return math.sqrt(real * real + imaginary * imaginary)
