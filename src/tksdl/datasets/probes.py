"""Entries → the faces to be named, each framed as a gallery's are."""

from collections.abc import Sequence
from typing import NamedTuple

from tksdl.arrays import Array
from tksdl.datasets.entries import Entry
from tksdl.datasets.framer import face_of
from tksdl.datasets.pictures import Reader
from tksdl.faces.framing import Framed, Framing, NoFaceError
from tksdl.features.images import Whites


class Probes(NamedTuple):
    """Each entry is in one of these: with its faces, or with why it has none."""

    faces: dict[Entry, list[Framed]]
    damaged: dict[Entry, str]
    faceless: dict[Entry, str]


def read_probes(
    entries: Sequence[Entry], framing: Framing, whites: Whites, *, all_faces: bool = False
) -> Probes:
    """Each picture's subject; or `all_faces`, from left to right."""
    reader = Reader(whites)
    probes = Probes({}, reader.damaged, {})

    def frame(entry: Entry, picture: Array) -> None:
        crowd = _crowd(picture, framing) if all_faces else []
        try:
            probes.faces[entry] = crowd or [face_of(entry, picture, framing)]
        except NoFaceError as fault:
            probes.faceless[entry] = str(fault)

    reader.each(entries, frame, "Reading")
    return probes


def _crowd(picture: Array, framing: Framing) -> list[Framed]:
    """A lone face is the subject, and is framed as that."""
    from tksdl.faces.detection import faces_in

    faces = sorted(faces_in(picture))
    is_alone = len(faces) == 1 and faces[0].share > framing.target.share / 2
    return [] if is_alone else [Framed.around(face, picture, framing) for face in faces]
