"""Each stage as a practised user of other libraries would write it."""

import cv2
import numpy as np
import scipy.linalg
from scipy.spatial.distance import pdist, squareform
from sklearn.linear_model import Lasso

from tksdl.arrays import Array, Floats, Indices
from tksdl.features.filters import GaborBank
from tksdl.learning.theorem import scatter_matrices

_FILTERS = GaborBank(5, 8, np.pi / 2, np.sqrt(2), 2 * np.pi, 21, zero_mean=False).kernels()
_PAIRS = [(f.real.astype("f"), f.imag.astype("f")) for f in _FILTERS.reshape(40, 21, 21)]


def prmhd(matrices: Floats) -> Floats:
    factors, size = np.linalg.cholesky(matrices), matrices.shape[-1]
    return squareform(
        sum(pdist(np.ascontiguousarray(factors[:, k:, k])) for k in range(size)) / size
    )


def grcm(images: Array) -> Floats:
    """OpenCV's `filter2D` in float32, and then NumPy's covariances."""
    height, width = images.shape[1:]
    z, sets = np.empty((42, height, width), np.float32), []
    z[1], z[0] = np.indices((height, width))
    for image in images.astype(np.float32):
        for index, pair in enumerate(_PAIRS, start=2):
            z[index] = cv2.magnitude(
                *(cv2.filter2D(image, -1, k, borderType=cv2.BORDER_CONSTANT) for k in pair)
            )
        regions = [z, *np.split(z, [width // 2], axis=2), *np.split(z, [height // 2], axis=1)]
        sets.append([np.cov(region.reshape(42, -1), bias=True) for region in regions])
    return np.array(sets)


def tksdl(train: Floats, labels: Indices, test: Floats, n_atoms: int, n_hidden: int) -> Array:
    """Five draws' predictions, by SciPy's generalised `eigh` and `pinv`."""
    count, targets = len(train), np.eye(labels.max() + 1)[labels]
    centred = train - train.mean(axis=0)
    sums = targets.T @ centred
    atoms = scipy.linalg.eigh(sums.T @ sums + centred.T @ centred, train)[1][:, -n_atoms:]
    codes = np.concatenate([train, test]) @ atoms
    codes = np.sign(codes) * np.maximum(
        np.abs(codes) - 0.05 * np.sqrt(codes[:count].var(axis=0).mean()), 0
    )
    codes -= codes[:count].mean(axis=0)
    codes /= np.linalg.norm(codes, axis=1, keepdims=True)
    predictions = []
    for random in map(np.random.default_rng, range(5)):
        centres = random.normal(size=(n_atoms, n_hidden))
        hidden = np.exp(
            random.random(n_hidden) * (2 * codes @ (centres / np.linalg.norm(centres, axis=0)) - 2)
        )
        predictions.append(
            (hidden[count:] @ (scipy.linalg.pinv(hidden[:count]) @ targets)).argmax(axis=1)
        )
    return np.array(predictions)


def klda(points: Floats, labels: Indices) -> Floats:
    """The poster's eigenproblem alone, by SciPy's generalised `eigh`: no kernel, and no K⁻¹."""
    between, _, regular = scatter_matrices(labels)
    return scipy.linalg.eigh(between, regular)[1][:, -labels.max() :]


def bif(images: Array) -> Floats:
    extractor = cv2.face.BIF.create(8, 4)
    return np.array([extractor.compute(image).ravel() for image in images.astype(np.float32)])


def lasso(atoms: Floats, targets: Floats, alpha: float, tolerance: float) -> Floats:
    """scikit-learn's, for all targets at once, with a precomputed Gram matrix."""
    columns = np.asfortranarray(atoms.T)
    gram = atoms @ atoms.T
    solver = Lasso(
        alpha / len(columns),
        fit_intercept=False,
        precompute=gram,
        tol=tolerance,
        max_iter=10**6,
        copy_X=False,
    )
    return solver.fit(columns, targets.T).coef_
