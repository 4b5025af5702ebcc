"""The KLDA poster's experiments, with the held-out accuracy that the poster lacks."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.covariance import OAS
from sklearn.datasets import make_circles
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.dummy import DummyClassifier
from sklearn.metrics import balanced_accuracy_score, confusion_matrix
from sklearn.model_selection import StratifiedGroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tksdl.arrays import Array, Floats, Indices
from tksdl.errors import InputError
from tksdl.learning.klda import KLDA

FOLDS = 5
ALPHAS = (0, 1e-4, 1e-3, 1e-2, 0.1, 1, 10)


def age_groups(ages: Floats, limits: list[int]) -> tuple[Indices, list[str]]:
    """Each age's group, and their names. [25, 50] gives 0-25, 26-50 and 51+, in whole years."""
    starts = [0, *(limit + 1 for limit in limits)]
    names = [f"{start}-{limit}" for start, limit in zip(starts, limits, strict=False)]
    return np.searchsorted(limits, np.floor(ages)), [*names, f"{starts[-1]}+"]


def on_features(alpha: float) -> Any:
    return make_pipeline(StandardScaler(), KLDA(alpha=alpha))


@dataclass(frozen=True)
class Problem:
    """Samples in numbered classes. No group lies on both sides of a fold."""

    title: str
    X: Floats
    y: Indices
    names: list[str]
    groups: Array
    seed: int

    @cached_property
    def folds(self) -> list[tuple[Indices, Indices]]:
        for index, name in enumerate(self.names):
            if (count := len(set(self.groups[self.y == index]))) < FOLDS:
                raise InputError(
                    f"The class {name} has {count} people, and {FOLDS} folds need {FOLDS}. "
                    "Add faces, or change `age_groups`."
                )
        splitter = StratifiedGroupKFold(FOLDS, shuffle=True, random_state=self.seed % 2**32)
        return list(splitter.split(self.X, self.y, self.groups))

    def trial(self, model: Any) -> tuple[float, Indices]:
        """The mean training accuracy, and each sample's prediction when it was held out."""
        training, predicted = [], np.empty_like(self.y)
        for train, test in self.folds:
            answers = model.fit(self.X[train], self.y[train]).predict(self.X)
            training.append(np.mean(answers[train] == self.y[train]))
            predicted[test] = answers[test]
        return float(np.mean(training)), predicted

    def accuracies(
        self, trials: Iterable[tuple[float, Indices]], index: Iterable[Any]
    ) -> pd.DataFrame:
        rows = [
            (training, np.mean(held_out == self.y), balanced_accuracy_score(self.y, held_out))
            for training, held_out in trials
        ]
        return 100 * pd.DataFrame(rows, list(index), ["training", "held_out", "balanced"])

    def comparison(self) -> tuple[pd.DataFrame, dict[str, Array]]:
        """KLDA beside linear LDA and the majority class: accuracies, and held-out confusions."""
        # With more features than samples LDA needs shrinkage. The PCA only makes that quick.
        lda = LinearDiscriminantAnalysis("lsqr", covariance_estimator=OAS())
        models = {
            "KLDA, alpha = 0": on_features(0),
            f"KLDA, alpha = {KLDA().alpha}": on_features(KLDA().alpha),
            "linear LDA": make_pipeline(StandardScaler(), PCA(), lda),
            "majority class": DummyClassifier(),
        }
        trials = {name: self.trial(model) for name, model in models.items()}
        confusions = {
            name: confusion_matrix(self.y, held_out) for name, (_, held_out) in trials.items()
        }
        return self.accuracies(trials.values(), trials), confusions

    def ridge_curve(self) -> pd.DataFrame:
        return self.accuracies((self.trial(on_features(alpha)) for alpha in ALPHAS), ALPHAS)


def rings(noise: float, seed: int) -> Problem:
    """Two classes that no line separates."""
    X, y = make_circles(200, noise=noise, factor=0.45, random_state=seed % 2**32)
    return Problem(f"Two rings, noise {noise}", X, y, ["outer", "inner"], np.arange(len(y)), seed)
