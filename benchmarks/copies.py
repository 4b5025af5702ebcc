"""Time the search for copies beside decoding and describing, on stand-ins.

Usage: python benchmarks/copies.py [PEOPLE]   with ten images each; 2,000 unless told.
"""

import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from PIL import Image
from standins import warped_faces

from tksdl import GRCM
from tksdl.arrays import even_slices
from tksdl.datasets.copies import find_copies
from tksdl.datasets.entries import LeftOut
from tksdl.datasets.framer import Framer
from tksdl.datasets.likeness import thumbnail
from tksdl.datasets.sources import find_entries
from tksdl.faces.framing import Framing
from tksdl.settings.datasets import Dataset


def main(people: str = "2000") -> None:
    images, labels = warped_faces(int(people), 10)
    with TemporaryDirectory() as folder, ExitStack() as stack:
        for index, (image, person) in enumerate(zip(images, labels, strict=True)):
            Path(folder, str(person)).mkdir(exist_ok=True)
            Image.fromarray(image).save(f"{folder}/{person}/{index}.png")
        entries = find_entries(Dataset.parse(folder, "data"), LeftOut(), stack)
        GRCM().describe(images[:1])

        start = process_time()
        (framer := Framer(Framing("whole"))).read(entries)
        for rows in even_slices(len(images), 500):
            GRCM().describe(images[rows])
        described = process_time()
        for image in images:  # Reading made these too, so they are moved to the search's account.
            thumbnail(image)
        thumbnails = process_time() - described
        copies = find_copies(entries, framer)
        search, rest = process_time() - described, described - start - thumbnails
    print(f"{len(images):,} images, {len(copies)} copies, in CPU seconds:")
    print(f"search {search:.2f}, decoding and describing {rest:.1f}, share {search / rest:.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
