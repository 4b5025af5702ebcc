"""Kernel supervised dictionary learning (Eq. 17-25)."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from tksdl.arrays import Floats
from tksdl.errors import InputError, check_count, check_positive
from tksdl.hardware.threads import serial_if_small
from tksdl.learning.labels import one_hot, validated
from tksdl.learning.spectrum import PositivePart, check_square, positive_part, rounding_noise

_ATOMS_PER_CLASS = 3  # as in the paper's Table 1


def learn_atoms(part: PositivePart, targets: Floats, n_atoms: int) -> Floats:
    """Q that maximises tr(Qᵀ KHLHK Q) with QᵀKQ = I (Eq. 17-18), where L = YᵀY + I.

    With R = H √L, Q is R V / √μ for the leading eigenpairs (μ, V) of RᵀKR. So K is never inverted.
    """
    sizes, members = targets.sum(axis=0), csr_array(targets)
    shares = ((np.sqrt(sizes + 1) - 1) / sizes)[:, None]

    def root_l(matrix: Floats) -> Floats:
        return matrix + members @ (shares * (members.T @ matrix))

    def centred(matrix: Floats) -> Floats:
        return matrix - matrix.mean(axis=0)

    values, vectors = np.linalg.eigh(root_l(centred(root_l(centred(part.kernel)).T)))
    best = np.flatnonzero(values > max(rounding_noise(values), part.noise))[::-1][:n_atoms]
    atoms = part.project(centred(root_l(vectors[:, best] / np.sqrt(values[best]))))
    # An eigenvector's sign is arbitrary. Unlike its largest entry, a random projection has no ties.
    probe = centred(np.random.default_rng(0).standard_normal(len(atoms)))
    return atoms * np.copysign(1, probe @ part.kernel @ atoms)


def soft_threshold(codes: Floats, threshold: float) -> Floats:
    """Shrink each code toward zero by half the threshold (Eq. 22)."""
    return codes - np.clip(codes, -threshold / 2, threshold / 2)


class KernelSDL(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Learn a dictionary whose codes depend most on the labels, and code samples with it.

    `fit` takes a precomputed kernel (n, n). `transform` takes the kernel between other samples and
    the training ones (m, n), and gives sparse codes (m, atoms).

    Parameters
    ----------
    n_atoms : the paper's b. None is three a class. The kernel's rank caps it.
    sparsity : the paper's λ; Eq. 22 shrinks codes by λ/2. None learns it from the training codes.
    sparsity_scale : the learned λ is this x the root mean square of the centred training codes.

    Attributes
    ----------
    atoms_ : Q, (n, atoms).
    sparsity_ : the λ in use.
    smallest_eigenvalue_ : of the training kernel; negative where that is indefinite.
    """

    def __init__(
        self,
        n_atoms: int | None = None,
        *,
        sparsity: float | None = None,
        sparsity_scale: float = 0.1,
    ) -> None:
        self.n_atoms = n_atoms
        self.sparsity = sparsity
        self.sparsity_scale = sparsity_scale

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: ArrayLike, y: ArrayLike | None = None) -> Floats:
        kernel, labels = validated(self, X, y)
        classes, targets = one_hot(labels)
        n_atoms = _ATOMS_PER_CLASS * len(classes) if self.n_atoms is None else self.n_atoms
        check_count("n_atoms", n_atoms)
        check_positive("sparsity_scale", self.sparsity_scale, or_zero=True)
        if self.sparsity is not None:
            check_positive("sparsity", self.sparsity, or_zero=True)
        check_square(kernel, "KernelSDL")

        with serial_if_small(len(kernel)):
            part = positive_part(kernel)
            atoms = learn_atoms(part, targets, n_atoms)
        if atoms.size == 0:
            raise InputError(
                "The kernel cannot tell the training samples apart. "
                "Check that they differ, and that the bandwidth suits their distances."
            )
        codes = kernel @ atoms
        learned = self.sparsity_scale * float(np.sqrt(codes.var(axis=0).mean()))
        self.atoms_, self.smallest_eigenvalue_ = atoms, part.smallest
        self.sparsity_ = learned if self.sparsity is None else self.sparsity
        return soft_threshold(codes, self.sparsity_)

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "atoms_")
        return self.code(validated(self, X))

    def code(self, kernel: Floats) -> Floats:
        """a = S_λ(Qᵀk) (Eq. 25)."""
        return soft_threshold(kernel @ self.atoms_, self.sparsity_)

    @property
    def _n_features_out(self) -> int:
        return self.atoms_.shape[1]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.target_tags.required = True
        return tags
