"""How many faces are found, how fast beside dlib's HOG detector, and how alike they are framed.

Usage: python benchmarks/photos.py FOLDER [found|speed|framing]   after subsets.py.
`speed` needs dlib, which conda-forge has built.
"""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from speed import timed
from subsets import CMU_FRONTAL
from threadpoolctl import threadpool_limits

from tksdl import FaceRecognizer, InputError, find_faces, load_dataset
from tksdl.datasets.given import as_probes
from tksdl.evaluation.splits import random_split
from tksdl.faces.framing import CLOSE, USUAL_SHAPE, Framing


def found(data: Path) -> Iterator[str]:
    yield "| pictures | how many | with a face, % |\n|---|--:|--:|"
    for name in ("lfw50", "lfw108", "lfw_first", "caltech"):
        count = len(list((data / name).glob("*/*")))
        faces = load_dataset(data / name, pattern="{person}/*", crop=True)
        yield f"| `{name}` | {count:,} | {100 * len(faces.images) / count:.1f} |"
    others = [p for p in (data / "caltech101").glob("*/*.jpg") if "Faces" not in p.parent.name]
    share = np.mean([bool(find_faces(path)) for path in others])
    yield f"| Caltech-101's other folders | {len(others):,} | {100 * share:.1f} |"


def speed(data: Path) -> Iterator[str]:
    import dlib

    scratch, detector = data.parent / "photos", dlib.get_frontal_face_detector()
    scratch.mkdir(exist_ok=True)
    sources = sorted((data / "caltech").glob("*/*"))[::9]
    for source in sources:
        Image.open(source).resize((500, 330)).save(scratch / source.name, quality=92)
    paths, framing = [scratch / s.name for s in sources], Framing("photos", USUAL_SHAPE, CLOSE)

    def hog(path: Path) -> object:
        return detector(np.asarray(Image.open(path).convert("L")), 0)

    with threadpool_limits(1):
        ours = timed(partial(as_probes, paths, framing, {}))[1] / len(paths)
        theirs = timed(lambda: list(map(hog, paths)))[1] / len(paths)
    yield f"500 x 330, file to crop: {1000 * ours:.1f} ms. Decoding and HOG: {1000 * theirs:.1f}."

    crowd, sides = Image.new("RGB", (4000, 3000), "grey"), np.geomspace(40, 200, len(sources))
    for place, (source, side) in enumerate(zip(sources, sides, strict=True)):
        photo = Image.open(source)
        zoom = side / find_faces(photo)[0].box[2]
        photo = photo.resize((round(zoom * photo.width), round(zoom * photo.height)))
        crowd.paste(photo, (500 * (place % 8), 500 * (place // 8)))
    crowd.save(scratch / "crowd.jpg", quality=92)
    with threadpool_limits(2):
        faces, seconds = timed(partial(find_faces, scratch / "crowd.jpg"))
    yield f"12 megapixels, {len(sources)} faces from 40 pixels: {len(faces)} in {seconds:.2f} s."


def cut(path: Path, margin: float) -> Image.Image:
    """The subject's box, enlarged; or with no margin, the whole photo."""
    photo, (x, y, width, height) = Image.open(path), find_faces(path)[0].box
    centre, half = np.array([x + width / 2, y + height / 2]), margin * np.array([width, height]) / 2
    box = np.clip([centre - half, centre + half], 0, photo.size).ravel()
    return photo.crop(tuple(box)) if margin else photo


def answer(model: FaceRecognizer, probe: Image.Image) -> str:
    try:
        return model.predict([probe])[0]
    except InputError:
        return ""


def framing(data: Path) -> Iterator[str]:
    yield "| gallery | whole photo | 1.6 x the face's box | 1.2 x | the box alone |"
    yield "|---|--:|--:|--:|--:|"
    for name, size, options in [("caltech", 1, {}), ("lfw50", 2, {}), ("cmu", 1, CMU_FRONTAL)]:
        faces = load_dataset(data / name, **options)
        paths, rates = np.array([data / name / file for file in faces.names]), []
        probes = [[cut(path, margin) for path in paths] for margin in (0, 1.6, 1.2, 1)]
        for repeat in range(3):
            split = random_split(faces.labels, size, repeat, seed=2027)
            model = FaceRecognizer().fit(paths[split.train], faces.labels[split.train])
            named = [[answer(model, own[index]) for index in split.test] for own in probes]
            rates.append(np.mean(named == faces.labels[split.test], axis=1))
        cells = " | ".join(f"{100 * rate:.1f}" for rate in np.mean(rates, axis=0))
        yield f"| `{name}`, {size} a person | {cells} |"


def main(folder: str, word: str = "") -> None:
    for section in (found, speed, framing):
        for line in section(Path(folder, "data")) if word in section.__name__ else []:
            print(line, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
