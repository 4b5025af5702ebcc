"""What every estimator here does with its labels and samples."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_consistent_length, column_or_1d
from sklearn.utils.validation import validate_data

from tksdl.arrays import Array, Floats
from tksdl.errors import InputError


def as_labels(y: Any) -> Any:
    """A vector of the same values. scikit-learn would make floats of pandas's whole numbers."""
    kind = y.dtype.kind if isinstance(y, np.ndarray) else "O"
    if y is None or (kind in "biuUS" and y.ndim == 1):
        return y
    if kind in "biuUSc":
        return column_or_1d(y, warn=True)
    column = column_or_1d(np.array(y, dtype=object), warn=True)
    values = [label.item() if isinstance(label, np.generic) else label for label in column]
    for index, label in enumerate(values):
        if not isinstance(label, str | bytes | int | float) or label != label:  # NaN is not itself.
            raise InputError(
                f"Label {index} is {label!r}. Give every sample its class, or drop it."
            )
    kinds = {kind for label in values for kind in (str, bytes, Real) if isinstance(label, kind)}
    if len(kinds) > 1:
        raise InputError("The labels mix text, bytes or numbers. Use one type for all.")
    array = np.array(values)
    return array if array.tolist() == values else np.array(values, dtype=object)


def validated(estimator: Any, X: Any, y: Any = "no_validation") -> Any:
    """`validate_data` for float64. Its search for data frames outlasts a small fit, so an array
    that is plainly sound skips that. Only labels reset the estimator.
    """
    is_fitting = not isinstance(y, str)
    y = as_labels(y) if is_fitting else y
    is_sound = type(X) is np.ndarray and X.dtype == float and X.ndim == 2 and X.size > 0
    is_sound = is_sound and np.isfinite(X.sum()) and (not is_fitting or np.shape(y) == (len(X),))
    checks = {"skip_check_array": True} if is_sound else {"dtype": np.float64}
    return validate_data(estimator, X, y, reset=is_fitting, **checks)


def check_classes(classes: Array) -> None:
    if any(isinstance(label, float) and not label.is_integer() for label in classes.tolist()):
        raise InputError("Unknown label type: continuous. Use text or whole numbers as labels.")
    if len(classes) < 2:
        raise InputError("The labels name only one class. Train on two or more.")


def one_hot(labels: Any) -> tuple[Array, Floats]:
    """The sorted classes, and Yᵀ (samples, classes)."""
    classes, indices = np.unique(as_labels(labels), return_inverse=True)
    check_classes(classes)
    return classes, (indices[:, None] == np.arange(len(classes))).astype(float)


def all_class_scores(decision: Floats) -> Floats:
    """A `decision_function` as (samples, classes), also for two classes, where it is one column."""
    return decision if decision.ndim == 2 else np.column_stack([-decision, decision]) / 2


class ScoringClassifier(ClassifierMixin, BaseEstimator):
    """A classifier that scores each class and picks the highest."""

    classes_: Array

    def check_params(self) -> None:
        """Refuse bad parameters. `fit` calls this, and so does a config before any job."""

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

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of right answers, for labels of any type."""
        predicted, labels = self.predict(X), as_labels(y)
        check_consistent_length(predicted, labels, sample_weight)
        if len({type(side.tolist()[0]) in (str, bytes) for side in (predicted, labels)}) > 1:
            raise InputError("The labels are not of the training labels' type. Pass those.")
        weights = None if sample_weight is None else np.asarray(sample_weight)
        return float(np.average(predicted == labels, weights=weights))
