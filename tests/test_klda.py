import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import subspace_angles
from scipy.ndimage import correlate
from sklearn.datasets import load_iris, load_wine, make_moons
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics.pairwise import PAIRWISE_KERNEL_FUNCTIONS, rbf_kernel
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import minmax_scale
from support import code_blocks

from tksdl import BIF, KLDA, TensorKernel, check_theorem
from tksdl.evaluation.poster import Problem, age_groups
from tksdl.learning.theorem import scatter_matrices


def classes_of(sizes):
    random = np.random.default_rng(sizes)
    labels = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    return random.normal(size=(len(labels), 5)), labels


@pytest.mark.parametrize("alpha", [0, 0.3])
def test_a_query_projects_by_the_posters_formula(alpha):
    (X, y), queries = classes_of([5, 1, 7]), classes_of([2, 2])[0]
    model = KLDA(gamma=0.5, alpha=alpha).fit(X, y)
    inverse = np.linalg.inv(rbf_kernel(X, gamma=0.5) + alpha * np.eye(13))
    expected = rbf_kernel(queries, X, gamma=0.5) @ inverse @ model.beta_
    np.testing.assert_allclose(model.transform(queries), expected, atol=1e-9)
    between, _, regular = scatter_matrices(y, epsilon=0.01)
    np.testing.assert_allclose(between @ model.beta_, 100 * regular @ model.beta_, atol=1e-9)
    reordered = KLDA(gamma=0.5, alpha=alpha).fit(X[::-1], y[::-1])
    np.testing.assert_allclose(reordered.transform(queries), expected, atol=1e-9)


@pytest.mark.parametrize("load", [load_iris, load_wine])
def test_a_linear_kernel_spans_what_lda_spans(load):
    X, y = load(return_X_y=True)
    ours, theirs = KLDA("linear", alpha=0).fit(X, y), LinearDiscriminantAnalysis().fit(X, y)
    assert subspace_angles(ours.transform(X), theirs.transform(X)).max() < 1e-6
    assert np.mean(ours.predict(X) == theirs.predict(X)) > 0.98


@pytest.mark.parametrize("kernel", PAIRWISE_KERNEL_FUNCTIONS)
def test_each_of_scikit_learns_kernels_classifies_wine(kernel):
    X, y = load_wine(return_X_y=True)
    assert cross_val_score(KLDA(kernel, gamma=0.1), minmax_scale(X), y).mean() > 0.85


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize(
    "settings", [{"gamma": -1}, {"alpha": -1}, {"kernel": "poly", "degree": 900}]
)
def test_a_bad_setting_is_refused(settings):
    with pytest.raises(ValueError, match=list(settings)[-1]):
        KLDA(**settings).fit(*load_iris(return_X_y=True))


def test_the_default_ridge_generalises_where_none_does_not():
    X, y = make_moons(400, noise=0.3, random_state=0)
    default, poster = (
        cross_val_score(m, X, y).mean() for m in (KLDA(gamma=5), KLDA(gamma=5, alpha=0))
    )
    assert default > 0.87 > poster + 0.1


@pytest.mark.parametrize("alpha", [0, 0.05])
def test_duplicate_points_and_an_indefinite_kernel(orl, orl_sets, alpha):
    X, y = classes_of([4, 1, 4])
    assert KLDA(alpha=alpha).fit(np.vstack([X, X]), np.tile(y, 2)).score(X, y) == 1
    kernel = TensorKernel("frob")
    model = KLDA("precomputed", alpha=alpha).fit(
        kernel.fit_transform(orl_sets[::2]), orl.labels[::2]
    )
    assert model.score(kernel.transform(orl_sets[1::2]), orl.labels[1::2]) > 0.94


@given(st.lists(st.integers(1, 9), min_size=2, max_size=7))
def test_the_theorem_holds_for_any_class_sizes(sizes):
    check = check_theorem(*classes_of(sizes))
    assert (check.holds, check.premise_holds, check.kernel_rank) == (True, True, sum(sizes)), str(
        check
    )


@pytest.mark.parametrize(
    ("spoil", "failing"),
    [
        (lambda p: p + 1, [3, 4]),
        (lambda p: p + 1e-3 * (np.arange(len(p)) - 5)[:, None], [1, 4]),
        (lambda p: p[:, :1], [0, 4]),
        (lambda p: p[:, [1, 1]], [0, 2, 4]),
    ],
)
def test_the_check_fails_on_a_wrong_projection(spoil, failing):
    class Spoilt(KLDA):
        def transform(self, X):
            return spoil(super().transform(X))

    check = check_theorem(*classes_of([4, 3, 4]), Spoilt(alpha=0))
    assert [index for index, claim in enumerate(check.claims) if not claim.holds] == failing


def test_the_check_says_when_the_premise_fails():
    check = check_theorem(*make_moons(300, noise=0.3, random_state=0), KLDA(gamma=0.5, alpha=0))
    assert (check.holds, check.premise_holds) == (False, False)
    assert check.kernel_rank < 150
    assert "premise fails" in str(check)


def test_the_guide_runs(capsys):
    exec(*code_blocks("docs/klda.md", "python"))
    printed = capsys.readouterr().out
    assert (printed.count("holds"), printed.count("FAILS")) == (6, 0)


def naive_bif(image, pool):
    sigmas = [
        2.8,
        3.6,
        4.5,
        5.4,
        6.3,
        7.3,
        8.2,
        9.2,
        10.2,
        11.3,
        12.3,
        13.4,
        14.6,
        15.8,
        17.0,
        18.2,
    ]
    lengths = [
        3.5,
        4.6,
        5.6,
        6.8,
        7.9,
        9.1,
        10.3,
        11.5,
        12.7,
        14.1,
        15.4,
        16.8,
        18.2,
        19.7,
        21.2,
        22.8,
    ]

    def response(index, angle):
        y, x = np.mgrid[-3 - index : 4 + index, -3 - index : 4 + index]
        turned = (x + 1j * y) * np.exp(-1j * angle)
        taps = np.exp(-(turned.real**2 + 0.09 * turned.imag**2) / 2 / sigmas[index] ** 2)
        taps *= np.cos(2 * np.pi * turned.real / lengths[index])
        taps -= taps.mean()
        return abs(correlate(image, taps / np.linalg.norm(taps), mode="reflect"))

    for band, window in enumerate(range(8, 23, 2)):
        for angle in np.pi * np.arange(4) / 4:
            strongest = np.maximum(response(2 * band, angle), response(2 * band + 1, angle))
            windows = np.lib.stride_tricks.sliding_window_view(strongest, (window, window))
            yield from pool(windows[:: window // 2, :: window // 2], axis=(2, 3)).flat


@pytest.mark.parametrize(("pooling", "pool"), [("max", np.max), ("std", np.std)])
def test_bif_equals_its_plain_form(orl, pooling, pool):
    image = orl.images[0, 30:100, 16:76].astype(float)
    np.testing.assert_allclose(
        BIF(pooling).fit_transform([image])[0], list(naive_bif(image, pool)), rtol=1e-4
    )
    assert BIF(pooling).fit_transform(orl.images[:2]).shape == (2, 2568)


def test_age_groups_end_on_their_limit():
    groups, names = age_groups(np.array([0, 25, 25.9, 26, 50, 51, 90]), [25, 50])
    assert (groups.tolist(), names) == ([0, 0, 0, 1, 1, 2, 2], ["0-25", "26-50", "51+"])


def test_folds_by_person_do_not_reward_recognising_people():
    random, people = np.random.default_rng(0), np.arange(240) // 4
    X = random.normal(size=(60, 30))[people] + 0.05 * random.normal(size=(240, 30))
    table, confusions = Problem("", X, people % 3, ["a", "b", "c"], people, 0).comparison()
    assert table.training["KLDA, alpha = 0"] == 100
    assert table.held_out.max() < 50
    assert [counts.sum() for counts in confusions.values()] == [240] * 4
