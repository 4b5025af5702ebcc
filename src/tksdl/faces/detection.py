"""Find the face in a photo and crop to it, with scikit-image's LBP frontal-face cascade.

The cascade fires here and there on anything, but on a face it goes on firing while its window is
shifted, scaled, turned and mirrored. Each such hit is a vote; their mean is a steady box.
"""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage
from skimage import data, feature

from tksdl.arrays import Array, Floats

_WINDOW = 24  # pixels a side, as the cascade was trained
_SLACK = 9  # pixels that a window may slide by, past a border or around a guess
_WORKING_SIDE = 320  # the short side of the copy that is searched
_LIKELY, _SURE = 56, 90  # votes: a face has 100 to 500, a false alarm seldom 50
_LIKE_SIZE = 0.6
_FILLS_FRAME = 0.42  # of the area: a face box covers under 0.35 of a portrait, over 0.5 of ORL
_CROP_AREA = 1.2  # in face boxes: forehead to chin, ear to ear


class Face(NamedTuple):
    """A square box: centre and side in pixels, and roll in degrees counter-clockwise."""

    x: float
    y: float
    size: float
    angle: float


def find_faces(image: Array) -> list[Face]:
    """The distinct faces in a grey uint8 image (h, w), the largest and clearest first."""
    polls = _search(image, tilts=(0, -18, 18), guesses=12)
    # Beside a clearer face, a doubtful one is most likely a false alarm.
    kept = [poll for poll in polls if poll[0] >= _SURE] or polls[:1]
    return [face for _, face in sorted(kept, key=lambda poll: -math.sqrt(poll[0]) * poll[1].size)]


def has_rival(faces: Sequence[Face]) -> bool:
    """Whether another face is large enough to be the subject instead of the first."""
    return any(face.size >= _LIKE_SIZE * faces[0].size for face in faces[1:])


def crop_face(image: Array, face: Face, shape: tuple[int, int]) -> Array:
    """The face upright, as uint8 (height, width). Edge pixels repeat beyond the image."""
    step = face.size * math.sqrt(_CROP_AREA / math.prod(shape))
    crop = _view(Image.fromarray(image), face, step, shape, order=3)
    return crop.round().clip(0, 255).astype(np.uint8)


def are_photos(images: Sequence[Array]) -> bool:
    """Whether a sample of a data set shows faces in their surroundings, rather than crops."""
    lead = 0  # of photos over crops
    for image in images:
        for votes, face in _search(image, tilts=(0,), guesses=2)[:1]:
            if face.size**2 >= _FILLS_FRAME * image.size:
                lead -= 1
            elif votes >= _SURE:  # a nostril in a dark crop can pass for a likely face
                lead += 1
        if abs(lead) == 4:
            return lead > 0
    return lead > len(images) / 12  # profiles go unseen, so a few faces must be enough


def is_plainly_a_photo(image: Array) -> bool:
    """Stricter than `are_photos`, lest chance frame one image unlike its gallery."""
    polls = _search(image, tilts=(0,), guesses=2)[:1]
    return any(votes >= _SURE and face.size**2 < image.size / 4 for votes, face in polls)


def _search(image: Array, tilts: Sequence[float], guesses: int) -> list[tuple[int, Face]]:
    """The likely faces with their votes, most votes first."""
    height, width = image.shape
    zoom = min(1, _WORKING_SIDE / min(height, width), 4 * _WORKING_SIDE / max(height, width))
    reduced = math.ceil(width * zoom), math.ceil(height * zoom)
    picture = Image.fromarray(image).resize(reduced, reducing_gap=2)
    hits = _scan(picture, tilts)
    polls: list[tuple[int, Face]] = []
    for _ in range(guesses):
        if not hits:
            break
        group = _densest(hits)
        votes, face = _settle(picture, _mean(group))
        hits = [hit for hit in hits if hit not in group]
        if votes >= _LIKELY:
            polls.append((votes, Face(face.x / zoom, face.y / zoom, face.size / zoom, face.angle)))
            hits = [hit for hit in hits if votes < _SURE or not _overlap(hit, face)]
    polls.sort(reverse=True)
    return [a for i, a in enumerate(polls) if not any(_overlap(a[1], b[1]) for b in polls[:i])]


def _scan(picture: Image.Image, tilts: Sequence[float]) -> list[Face]:
    """Hits from a coarse sweep of the whole picture, at each size and tilt."""
    hits = []
    size = 1.4 * min(picture.size)  # a tight crop is smaller than its face's box
    while size >= max(20, min(picture.size) / 11):
        for tilt in tilts:
            whole = Face(picture.width / 2, picture.height / 2, size, tilt)
            rows, columns = abs(_rotation(tilt)) @ picture.size[::-1] * _WINDOW / size + _SLACK
            view = _view(picture, whole, size / _WINDOW, (round(rows), round(columns)))
            hits += _hits(view, whole, stride=1 if view.size < 3000 else 2)
        size /= 1.17
    return hits


def _settle(picture: Image.Image, face: Face) -> tuple[int, Face]:
    """Move a guess to the mean of the hits around it, and count them."""
    for _ in range(2):
        hits = []
        for size in face.size * 1.1 ** np.arange(-2, 3):
            for angle in face.angle + 8 * np.arange(-3, 4):
                at = Face(face.x, face.y, size, angle)
                view = _view(picture, at, size / _WINDOW, (_WINDOW + _SLACK,) * 2)
                hits += _hits(view, at) + _hits(view, at, mirror=-1)
        if len(hits) < _LIKELY / 3:
            break
        face = _mean(hits)
    return len(hits), face


def _hits(view: Floats, at: Face, stride: int = 1, mirror: int = 1) -> list[Face]:
    """Every window of the view from `at` that the cascade accepts, in the picture's pixels."""
    # One scale only, since the cascade rounds its features badly at others. No overlap reaches 2,
    # so nothing is merged. Centred grey levels keep its float32 sums precise.
    sizes = (_WINDOW,) * 2, (_WINDOW + 1,) * 2
    boxes = _cascade().detect_multi_scale(view[:, ::mirror] - 128, 2, stride, *sizes, 0, 2)
    corners = np.reshape([(box["r"], box["c"]) for box in boxes], (-1, 2))
    centres = (corners + (_WINDOW - np.array(view.shape)) / 2) * (1, mirror)
    shifts = centres @ _rotation(at.angle).T * at.size / _WINDOW
    return [at._replace(x=at.x + right, y=at.y + down) for down, right in shifts.tolist()]


def _view(
    picture: Image.Image, at: Face, step: float, shape: tuple[int, int], order: int = 1
) -> Floats:
    """The picture around a box's centre and at its angle, sampled every `step` pixels."""
    centre, limit = np.array([at.y, at.x]), np.array(picture.size[::-1])
    axes = step * _rotation(at.angle)
    reach = abs(axes) @ shape / 2 + 2 * step
    low = np.clip(centre - reach, 0, limit - 1)
    high = np.clip(centre + reach, low + 1, limit)
    rows, columns = np.ceil((high - low) / step).astype(int)
    # Pillow scales without aliasing; SciPy turns with repeated edges.
    part = picture.resize((columns, rows), box=(low[1], low[0], high[1], high[0]))
    zoom = (rows, columns) / (high - low)
    offset = zoom * (centre - low - axes @ np.subtract(shape, 1) / 2) - 0.5
    matrix = zoom[:, None] * axes
    return ndimage.affine_transform(part, matrix, offset, shape, np.float32, order, "nearest")


def _rotation(angle: float) -> Floats:
    """From (down, right) in a face turned by `angle` to (down, right) in the picture."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return np.array([[cos, -sin], [sin, cos]])


def _mean(hits: list[Face]) -> Face:
    return Face(*np.mean(hits, axis=0).tolist())


def _overlap(a: Face, b: Face) -> bool:
    return math.dist(a[:2], b[:2]) < max(a.size, b.size) / 2


def _densest(hits: list[Face]) -> list[Face]:
    """The largest group of hits that agree with one of them in place and size."""
    x, y, size, _ = np.array(hits).T[:, :, None]
    agree = (np.hypot(x - x.T, y - y.T) < size / 4) & (abs(size - size.T) < size / 3)
    return [hits[i] for i in np.flatnonzero(max(agree, key=np.sum))]


@cache
def _cascade() -> feature.Cascade:
    return feature.Cascade(data.lbp_frontal_face_cascade_filename())
