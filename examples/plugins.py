"""Two metrics and a method of one's own. plugins.yaml adds them to the comparison."""

import numpy as np
from sklearn.neighbors import KNeighborsClassifier


def stein(X, Y):
    """The root of the Stein divergence: matrices (m, d, d) and (n, d, d) → distances (m, n)."""
    mixed = np.array([np.linalg.slogdet((x + Y) / 2)[1] for x in X])
    own = (np.linalg.slogdet(X)[1][:, None] + np.linalg.slogdet(Y)[1]) / 2
    return np.sqrt(np.maximum(mixed - own, 0))


def square_root(matrix):
    """An embedding of one matrix. The distance between two is Euclidean."""
    values, vectors = np.linalg.eigh(matrix)
    return vectors * np.sqrt(values) @ vectors.T


def nearest_neighbour():
    return KNeighborsClassifier(n_neighbors=1, metric="precomputed")
