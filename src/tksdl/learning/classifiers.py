"""The classifiers that a recipe can put on the codes."""

from typing import Any

from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler
from sklearn.svm import LinearSVC

from tksdl.learning.elm import ELMClassifier, QuickELM
from tksdl.learning.kernel_elm import KernelELM


def elm(n_hidden: int, elm_ridge: float) -> ELMClassifier:
    return ELMClassifier(n_hidden, alpha=elm_ridge)


def quick_elm(n_hidden: int, elm_ridge: float) -> QuickELM:
    return QuickELM(n_hidden, alpha=elm_ridge)


def kernel_elm(n_hidden: int, elm_ridge: float) -> KernelELM:
    return KernelELM(n_hidden, alpha=elm_ridge)


def svm(svm_c: float) -> Any:
    """A linear SVM on codes that are centred and scaled as the ELM's are."""
    machine = LinearSVC(C=svm_c, class_weight="balanced", dual=False)
    return make_pipeline(StandardScaler(with_std=False), Normalizer(), machine)
