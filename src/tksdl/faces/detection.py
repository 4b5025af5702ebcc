"""Find the faces in a grey picture.

A coarse sweep nominates boxes. A poll of the windows around each then moves it to where the cascade
fits best, and says how much evidence there is for a face.
"""

import math
from collections.abc import Callable, Iterator
from itertools import product

import numpy as np
from PIL import Image, ImageFilter

from tksdl.arrays import Array, Floats
from tksdl.faces.cascade import BATCH, REJECTED, UNIT, WINDOW, cascade
from tksdl.faces.face import Face
from tksdl.faces.windows import REACH, poll, sweep
from tksdl.features.images import as_bytes
from tksdl.hardware.threads import for_each

_TIE = 0.8  # A face with this share of the first one's prominence may as well be the subject.
_LARGEST = 1.4  # of the short side, since a tight crop is smaller than its face's square
_SMALLEST = 20, 34  # pixels, in a small picture and in a large one
_SIZES = 2 ** (-np.arange(4) / 4)  # of an octave
_SWEEPS = ((0, 0.0), (0, -18.0), (0, 18.0), (1, 0.0))  # each one's view and tilt
_PIXELS_WORTH_THREADS = 500_000
_WEAK, _SURE = 1.4, 2.3  # evidence; a false alarm seldom has 1
_LEAST, _MOST = 0.35, 2.5  # that is asked of an upright face
_CLEAR = 3.2  # No other box over such a face can do better.
_BEST_WINDOWS, _FIT_PER_DOUBT, _FIT_SPREAD = 40, 30, 10
_EVENED_HANDICAP = 6  # of fit, since its halos make any bright blob a little like a face
_POLL_SIZES = 1.09 ** (np.arange(BATCH) % 4 - 1.5)
_POLL_TILTS = 6.0 * (np.arange(BATCH) // 4 - 3.5)
_SLIDES = np.arange(-REACH, REACH + 1)

View = Callable[[Image.Image], Array]


def faces_in(picture: Array) -> list[Face]:
    """The most prominent first."""
    return list(_search(picture, 0))


def subjects_in(picture: Array, *, sure: bool = False) -> list[Face]:
    """The most prominent face, and any that tie with it; if asked, only those that are `sure`."""
    found = _search(picture, _TIE)
    most = max((face.prominence for face in found), default=0)
    return [f for f in found if f.prominence >= _TIE * most and (found[f] >= _SURE or not sure)]


def face_near(picture: Array, guess: Face) -> Face | None:
    """Roughly, and for a tenth of a search's cost."""
    face, evidence = _polled(_Pyramid(picture), guess, [np.array])
    return face if evidence >= _WEAK else None


def _search(picture: Array, least: float) -> dict[Face, float]:
    """Faces and their evidence. It stops at those under `least` x a sure one's prominence."""
    pyramid, found = _Pyramid(picture), dict[Face, float]()
    size, smallest = _LARGEST * min(picture.shape), np.clip(min(picture.shape) / 11, *_SMALLEST)
    clear: list[Face] = []
    least_size = foremost = 0.0
    while size >= max(smallest, least_size):
        for guess, view in _guesses(
            pyramid, [s for s in (size * _SIZES).tolist() if s >= smallest]
        ):
            if not any(map(guess.overlaps, clear)) and (best := _confirmed(pyramid, guess, view)):
                face, found[face] = best
                clear += [face] if found[face] >= _CLEAR else []
        size /= 2
        foremost = max((face.prominence for face in found if found[face] >= _SURE), default=0)
        least_size = least * foremost * math.sqrt(picture.size) * (0.85 if clear else 0.6)

    faces: list[Face] = []
    for face in sorted(found, key=lambda face: -found[face]):
        # Beside a sure face of like prominence, a weak one is most likely a false alarm.
        outshone = found[face] < _WEAK and foremost > 0.7 * min(face.prominence, 0.5)
        faces += [] if outshone or any(map(face.overlaps, faces)) else [face]
    return {face: found[face] for face in sorted(faces, key=lambda face: -face.prominence)}


class _Pyramid:
    """A picture at halved sizes: plain, and with slow changes of light divided out."""

    def __init__(self, picture: Array) -> None:
        self.shape, self._halves = picture.shape, [Image.fromarray(as_bytes(picture))]
        self._levels: dict[tuple[int, View], Array] = {}

    def levels(self, size: float, views: list[View]) -> tuple[list[Array], float]:
        """Those in which a box of that size is one to two windows wide, and their zoom."""
        index = max(int(math.log2(min(size, _LARGEST * min(self.shape)) / WINDOW)), 0)
        while len(self._halves) <= index:
            self._halves.append(self._halves[-1].reduce(2))
        for view in views:
            if (index, view) not in self._levels:
                self._levels[index, view] = view(self._halves[index])
        return [self._levels[index, view] for view in views], 2.0**index


def _evened(picture: Image.Image) -> Array:
    """Over its own blur. A shadow on one cheek then spoils few comparisons."""
    coarse = picture.reduce(3).filter(ImageFilter.GaussianBlur(1.9))
    box = (0, 0, picture.width / 3, picture.height / 3)
    light = np.array(coarse.resize(picture.size, Image.Resampling.BILINEAR, box), np.float32)
    levels = np.array(picture, np.float32)
    light += 2
    levels += 2
    levels *= 112
    levels /= light
    return levels.clip(max=255, out=levels).astype(np.uint8)


_VIEWS: list[View] = [np.array, _evened]


def _needed(prominence: float, share: float = 0, angle: float = 0) -> float:
    """The evidence for a face. False alarms are mostly small, aside, tilted, or all the picture."""
    unlikely = 2.7 * math.log(max(0.45 / prominence, 1)) + 1.9 * math.log(max(share / 0.6, 1))
    return min(_LEAST + unlikely + angle**2 / 2000, _MOST) + angle**2 / 2000


def _guesses(pyramid: _Pyramid, sizes: list[float]) -> Iterator[tuple[Face, View]]:
    """One for each cluster of the sweeps' hits, the likeliest first, and the view that gave it."""
    levels, swept = {size: pyramid.levels(size, _VIEWS) for size in sizes}, {}

    def look(task: tuple[float, tuple[int, float]]) -> None:
        size, (view, tilt) = task
        most_doubt = 4.5 - _needed(size / math.sqrt(math.prod(pyramid.shape)))
        found = sweep(levels[size][0][view], levels[size][1], size, tilt, cascade(), most_doubt)
        swept[task] = np.column_stack([found, np.full(len(found), view)])

    tasks = list(product(sizes[::-1], _SWEEPS))
    if levels[sizes[-1]][0][0].size < _PIXELS_WORTH_THREADS:
        list(map(look, tasks))
    else:
        for_each(look, tasks)
    hits = np.concatenate([swept[task] for task in tasks])
    hits = hits[hits[:, 4].argsort(kind="stable")]
    places = hits[:, 0] + 1j * hits[:, 1]
    while len(hits):
        guess, near = Face._make([*hits[0, :4].tolist(), pyramid.shape]), abs(places - places[0])
        together = (near < guess.size / 4) & (abs(hits[:, 2] / guess.size - 1.06) < 0.37)
        if together.sum() > 1 and hits[0, 4] < 4 - _needed(guess.prominence):
            yield guess, _VIEWS[int(hits[0, 5])]
        hits, places = hits[~together], places[~together]


def _confirmed(pyramid: _Pyramid, face: Face, view: View) -> tuple[Face, float] | None:
    """The face near a guess and the evidence for it, if that is enough."""
    for views, slack in (([view], 1.2), (_VIEWS, 0.4), (_VIEWS, 0)):
        face, evidence = _polled(pyramid, face, views)
        if evidence + slack < _needed(face.prominence, face.share, face.angle):
            return None
    return face, evidence


def _polled(pyramid: _Pyramid, face: Face, views: list[View]) -> tuple[Face, float]:
    """The mean of the windows around a face, weighted by their fit; and the best ones' evidence."""
    boxes = np.empty((BATCH, 4))
    boxes[:, :2], boxes[:, 2], boxes[:, 3] = (
        face[:2],
        face.size * _POLL_SIZES,
        _POLL_TILTS + face.angle,
    )
    levels, zoom = pyramid.levels(face.size, views)
    doubts, fits = np.stack([poll(each, zoom, boxes, cascade(), 30.0) for each in levels], 1)
    fits = np.where(doubts < REJECTED, fits, 0)
    fits[1:] -= _EVENED_HANDICAP * UNIT
    evidence = max(
        -(_mean_of_least(-fit) / _FIT_PER_DOUBT + _mean_of_least(doubt)) / UNIT
        for fit, doubt in zip(fits, doubts, strict=True)
    )

    weights = np.exp((fits - fits.max()) / (_FIT_SPREAD * UNIT)).sum(axis=0)
    weights /= weights.sum()
    slides = _SLIDES @ weights.sum(axis=0) + 1j * (_SLIDES @ weights.sum(axis=1))
    shift = slides @ (boxes[:, 2] / WINDOW * np.exp(-1j * np.radians(boxes[:, 3])))
    size, angle = (weights.sum(axis=(0, 1)) @ boxes[:, 2:]).tolist()
    moved = Face(face.x + float(shift.real), face.y + float(shift.imag), size, angle, face.within)
    return moved, evidence


def _mean_of_least(values: Floats) -> float:
    return float(np.partition(values, _BEST_WINDOWS, axis=None)[:_BEST_WINDOWS].mean())
