"""Time each stage beside its peer, on one input and one thread, once their results agree.

Usage: python benchmarks/speed.py [WORD]   runs the rows whose name holds the word.
"""

import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from time import perf_counter
from typing import Any, NamedTuple

import cv2
import numpy as np
import peers
from pyriemann.geometry.distance import pairwise_distance
from scipy.linalg import subspace_angles
from sklearn.datasets import make_blobs
from sklearn.preprocessing import normalize
from standins import covariances, warped_faces
from threadpoolctl import threadpool_info, threadpool_limits

from tksdl import (
    BIF,
    GRCM,
    KLDA,
    SRC,
    ELMClassifier,
    FaceRecognizer,
    KernelSDL,
    TensorKernel,
    load_dataset,
    pairwise_distances,
)
from tksdl.arrays import Array, Floats
from tksdl.hardware.lanes import LANES

_PYRIEMANN = {"airm": "riemann", "lerm": "logeuclid", "chol": "chol", "frob": "euclid"}


class Race(NamedTuple):
    ours: Callable[[], Any]
    peer: Callable[[], Any]
    agree: Callable[[Any, Any], bool]
    multiply_adds: float = 0  # that our method needs


def timed(work: Callable[[], Any], budget: float = 2.0) -> tuple[Any, float]:
    """The result, and the best of as many runs as fit in the budget: two at least, unless slow."""
    times: list[float] = []
    while sum(times) < budget or (len(times) < 2 and sum(times) < 5 * budget):
        start = perf_counter()
        result = work()
        times.append(perf_counter() - start)
    return result, min(times)


def close(ours: Floats, theirs: Floats) -> bool:
    """To 1e-7. A Gram product leaves pyRiemann's diagonal a little above zero."""
    return np.allclose(ours, np.where(ours == 0, 0, theirs), rtol=1e-7, atol=0)


@cache
def face_matrices(count: int) -> Floats:
    sets = GRCM().transform(warped_faces(count // 10, 10, (56, 46))[0])
    return np.ascontiguousarray(sets[:, 0])


def distances(metric: str, count: int, size: int = 42, queries: int | None = None) -> Race:
    matrices = face_matrices(count) if size == 42 else covariances(count, size)
    inputs = (matrices[:queries].copy(), matrices) if queries else (matrices,)
    ours = partial(pairwise_distances, *inputs, metric=metric)
    pairs = queries * count if queries else count * (count - 1) / 2
    work = pairs * (size**3 if metric == "airm" else size * (size + 1) / 2)
    if metric == "prmhd":
        return Race(ours, partial(peers.prmhd, matrices), close, work)
    return Race(ours, partial(pairwise_distance, *inputs, metric=_PYRIEMANN[metric]), close, work)


def descriptors(shape: tuple[int, int]) -> Race:
    images = warped_faces(max(400_000 // (shape[0] * shape[1]), 8), 1, shape)[0]
    agree = partial(np.allclose, rtol=1e-4, atol=1e-2)
    work = images.size * (26 * 5 * 21 / 2 + 43 * 44 / 2)  # A float32 product counts as half.
    return Race(partial(GRCM().transform, images), partial(peers.grcm, images), agree, work)


def learning() -> Race:
    images, labels = warped_faces(292, 11, (56, 46))
    sets, trains = GRCM().transform(images), np.arange(len(labels)) % 11 < 5
    kernel = TensorKernel("lerm", fusion="root_sum_square")  # The peer needs a definite one.
    train, test = kernel.fit_transform(sets[trains]), kernel.transform(sets[~trains])

    def ours() -> Array:
        dictionary = KernelSDL(846)
        codes, probes = dictionary.fit_transform(train, labels[trains]), dictionary.transform(test)
        draws = (ELMClassifier(2000, random_state=seed) for seed in range(5))
        return np.array([elm.fit(codes, labels[trains]).predict(probes) for elm in draws])

    def no_lower(ours: Array, theirs: Array) -> bool:
        return np.mean(ours == labels[~trains]) >= np.mean(theirs == labels[~trains])

    return Race(ours, partial(peers.tksdl, train, labels[trains], test, 846, 2000), no_lower)


def sparse_coding() -> Race:
    """Ours goes from pixels to labels. The peer only codes, as loosely as still agrees."""
    orl = load_dataset("orl")
    pixels = normalize(orl.images.reshape(400, -1).astype(float))
    atoms, targets = pixels[::2], pixels[1::2]

    def objective(codes: Floats) -> Floats:
        return np.sum((targets - codes @ atoms) ** 2, axis=1) / 2 + 0.01 * np.abs(codes).sum(axis=1)

    def ours() -> SRC:
        model = SRC().fit(orl.images[::2], orl.labels[::2])
        model.predict(orl.images[1::2])
        return model

    def agree(model: SRC, theirs: Floats) -> bool:
        return (
            np.abs(objective(model.model_.code(targets @ atoms.T)) - objective(theirs)).max() < 1e-6
        )

    solvers = (partial(peers.lasso, atoms, targets, 0.01, 10.0**-digits) for digits in range(3, 9))
    return Race(ours, next(solver for solver in solvers if agree(ours(), solver())), agree)


def discriminants() -> Race:
    points, labels = make_blobs(2000, n_features=20, centers=5, cluster_std=6, random_state=0)

    def same_span(model: KLDA, theirs: Floats) -> bool:
        return subspace_angles(model.beta_, theirs).max() < 1e-6

    return Race(partial(KLDA().fit, points, labels), partial(peers.klda, points, labels), same_span)


def bio_inspired() -> Race:
    """OpenCV's features differ from the poster's, so only their number of images can agree."""
    images = warped_faces(100, 1, (70, 60))[0]
    return Race(
        partial(BIF().transform, images), partial(peers.bif, images), lambda a, b: len(a) == len(b)
    )


RACES: dict[str, tuple[str, Callable[[], Race]]] = {
    "AIRM, 400 matrices of 42 x 42": ("pyRiemann", partial(distances, "airm", 400)),
    **{
        f"AIRM, {count} at d = {size}": ("pyRiemann", partial(distances, "airm", count, size))
        for count, size in [(400, 8), (400, 22), (200, 64), (96, 128)]
    },
    "AIRM, 1 against 2,000": ("pyRiemann", partial(distances, "airm", 2000, queries=1)),
    "CHOL, 400": ("pyRiemann", partial(distances, "chol", 400)),
    "FROB, 4,000": ("pyRiemann", partial(distances, "frob", 4000)),
    "LERM, 4,000": ("pyRiemann", partial(distances, "lerm", 4000)),
    "PRMHD, 2,000": ("SciPy `pdist`", partial(distances, "prmhd", 2000)),
    **{
        f"GRCM sets, {height} x {width}": ("OpenCV, NumPy", partial(descriptors, (height, width)))
        for height, width in [(64, 64), (112, 92), (384, 256)]
    },
    "Dictionary, codes and 5 ELMs, 292 x 5": ("SciPy `eigh`, `pinv`", learning),
    "SRC, 200 against 200": ("scikit-learn `Lasso`", sparse_coding),
    "KLDA, fitting 2,000 points": ("SciPy `eigh`", discriminants),
    "BIF, 100 faces": ("OpenCV `BIF(8, 4)`", bio_inspired),
}


def races(word: str) -> Iterator[str]:
    square = np.ones((1500, 1500))
    peak = 1500**3 / timed(partial(np.matmul, square, square.copy()), 0.5)[1]
    yield f"BLAS multiplies matrices at {peak / 1e9:.0f} billion multiply-adds a second.\n"
    yield "| work, on one thread | peer | peer, ms | tksdl, ms | ratio | share of BLAS's rate |"
    yield "|---|---|--:|--:|--:|--:|"
    for name, (peer_name, prepare) in RACES.items():
        if word in name:
            race = prepare()
            (ours, our_time), (theirs, their_time) = timed(race.ours), timed(race.peer)
            if not race.agree(ours, theirs):
                sys.exit(f"{name}: the results differ.")
            share = f"{race.multiply_adds / our_time / peak:.0%}" if race.multiply_adds else ""
            times = f"{1000 * their_time:,.0f} | {1000 * our_time:,.1f}"
            yield f"| {name} | {peer_name} | {times} | {their_time / our_time:.1f} x | {share} |"


def threads() -> Iterator[str]:
    yield "\n| work | two threads against one |\n|---|--:|"
    for name, work in {
        "AIRM, 400 matrices": distances("airm", 400).ours,
        "GRCM sets, 400 faces": partial(GRCM().transform, warped_faces(40, 10)[0]),
    }.items():
        with threadpool_limits(2):
            both = timed(work)[1]
        yield f"| {name} | {timed(work)[1] / both:.2f} x |"


def recipes() -> Iterator[str]:
    yield "\n| one face among 40 x 5 | `paper`, ms | `robust`, ms | ratio |\n|---|--:|--:|--:|"
    for shape, batch in [
        ((32, 32), 200),
        ((64, 64), 200),
        ((112, 92), 200),
        ((112, 92), 1),
        ((384, 256), 40),
    ]:
        images, labels = warped_faces(40, 10, shape)
        models = [
            FaceRecognizer(recipe).fit(images[::2], labels[::2]) for recipe in ("paper", "robust")
        ]
        paper, robust = (
            1000 * timed(partial(m.predict, images[1::2][:batch]), 1)[1] / batch for m in models
        )
        name = f"{shape[0]} x {shape[1]}, {batch} at a time"
        yield f"| {name} | {paper:.2f} | {robust:.2f} | {robust / paper:.1f} x |"


def main(word: str = "") -> None:
    cv2.setNumThreads(1)
    kernels = {
        pool.get("architecture", "?") for pool in threadpool_info() if "numpy" in pool["filepath"]
    }
    print(f"Vector lanes: {LANES} x float64. BLAS kernels: {', '.join(sorted(kernels))}.")
    with threadpool_limits(1):
        sections = {"threads": threads(), "recipes": recipes()}
        for section in (
            [sections[word]]
            if word in sections
            else [races(word), *([] if word else sections.values())]
        ):
            for line in section:
                print(line, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
