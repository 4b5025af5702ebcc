"""What a model's own threshold rejects, what changing it costs, and how it grows.

Usage: python benchmarks/rosters.py FOLDER [strangers|changes|large|limit]   after subsets.py.
`large` runs under an earlier release too. Set OMP_NUM_THREADS=1 for one core.
"""

import resource
import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from time import perf_counter

import numpy as np
from subsets import CMU_FRONTAL

from tksdl import FaceRecognizer, Faces, limits, load_dataset
from tksdl.arrays import Indices

_TEAMS = {2: 100, 3: 80, 5: 60, 10: 30, 30: 20}  # drawn of each size, with one image a person


def part(faces: Faces, rows: Indices) -> Faces:
    return replace(faces, **{k: getattr(faces, k)[rows] for k in ("samples", "labels", "names")})


def rejected(faces: Faces, size: int, shots: int, random: np.random.Generator) -> list[float]:
    """The shares of strangers and of known people, for one team. Four people stay strangers."""
    people, counts = np.unique(faces.labels, return_counts=True)
    team = random.permutation(people[counts > shots])[: min(size, len(people) - 4)]
    own = [random.permutation(np.flatnonzero(faces.labels == person)) for person in team]
    model = FaceRecognizer().fit(part(faces, np.concatenate([rows[:shots] for rows in own])))
    sides = np.flatnonzero(~np.isin(faces.labels, team)), np.concatenate([r[shots:] for r in own])
    scores = (model.match_scores(part(faces, random.permutation(rows)[:80])) for rows in sides)
    return [np.mean(side.max(axis=1) < model.min_score_) for side in scores]


def strangers(data: Path) -> Iterator[str]:
    yield f"| set | images a person | {' | '.join(map(str, _TEAMS))} |\n|---|{'--:|' * 6}"
    sets = {
        "ORL": load_dataset("orl"),
        "Caltech": load_dataset(data / "caltech"),
        "CMU, frontal": load_dataset(data / "cmu", **CMU_FRONTAL),
        "LFW-50": load_dataset(data / "lfw50"),
    }
    for (name, faces), shots in product(sets.items(), (1, 5)):
        random, cells = np.random.default_rng(2027), []
        for size, teams in _TEAMS.items():
            drawn = range(teams if shots == 1 else teams // 5)
            shares = np.mean([rejected(faces, size, shots, random) for _ in drawn], axis=0)
            cells.append("{:.0f} / {:.0f}".format(*100 * shares))
        yield f"| {name} | {shots} | {' | '.join(cells)} |"


def changes(data: Path) -> Iterator[str]:
    """Enroll half the people, add the rest, and remove some. Then ask about all other photos."""
    for faces, shots in ((load_dataset("orl"), 5), (load_dataset(data / "lfw50"), 6)):
        people, rows = np.unique(faces.labels), np.arange(len(faces.labels))
        trains = rows - np.array([np.argmax(faces.labels == name) for name in faces.labels]) < shots
        early = np.isin(faces.labels, people[::2])
        for gone in (people[::5], people[np.arange(len(people)) % 5 > 0]):
            model = FaceRecognizer().fit(part(faces, rows[trains & early]))
            model.add(part(faces, rows[trains & ~early])).remove(gone)
            fresh = FaceRecognizer().fit(part(faces, rows[trains & ~np.isin(faces.labels, gone)]))
            scores = [(m.match_scores(part(faces, rows[~trains])), m) for m in (model, fresh)]
            named = [
                np.where(s.max(axis=1) >= m.min_score_, s.argmax(axis=1), -1) for s, m in scores
            ]
            closed = np.equal(*(s.argmax(axis=1) for s, _ in scores)).mean()
            yield (
                f"{len(people)} people less {len(gone)}: {np.equal(*named).mean():.1%} of answers "
                f"agree, and {closed:.1%} with no threshold."
            )


def fitted(images: np.ndarray, labels: np.ndarray, file: Path) -> tuple[FaceRecognizer, str]:
    start, model = perf_counter(), FaceRecognizer(crop=False, random_state=0)
    model.fit(images, labels)
    seconds = perf_counter() - start
    model.save(file, overwrite=True)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    size = file.stat().st_size / 1e6
    return (
        model,
        f"{len(labels):,} images: {seconds:.0f} s, {peak:.1f} GB, a file of {size:,.0f} MB",
    )


def large(data: Path) -> Iterator[str]:
    """The crops are kept, so that another release gets the same."""
    if not (crops := data / "lfw_crops.npz").exists():
        first, second = (load_dataset(data / f"lfw_{s}", crop=True) for s in ("first", "second"))
        np.savez(crops, first.images, first.labels, second.images, second.labels)
    images, labels, probes, truth = np.load(crops).values()
    model, cost = fitted(images, labels, data.parent / "large.h5")
    asked = len(list((data / "lfw_second").glob("*/*")))
    yield f"{cost}; rank 1 is {np.sum(model.predict(probes) == truth) / asked:.1%}."


def limit(data: Path) -> Iterator[str]:
    """Each of `large`'s crops, moved in many ways, plays many people."""
    crops = np.load(data / "lfw_crops.npz")["arr_0"]
    moves = product(range(-6, 7, 3), repeat=2)
    images = np.concatenate([np.roll(crops, move, (1, 2)) for move in moves])[
        : limits.MAX_ENROLLED_IMAGES
    ]
    model, cost = fitted(images, np.arange(len(images)), data.parent / "limit.h5")
    asked = np.arange(0, len(images), 500)
    yield f"{cost}; it names {model.score(images[asked], asked):.1%} of enrolled images."


def main(folder: str, word: str = "") -> None:
    for section in (large, strangers, changes, limit):
        for line in section(Path(folder, "data")) if word in section.__name__ else []:
            print(line, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
