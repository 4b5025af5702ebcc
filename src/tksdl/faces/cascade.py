"""scikit-image's frontal-face cascade, read as a measure of each window and not as a verdict.

Each of its 139 features compares the middle of 3 x 3 blocks with the eight around it, and looks the
pattern up in a table. A stage's margin is how far its features' sum exceeds its threshold. A window
has two measures. Its *doubt*, the sum of the negative margins, tells a face best from other things.
Its *fit*, the sum of all margins, tells best where exactly the face is.
"""

from functools import cache
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
from skimage import data

from tksdl.arrays import Array, Indices
from tksdl.hardware.jit import inner_step
from tksdl.hardware.lanes import Lanes, choose, filled, smallest

WINDOW = 24  # pixels a side, as the cascade was trained
BATCH = 32  # windows that are measured side by side, in 16 bits each
UNIT = 64  # Margins are whole numbers, of which this many make 1.
REJECTED = 200 * UNIT  # the doubt of a window that was given up


class Cascade(NamedTuple):
    rows: Indices  # (features, 4): the edges of the blocks
    columns: Indices
    tables: Array  # (features, 16) words of 16 bits: whether each pattern earns the gain
    gains: Array  # (features)
    ends: Indices  # (stages): where each one's features end
    costs: Array  # (stages): what its gains must reach


@cache
def cascade() -> Cascade:
    """Its 20 stages, and then the same 20 as they would see the window's mirror image."""
    root = ElementTree.parse(data.lbp_frontal_face_cascade_filename())

    def numbers(tag: str) -> Array:
        return np.array([str(node.text).split() for node in root.iter(tag)], float)

    nodes, (listed, unlisted) = numbers("internalNodes").astype("<i4"), numbers("leafValues").T
    left, top, width, height = numbers("rect").astype(int)[nodes[:, 2]].T[..., None]
    counts = np.array([len(stage) for stage in root.iter("weakClassifiers")])
    ends, edges = counts.cumsum(), np.arange(4)
    costs = numbers("stageThreshold")[:, 0] - np.add.reduceat(unlisted, ends - counts)
    bits = np.unpackbits(nodes[:, 3:].copy().view(np.uint8), axis=1, bitorder="little")
    gains, costs = (np.round(UNIT * x).astype(np.int16) for x in (listed - unlisted, costs))
    # A pattern's bits run clockwise from the top left.
    mirrored = bits.reshape(-1, *[2] * 8).transpose(0, 3, 2, 1, 8, 7, 6, 5, 4).reshape(-1, 256)
    return Cascade(
        rows=np.vstack([top + height * edges] * 2),
        columns=np.vstack([left + width * edges, WINDOW - left - width * edges[::-1]]),
        tables=np.packbits(np.vstack([bits, mirrored]), axis=1, bitorder="little").view("<i2"),
        gains=np.tile(gains, 2),
        ends=np.tile(counts, 2).cumsum(),
        costs=np.tile(costs, 2),
    )


@inner_step
def measured(
    sums: Lanes, start: int, rows: Indices, columns: Indices, model: Cascade, most_doubt: int
) -> Lanes:
    """The doubt and the fit of a batch of windows. Early stages may use up a third of `most_doubt`.

    `sums` is an integral image, in which `start + rows + columns` are the corners of the blocks.
    It may wrap around, since no block's sum does.
    """
    doubt, fit, first, stages = filled(sums, 0), filled(sums, 0), 0, len(model.ends)
    for stage in range(stages):
        margin = filled(sums, -model.costs[stage])
        for f in range(first, model.ends[stage]):
            margin += _earns(sums, start, rows, columns, model.tables, f) * model.gains[f]
        first = model.ends[stage]
        fit += margin
        doubt -= choose(margin, 0, 0, margin)
        allowed = most_doubt * (stages + 2 * stage) // (3 * stages)
        doubt = choose(doubt, allowed, REJECTED, doubt)
        if smallest(doubt) == REJECTED:
            break
    return doubt, fit


@inner_step
def _earns(sums: Lanes, start: int, rows: Indices, columns: Indices, t: Array, f: int) -> Lanes:
    """1 where feature f's pattern is in its table, and otherwise 0."""
    a0, a1, a2 = _strips(sums, start + rows[f, 0], columns, f)
    b0, b1, b2 = _strips(sums, start + rows[f, 1], columns, f)
    c0, c1, c2 = _strips(sums, start + rows[f, 2], columns, f)
    d0, d1, d2 = _strips(sums, start + rows[f, 3], columns, f)
    middle, top_right, right = c1 - b1, b2 - a2, c2 - b2
    # Four comparisons choose a word, and the other four a bit of it. No lane looks anything up.
    w0 = _of_four(top_right, right, middle, t, f, 0)
    w1 = _of_four(top_right, right, middle, t, f, 4)
    w2 = _of_four(top_right, right, middle, t, f, 8)
    w3 = _of_four(top_right, right, middle, t, f, 12)
    top = b1 - a1
    word = choose(b0 - a0, middle, choose(top, middle, w3, w2), choose(top, middle, w1, w0))
    word = choose(d2 - c2, middle, word >> 8, word)
    word = choose(d1 - c1, middle, word >> 4, word)
    word = choose(d0 - c0, middle, word >> 2, word)
    return choose(c0 - b0, middle, word >> 1, word) & 1


@inner_step
def _strips(sums: Lanes, row: int, columns: Indices, f: int) -> Lanes:
    """The sums of the three columns of blocks, down to a row."""
    a, b = sums[np.uint64(row + columns[f, 0])], sums[np.uint64(row + columns[f, 1])]
    c, d = sums[np.uint64(row + columns[f, 2])], sums[np.uint64(row + columns[f, 3])]
    return b - a, c - b, d - c


@inner_step
def _of_four(high: Lanes, low: Lanes, middle: Lanes, t: Array, f: int, k: int) -> Lanes:
    upper, lower = (
        choose(low, middle, t[f, k + 3], t[f, k + 2]),
        choose(low, middle, t[f, k + 1], t[f, k]),
    )
    return choose(high, middle, upper, lower)
