"""What every classifier here does with labels."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import type_of_target

from tksdl.arrays import Array, Floats
from tksdl.errors import InputError


def one_hot(labels: Array) -> tuple[Array, Floats]:
    """The sorted classes, and Yᵀ (samples, classes)."""
    classes, indices = np.unique(labels, return_inverse=True)
    # Asked of two samples a class, since scikit-learn takes one a class for a regression problem.
    if (kind := type_of_target(np.repeat(classes, 2))) not in ("binary", "multiclass"):
        raise InputError(f"Unknown label type: {kind}. Use text or whole numbers as labels.")
    if len(classes) < 2:
        raise InputError("The labels name only one class. Train on two or more.")
    return classes, (indices[:, None] == np.arange(len(classes))).astype(float)


def all_class_scores(decision: Floats) -> Floats:
    """A `decision_function` as (samples, classes), also for two classes, where it is one column."""
    return decision if decision.ndim == 2 else np.column_stack([-decision, decision]) / 2


class ScoringClassifier(ClassifierMixin, BaseEstimator):
    """A classifier that scores each class and picks the highest."""

    classes_: Array

    def class_scores(self, X: ArrayLike) -> Floats:
        """Scores (samples, classes), in the order of `classes_`. Higher is likelier."""
        raise NotImplementedError

    def decision_function(self, X: ArrayLike) -> Floats:
        """`class_scores`, or with two classes the second's lead, as scikit-learn expects."""
        scores = self.class_scores(X)
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    def predict(self, X: ArrayLike) -> Array:
        best = self.class_scores(X).argmax(axis=1)
        return self.classes_[best]
