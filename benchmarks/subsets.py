"""Link the parts of LFW and Caltech-101 that docs/results.md uses, with a folder for each person.

Usage: python benchmarks/subsets.py FOLDER   with FOLDER/data/lfw and FOLDER/data/caltech101.
"""

import sys
from bisect import bisect
from collections.abc import Iterable
from pathlib import Path

# Caltech's photos have no labels. These are the first numbers of each person's run, model-labelled.
_STARTS = (1, 22, 42, 47, 69, 90, 113, 133, 138, 159, 164, 169, 174, 194, 215, 240, 262, 267, 286,
           306, 326, 346, 366, 393, 398, 418)  # fmt: skip
_UNCLEAR = range(388, 393)
CMU_FRONTAL = {"pattern": "**/{person:word}_straight_*", "crop": True}


def link(folder: Path, photos: Iterable[tuple[str, Path]]) -> None:
    for person, photo in [] if folder.exists() else photos:
        (folder / person).mkdir(parents=True, exist_ok=True)
        (folder / person / photo.name).symlink_to(photo.resolve())


def main(folder: str) -> None:
    data = Path(folder, "data")
    lfw = [sorted(person.glob("*.jpg")) for person in sorted((data / "lfw").glob("*/"))]
    many = [photos[:10] for photos in lfw if len(photos) >= 10]
    subsets = {
        "lfw50": many[:50],
        "lfw108": many[50:],
        "lfw_first": [photos[:1] for photos in lfw],
        "lfw_second": [photos[1:2] for photos in lfw],
    }
    for name, people in subsets.items():
        link(data / name, ((photo.parent.name, photo) for photos in people for photo in photos))
    for name, source in {"caltech": "Faces", "caltech_heads": "Faces_easy"}.items():
        numbers = (number for number in range(1, 436) if number not in _UNCLEAR)
        photos = data / "caltech101" / source
        link(
            data / name, ((f"c{bisect(_STARTS, n)}", photos / f"image_{n:04}.jpg") for n in numbers)
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
