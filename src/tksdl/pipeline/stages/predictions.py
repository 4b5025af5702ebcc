"""Any method's input → its answers and scores, for a batch of splits."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tksdl import store
from tksdl.arrays import Array, Floats, Indices, unit_rows
from tksdl.evaluation.scores import UNTESTED, true_ranks
from tksdl.evaluation.splits import Split, draw_seeds, threshold_pairs
from tksdl.evaluation.verification import best_threshold, roc
from tksdl.learning.pairs import pair_space
from tksdl.learning.seeding import seeded
from tksdl.pipeline import folds
from tksdl.pipeline.folds import Fold, timed
from tksdl.pipeline.plan import Row, Step
from tksdl.pipeline.sizes import BATCHES, learning_needs, n_variants
from tksdl.pipeline.stage import Settings, Stage
from tksdl.pipeline.stored import identities, read_splits, split_masks
from tksdl.plugins import blamed, load, reference_to

# For each input, the function that makes its folds, and the stages that this reads.
_INPUTS = {
    "pixels": (folds.pixel_folds, ()),
    "images": (folds.sample_folds, ()),
    "features": (folds.sample_folds, ()),
    "matrices": (folds.sample_folds, ()),
    "part_distances": (folds.part_distance_folds, ("distances",)),
    "distances": (folds.distance_folds, ("kernel",)),
    "kernel": (folds.kernel_folds, ("kernel",)),
    "codes": (folds.code_folds, ("codes", "kernel")),
}


class _Answer(NamedTuple):
    classes: Indices
    scores: Floats  # (test images, classes)
    ranking: Floats | None  # the same, with the answer first; None if the method only predicts


class _Trial:
    """A method on one split. People are numbered over the data set, and classes over the split."""

    def __init__(self, split: Split, fold: Fold, truth: Indices, settings: Settings) -> None:
        self.split, self.fold, self.truth, self.method = split, fold, truth, settings["predictions"]
        rows = truth[split.train].repeat(n_variants(settings))
        self.enrolled, self.labels = np.unique(rows, return_inverse=True)
        self.seeds = draw_seeds(split, self.method["draws"], settings["splits"]["seed"])
        self.build, self.seconds = load(self.method["estimator"]), np.zeros(2)

    def fitted(self, seed: int) -> Any:
        estimator = seeded(self.build(**self.method["params"]), seed)
        fit = estimator.fit if self.fold.embedded is None else estimator.fit_compared
        self.seconds[0] += timed(fit, self.fold.train, self.labels)[1]
        return estimator

    def answer(self, seed: int) -> _Answer:
        estimator = self.fitted(seed)
        answer, seconds = timed(self._answer, estimator, self.fold.test)
        self.seconds[1] += seconds
        return answer

    def _answer(self, estimator: Any, samples: Array) -> _Answer:
        from tksdl.learning.labels import ScoringClassifier, all_class_scores

        if isinstance(estimator, ScoringClassifier):
            is_compared = self.fold.embedded is not None
            scores = getattr(estimator, "score_compared" if is_compared else "class_scores")(
                samples
            )
            return _Answer(scores.argmax(axis=1), scores, scores)
        classes = np.asarray(estimator.predict(samples)).astype(int).ravel()
        chosen = classes[:, None] == np.arange(len(self.enrolled))
        for name in ("decision_function", "predict_proba"):
            if hasattr(estimator, name):
                scores = all_class_scores(np.array(getattr(estimator, name)(samples), dtype=float))
                return _Answer(classes, scores, np.where(chosen, np.inf, scores))
        return _Answer(classes, chosen.astype(float), None)

    def identified(self) -> dict[str, Any]:
        """Every draw's answers, and the first draw's scores. Strangers get only a best score."""
        count, people = len(self.truth), self.truth[self.split.test]
        known = np.isin(people, self.enrolled)
        tested, true = self.split.test[known], self.enrolled.searchsorted(people[known])
        predicted, ranks = np.full((2, len(self.seeds), count), UNTESTED, np.int32)
        answers = map(self.answer, self.seeds[: 1 if self.split.held_out else None])
        for draw, answer in enumerate(answers):
            predicted[draw, tested] = self.enrolled[answer.classes[known]]
            if answer.ranking is not None:
                ranks[draw, tested] = true_ranks(answer.ranking[known], true)
            if draw == 0:
                scores = answer.scores
                named = scores[np.arange(len(scores)), answer.classes]
        is_true = people[:, None] == self.enrolled
        best_scores = np.full(count, np.nan)
        best_scores[self.split.test] = named
        return {
            "predicted": predicted,
            "ranks": ranks,
            "best_scores": best_scores,
            "random_state": self.seeds,
            "seconds": self.seconds / (draw + 1) + self.fold.seconds,
            **roc(scores[is_true], scores[~is_true])._asdict(),
        }

    def pair_scores(self, pairs: Indices) -> Floats:
        """For the fold's pairs and for those that set its threshold; NaN for the others."""
        fold = self.split.repeat
        wanted = (pairs[:, 0] == fold) | threshold_pairs(pairs, fold)
        scores = np.full(len(pairs), np.nan)
        scores[wanted], self.seconds[1] = timed(self._likeness, *pairs[wanted, 1:].T)
        return scores

    def _likeness(self, first: Indices, second: Indices) -> Floats:
        """By the method's own comparison or projection, by its codes, or else by its scores."""
        embedded, estimator = self.fold.embedded, self.build(**self.method["params"])
        if embedded is not None and _judges_pairs(estimator, self.method):
            rows = zip(embedded[first, None], embedded[second, None], strict=True)
            return -np.array([estimator.compare(*pair).item() for pair in rows])
        if self.method["by_codes"]:
            vectors = pair_space(self.fold.train, self.labels, self.fold.test)
        elif hasattr(estimator := self.fitted(self.seeds[0]), "project"):
            vectors = unit_rows(estimator.project(self.fold.test))
        else:
            scores = self._answer(estimator, self.fold.test).scores
            vectors = unit_rows(scores - scores.mean(axis=1, keepdims=True))
        return np.vecdot(*(vectors[self.split.test.searchsorted(side)] for side in (first, second)))

    def verified(self, pairs: Indices) -> dict[str, Any]:
        scores, same = self.pair_scores(pairs), np.equal(*self.truth[pairs[:, 1:].T])
        own, setting = pairs[:, 0] == self.split.repeat, threshold_pairs(pairs, self.split.repeat)
        threshold = best_threshold(scores[setting], same[setting])
        return {
            "pair_scores": scores,
            "threshold": threshold,
            "accuracy": 100 * np.mean((scores[own] > threshold) == same[own]),
            "seconds": self.seconds + self.fold.seconds,
            **roc(scores[own & same], scores[own & ~same])._asdict(),
        }


def _trials(
    source: list[Path], splits: Path, repeats: slice, settings: Settings
) -> Iterator[_Trial]:
    method, batch = settings["predictions"], read_splits(splits, repeats)
    truth = np.unique(store.read(splits, "labels"), return_inverse=True)[1]
    rows = [split.rows(n_variants(settings)) for split in batch]
    estimator = load(method["estimator"])(**method["params"])
    if "pairs" in settings["splits"]["protocol"] and _judges_pairs(estimator, method):
        rows = [split._replace(train=split.train[:1], test=split.test[:0]) for split in rows]
    made = load(method["folds"])(source, rows, estimator)
    return (_Trial(split, next(made), truth, settings) for split in batch)


def _judges_pairs(estimator: Any, method: Settings) -> bool:
    """Whether it needs no training images for that, as a nearest neighbour does not."""
    return getattr(estimator, "judges_pairs", False) and not _INPUTS[method["input"]][1]


def _blamed(method: Settings) -> Any:
    is_ours = method["estimator"].startswith("tksdl.")
    return nullcontext() if is_ours else blamed(f"The method `{method['name']}` failed")


def write_predictions(
    source: list[Path], splits: Path, predictions: Path, repeats: slice, settings: Settings
) -> None:
    has_pairs = "pairs" in settings["splits"]["protocol"]
    pairs, found = {"pairs": store.read(splits, "pairs")} if has_pairs else {}, defaultdict(list)
    for trial in _trials(source, splits, repeats, settings):
        with _blamed(settings["predictions"]):
            facts = trial.verified(**pairs) if has_pairs else trial.identified()
        for name, value in facts.items():
            found[name].append(value)
        del trial  # before the next is made

    identity = identities(splits)
    masks = split_masks(read_splits(splits, repeats), len(identity["names"]))
    with store.create(predictions, "predictions", settings) as file:
        store.write(file, **identity, people=np.unique(identity["labels"]), **pairs)
        store.write(file, compress=True, **masks, **found)


def write_all_scores(
    source: list[Path], splits: Path, scores: Path, repeats: slice, settings: Settings
) -> None:
    """The first draw's scores for every person, which are too many to keep."""
    settings = settings | {"predictions": settings["all_scores"]}
    with store.create(scores, "all_scores", settings) as file:
        store.write(file, **identities(splits))
        for place, trial in enumerate(_trials(source, splits, repeats, settings)):
            with _blamed(trial.method):
                store.write(file, **{f"scores/{place}": trial.answer(trial.seeds[0]).scores})


def _settings(row: Row) -> Settings:
    method = row.recipe.complete(row.method, kept=False).model_dump(mode="json")
    made_by = reference_to(_INPUTS[row.method.input][0])
    return method | {"folds": made_by, "by_codes": row.method.estimator is None}


def _parents(row: Row) -> dict[str, Step | list[Step]]:
    source = [row.step(stage) for stage in _INPUTS[row.method.input][1]]
    own = row.descriptors() if row.described else row.samples()
    return {"source": source or [own], "splits": row.step("splits")}


PREDICTIONS = Stage(
    "predictions",
    write_predictions,
    _settings,
    _parents,
    uses=lambda row: [_settings(row)[key] for key in ("estimator", "folds")],
    label=lambda row: row.method.name,
    cut=BATCHES,
    needs=learning_needs,
)
ALL_SCORES = replace(PREDICTIONS, name="all_scores", run=write_all_scores)
