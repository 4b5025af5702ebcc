"""Check the poster's theorem: KLDA sends each training class to a point of its own."""

from typing import Any, NamedTuple

import numpy as np
import scipy.linalg
from numpy.typing import ArrayLike
from scipy.spatial.distance import pdist
from sklearn.base import clone

from tksdl.arrays import Array, Floats
from tksdl.learning.klda import KLDA
from tksdl.learning.labels import one_hot
from tksdl.learning.spectrum import rounding_noise

_TOLERANCE = 1e-6


class Claim(NamedTuple):
    statement: str
    measure: str
    value: float
    holds: bool


class TheoremCheck(NamedTuple):
    claims: list[Claim]
    kernel_rank: int
    n_samples: int
    premise_holds: bool  # K is positive definite, and so invertible.

    @property
    def holds(self) -> bool:
        return all(claim.holds for claim in self.claims)

    def premise(self) -> str:
        verdict = "holds" if self.premise_holds else "fails, since K is not positive definite"
        return (
            f"K has numerical rank {self.kernel_rank} of {self.n_samples}: the premise {verdict}."
        )

    def __str__(self) -> str:
        lines = (
            f"{'holds' if c.holds else 'FAILS'}: {c.statement} ({c.measure}: {c.value:.2g})"
            for c in self.claims
        )
        return "\n".join([self.premise(), *lines])


def scatter_matrices(labels: Array, epsilon: float = 1e-3) -> tuple[Floats, Floats, Floats]:
    """The poster's B, J and J̃ = J + εI. They depend on the labels alone."""
    _, targets = one_hot(labels)
    class_means, identity = targets / targets.sum(axis=0) @ targets.T, np.eye(len(targets))
    return (
        class_means - 1 / len(targets),
        identity - class_means,
        (1 + epsilon) * identity - class_means,
    )


def check_theorem(X: ArrayLike, y: ArrayLike, estimator: Any = None) -> TheoremCheck:
    """Measure each claim on the estimator's own training projections; by default `KLDA(alpha=0)`.

    The eigenvectors to compare with come from a general solver, which knows nothing of the theorem.
    """
    labels, samples = np.asarray(y), np.asarray(X, dtype=float)
    model = clone(KLDA(alpha=0) if estimator is None else estimator).fit(X, labels)
    found = np.asarray(model.transform(X))
    found = found / np.maximum(np.sqrt(np.mean(found**2, axis=0)), 1e-300)
    classes, targets = one_hot(labels)
    means = targets.T @ found / targets.sum(axis=0)[:, None]

    between, _, regular = scatter_matrices(labels)
    values, vectors = scipy.linalg.eig(scipy.linalg.solve(regular, between))
    solutions = vectors[:, np.abs(values) > _TOLERANCE * np.abs(values).max()]
    rank = int(np.linalg.matrix_rank(found, rtol=_TOLERANCE))
    counted = rank == found.shape[1] == solutions.shape[1] == len(classes) - 1
    spread = float(np.abs(found - targets @ means).max())
    gap, mean = float(pdist(means, "chebyshev").min()), float(np.abs(found.mean(axis=0)).max())
    angle = float(scipy.linalg.subspace_angles(found, solutions).max()) if counted else np.pi / 2
    claims = [
        Claim(f"there are exactly c - 1 = {len(classes) - 1} vectors", "rank", rank, counted),
        Claim(
            "each is constant within each class", "largest deviation", spread, spread < _TOLERANCE
        ),
        Claim(
            "every two classes are told apart", "smallest gap", gap, gap > 2 * spread + _TOLERANCE
        ),
        Claim("each one's elements sum to zero", "largest mean", mean, mean < _TOLERANCE),
        Claim("they span the eigenvectors of J̃⁻¹B", "largest angle", angle, angle < _TOLERANCE),
    ]
    spectrum = np.linalg.eigvalsh(model.kernel_matrix(samples))
    noise = rounding_noise(spectrum)
    return TheoremCheck(
        claims, int(np.sum(np.abs(spectrum) > noise)), len(labels), bool(spectrum[0] > noise)
    )
