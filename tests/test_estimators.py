"""The scikit-learn contract, and the recogniser as a whole."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks
from support import METRICS, ROOT, code_blocks, random_spd
from threadpoolctl import threadpool_limits

from tksdl import (
    BIF,
    CRC,
    GRCM,
    KCRC,
    KLDA,
    KSRC,
    LBP,
    SRC,
    TKCRC,
    Eigenfaces,
    ELMClassifier,
    FaceRecognizer,
    Fisherfaces,
    KernelSDL,
    Nearest,
    TensorKernel,
)


@estimator_checks.parametrize_with_checks(
    [
        KernelSDL(),
        ELMClassifier(50),
        SRC(),
        KSRC(),
        CRC(),
        KCRC(),
        KLDA(),
        KLDA("precomputed"),
        Nearest(),
        Eigenfaces(),
        Fisherfaces(),
    ]
)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "estimator", [BIF(), GRCM(), TensorKernel(), TKCRC(), LBP(), FaceRecognizer()], ids=repr
)
@pytest.mark.parametrize(
    "check",
    [
        "check_estimator_cloneable",
        "check_get_params_invariance",
        "check_no_attributes_set_in_init",
        "check_parameters_default_constructible",
        "check_set_params",
    ],
)
def test_estimator_checks_that_need_no_table_as_input(estimator, check):
    getattr(estimator_checks, check)(type(estimator).__name__, estimator)


def paper_pipeline(metric="prmhd"):
    return make_pipeline(GRCM(), TensorKernel(metric), KernelSDL(), ELMClassifier(random_state=0))


def test_the_paper_recipe_is_the_estimators_defaults(orl):
    train, test = (orl.images[:100:5], orl.labels[:100:5]), orl.images[1:100:5]
    recognizer = FaceRecognizer("paper", random_state=0).fit(*train)
    expected = paper_pipeline().fit(*train).decision_function(test)
    np.testing.assert_array_equal(recognizer.decision_function(test), expected)


@pytest.mark.parametrize(
    ("model", "grid"),
    [
        (paper_pipeline(), {"elmclassifier__n_hidden": [1, 300]}),
        (FaceRecognizer("paper", random_state=0), {"n_hidden": [1, 300]}),
    ],
)
def test_grid_search_clone_and_pickle(orl, model, grid):
    search = GridSearchCV(clone(model), grid, cv=2).fit(orl.images[:60], orl.labels[:60])
    assert list(search.best_params_.values()) == [300]
    restored = pickle.loads(pickle.dumps(search.best_estimator_))
    others = orl.images[60:70]
    np.testing.assert_array_equal(
        restored.decision_function(others), search.decision_function(others)
    )


@pytest.mark.parametrize("metric", METRICS)
def test_an_answer_depends_on_neither_other_test_images_nor_threads(orl, metric):
    def answers(images, threads):
        with threadpool_limits(threads):
            model = FaceRecognizer("paper", metric, random_state=0).fit(
                orl.images[::10], orl.labels[::10]
            )
            return model.decision_function(images)

    test = orl.images[1::10]
    changed = np.concatenate([np.zeros_like(test[:1]), test[1:]])
    expected = answers(test, 1)
    np.testing.assert_array_equal(answers(changed, 1)[1:], expected[1:])
    np.testing.assert_allclose(answers(test[5:6], 2), expected[5:6], atol=1e-9)


@pytest.mark.parametrize("metric", METRICS)
def test_the_scale_of_the_matrices_changes_nothing(metric):
    X, labels = random_spd(40, 6), np.arange(30) % 3
    scores = [
        paper_pipeline(metric)[1:].fit(scale * X[:30], labels).decision_function(scale * X[30:])
        for scale in (1, 1e-12)
    ]
    np.testing.assert_allclose(*scores, atol=1e-7)


@pytest.mark.parametrize("classifier", ["elm", "svm"])
@pytest.mark.parametrize("people", [2, 10])
def test_a_recipe_chooses_its_classifier(orl, classifier, people):
    images, labels = orl.images[: 10 * people], orl.labels[: 10 * people]
    model = FaceRecognizer({"base": "paper", "classifier": classifier}, random_state=0)
    model.fit(images[::5], labels[::5])
    assert ("LinearSVC" in repr(model.pipeline_[-1])) == (classifier == "svm")
    assert model.score(images[1::5], labels[1::5]) >= 0.9


def test_misuse_is_named(orl):
    with pytest.raises(NotFittedError):
        FaceRecognizer().predict(orl.images[:1])
    with pytest.raises(ValueError, match="Did you mean `prmhd`"):
        FaceRecognizer(metric="prmdh").fit(orl.images[:20], orl.labels[:20])
    with pytest.raises(ValueError, match="20 images but 19 labels"):
        FaceRecognizer().fit(orl.images[:20], orl.labels[:19])


def test_the_readmes_example_and_figures(capsys):
    exec(*code_blocks("README.md", "python"))
    assert min(map(float, capsys.readouterr().out.split())) > 0.98
    reference = pd.read_csv(ROOT / "results/reference/crr.csv").query("method == 'tksdl'")
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    for rows in ("recipe == 'paper' and metric == 'prmhd'", "recipe == 'robust'"):
        assert " | ".join(f"{rate:.2f}" for rate in reference.query(rows).crr) + " |\n" in readme
