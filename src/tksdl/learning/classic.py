"""The baselines that every reviewer asks for. Each names the person of the nearest training face.

Eigenfaces and Fisherfaces get their PCA from the distances between faces, which gives the same
components as the pixels do.
"""

from typing import Any

import numpy as np
from sklearn.decomposition import KernelPCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics.pairwise import additive_chi2_kernel

from tksdl.arrays import Array, Floats
from tksdl.errors import InputError, check_count
from tksdl.hardware.threads import serial_if_small
from tksdl.learning.comparing import ComparingClassifier, cosines, pixel_distances

_NEIGHBOURS = 8


class Nearest(ComparingClassifier):
    """The nearest neighbour by Euclidean distance."""

    judges_pairs = True  # by `compare` alone

    def learn(self, compared: Floats, targets: Floats) -> None:
        self.members_ = targets.argmax(axis=1)

    def score_compared(self, compared: Floats) -> Floats:
        order = np.argsort(self.members_, kind="stable")
        starts = self.members_[order].searchsorted(np.arange(len(self.classes_)))
        return -np.minimum.reduceat(compared[:, order], starts, axis=1)


class Eigenfaces(Nearest):
    """The nearest neighbour in the leading `n_components` principal components. None keeps all."""

    judges_pairs = False

    def __init__(self, n_components: int | None = None) -> None:
        self.n_components = n_components

    def check_params(self) -> None:
        if self.n_components is not None:
            check_count("n_components", self.n_components)

    def learn(self, compared: Floats, targets: Floats) -> None:
        super().learn(compared, targets)
        self.pca_ = KernelPCA(self.n_components, kernel="precomputed", eigen_solver="dense")
        with serial_if_small(len(compared)):
            self.projected_ = self.pca_.fit_transform(-0.5 * compared**2)

    def project(self, compared: Floats) -> Floats:
        """Comparisons with the training samples → where the samples lie."""
        return self.pca_.transform(-0.5 * compared**2)

    def score_compared(self, compared: Floats) -> Floats:
        return super().score_compared(pixel_distances(self.project(compared), self.projected_))


class Fisherfaces(Eigenfaces):
    """The nearest neighbour, by angle, after PCA and linear discriminant analysis.

    The scatter within people is shrunk toward a sphere, so that one image a person is enough.
    """

    def learn(self, compared: Floats, targets: Floats) -> None:
        super().learn(compared, targets)
        self.scalings_ = np.eye(self.projected_.shape[1])
        means = (targets.T @ self.projected_) / targets.sum(axis=0)[:, None]
        if not np.allclose(self.projected_, means[self.members_]):
            lda = LinearDiscriminantAnalysis("eigen", covariance_estimator=_Shrunk())
            with serial_if_small(len(compared)):
                lda.fit(self.projected_, self.members_)
            self.scalings_ = lda.scalings_[:, : targets.shape[1] - 1]
        self.projected_ = self.projected_ @ self.scalings_

    def project(self, compared: Floats) -> Floats:
        return super().project(compared) @ self.scalings_

    def score_compared(self, compared: Floats) -> Floats:
        sides = self.project(compared), self.projected_
        on_a_line = self.projected_.shape[1] == 1  # as with two people, where there are no angles
        return Nearest.score_compared(
            self, pixel_distances(*sides) if on_a_line else 1 - cosines(*sides)
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # Angles say little in the checks' two dimensions.
        return tags


class _Shrunk:
    """A covariance that is a tenth sphere. Unlike scikit-learn's, it takes a class of one."""

    def fit(self, X: Floats) -> None:
        centred = X - X.mean(axis=0)
        self.covariance_ = 0.9 * centred.T @ centred / len(X)
        self.covariance_ += np.eye(X.shape[1]) * np.trace(self.covariance_) / 9 / X.shape[1]


class LBP(Nearest):
    """The nearest neighbour by χ² between histograms of local binary patterns (Ahonen et al.).

    Takes images (n, h, w). Each cell of a `grid` x `grid` has a histogram of the uniform patterns
    of eight neighbours at `radius` pixels.
    """

    def __init__(self, radius: int = 2, grid: int = 8) -> None:
        self.radius = radius
        self.grid = grid

    def check_params(self) -> None:
        check_count("radius", self.radius)
        check_count("grid", self.grid)

    def embed(self, samples: Array) -> Floats:
        from skimage.feature import local_binary_pattern

        if samples.ndim != 3:
            raise InputError(f"X has shape {samples.shape}. Pass images (n, height, width).")
        down, across = (np.arange(side) * self.grid // side for side in samples.shape[1:])
        bins = _NEIGHBOURS * (_NEIGHBOURS - 1) + 3
        cells = bins * (down[:, None] * self.grid + across)
        # Whole numbers, as scikit-image wants, but fine enough for images in 0-1.
        levels = samples if samples.dtype.kind in "iu" else (samples * 2.0**24).astype(int)
        patterns = (
            local_binary_pattern(image, _NEIGHBOURS, self.radius, "nri_uniform").astype(int)
            for image in levels
        )
        counts = [np.bincount((cells + p).ravel(), minlength=bins * self.grid**2) for p in patterns]
        return np.array(counts) / cells.size

    def compare(self, x: Floats, y: Floats) -> Floats:
        return -additive_chi2_kernel(x, y)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        return tags
