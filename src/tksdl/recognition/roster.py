"""All that a model keeps of its photos. Everything that it learns follows from this alone."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from tksdl.arrays import Array, Indices
from tksdl.datasets.background import variation
from tksdl.datasets.faces import Faces
from tksdl.errors import InputError
from tksdl.evaluation.variants import MOST_VARIED, fingerprint, first_by_chance
from tksdl.learning.labels import as_labels
from tksdl.recognition.descriptors import Embeddings
from tksdl.text import natural_list

_RESERVE = 4 * MOST_VARIED  # Others take the place of photos that are removed.
UNRECORDED = -1  # a photo's person, in a model from before format 3


@dataclass(frozen=True, eq=False)
class Roster:
    kind: Embeddings
    labels: Array  # (people), sorted
    people: Indices  # (photos), places in `labels`
    names: Array  # (photos)
    fingerprints: Array  # (photos)
    descriptors: Array  # (photos, variants, parts, ...)
    varied: Indices  # the photos that have `changes`
    changes: Array  # (varied, the recipe's variants, parts, ...)
    background: Array  # (directions, parts, ...)

    @classmethod
    def of(cls, gallery: Faces, kind: Embeddings, background: Faces | None = None) -> Self:
        def rows(images: Array) -> Array:
            return kind.rows(kind.describe(images, training=True))

        shared = variation(background, gallery, rows) if background else None
        images, (labels, people) = gallery.images, np.unique(gallery.labels, return_inverse=True)
        fingerprints = np.array([fingerprint(image) for image in images], np.uint32)
        descriptors = kind.describe(images, training=True)
        varied = first_by_chance(fingerprints, _RESERVE)
        changes = kind.changes(images[varied], descriptors[varied])
        shared = descriptors[:0, 0] if shared is None else shared
        names = _distinct(gallery.names.astype(str).tolist())
        return cls(kind, labels, people, names, fingerprints, descriptors, varied, changes, shared)

    def __len__(self) -> int:
        return len(self.people)

    @cached_property
    def photos_of(self) -> list[Indices]:
        """For each person."""
        ends = np.bincount(self.people, minlength=len(self.labels)).cumsum()
        return np.split(self.people.argsort(kind="stable"), ends[:-1])

    def nuisance(self) -> Array:
        """What an adaptation is to ignore, beside how the people themselves vary."""
        first = first_by_chance(self.fingerprints[self.varied], MOST_VARIED)
        return np.concatenate([*self.changes[first], self.background])

    def joined(self, more: Self) -> Self:
        """With those of the other's photos that it does not have yet."""
        if not len(more := more.only(self._is_new(more))):
            return self
        own = [*self.labels[self.people].tolist(), *more.labels[more.people].tolist()]
        labels, people = np.unique(as_labels(own), return_inverse=True)
        fingerprints = np.concatenate([self.fingerprints, more.fingerprints])
        varied = np.concatenate([self.varied, len(self) + more.varied])
        first = first_by_chance(fingerprints[varied], _RESERVE)
        return replace(
            self,
            labels=labels,
            people=people,
            names=_distinct([*self.names.tolist(), *more.names.tolist()]),
            fingerprints=fingerprints,
            descriptors=np.concatenate([self.descriptors, more.descriptors]),
            varied=varied[first],
            changes=np.concatenate([self.changes, more.changes])[first],
        )

    def _is_new(self, more: Self) -> Array:
        is_new = np.ones(len(more), bool)
        for photo in np.flatnonzero(np.isin(more.fingerprints, self.fingerprints)):
            for twin in np.flatnonzero(self.fingerprints == more.fingerprints[photo]):
                if np.allclose(self.descriptors[twin], more.descriptors[photo], 1e-4, 2):
                    is_new[photo], person = False, self.labels[self.people[twin]]
                    if person != more.labels[more.people[photo]]:
                        raise InputError(
                            f"{more.names[photo]} is enrolled already, as {self.names[twin]} of "
                            f"`{person}`. If that was a mistake, forget that photo first."
                        )
        return is_new

    def only(self, kept: Array) -> Self:
        """The photos of a mask, and the people who have any of those."""
        staying, people = np.unique(self.people[kept], return_inverse=True)
        return replace(
            self,
            # Made anew, since even an array's width tells of its longest name.
            labels=as_labels(self.labels[staying].tolist()) if len(staying) else self.labels[:0],
            people=people,
            names=np.array(self.names[kept].tolist(), str),
            fingerprints=self.fingerprints[kept],
            descriptors=self.descriptors[kept],
            varied=(kept.cumsum() - 1)[self.varied[kept[self.varied]]],
            changes=self.changes[kept[self.varied]],
        )

    def named(self, wanted: Iterable[Any]) -> Array:
        """A mask of these people's photos, and of the photos with these names."""
        places = {label: place for place, label in enumerate(self.labels.tolist())}
        found = np.zeros(len(self), bool)
        for name in wanted:
            photos = self._photos_called(name if isinstance(name, str) else "")
            if name in places and (self.people[photos] != places[name]).any():
                raise InputError(f"`{name}` is a person, and another's photo. Name the photos.")
            if name not in places and not len(photos):
                raise InputError(
                    f"`{name}` is no person and no photo of this model. It has "
                    f"{natural_list(map(str, places))}; `tksdl inspect` lists them all."
                )
            found[self.photos_of[places[name]] if name in places else photos] = True
        return found

    def _photos_called(self, name: str) -> Indices:
        """A photo's name is its path below the data, so the whole path will do too."""
        parts = name.split("/")
        tails = (np.flatnonzero(self.names == "/".join(parts[i:])) for i in range(len(parts)))
        return next((photos for photos in tails if len(photos) and parts[-1]), np.zeros(0, int))


def _distinct(names: list[str]) -> Array:
    """A name that recurs gets a number, as in `ana/1.jpg (2)`."""
    taken: set[str] = set()
    copies = Counter[str]()
    for place, name in enumerate(names):
        while name and names[place] in taken:
            copies[name] += 1
            names[place] = f"{name} ({copies[name] + 1})"
        taken.add(names[place])
    return np.array(names, str)
