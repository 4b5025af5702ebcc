"""Any method's input → a prediction for each test image, for a batch of splits."""

from pathlib import Path
from typing import Any

import numpy as np

from tksdl import plugins, store
from tksdl.arrays import Array, Floats, Indices
from tksdl.evaluation.scores import UNTESTED, true_ranks
from tksdl.evaluation.splits import draw_seeds
from tksdl.learning.labels import ScoringClassifier, all_class_scores
from tksdl.learning.seeding import seeded
from tksdl.stages.folds import FOLDS, timed
from tksdl.stages.stored import identities, n_variants, read_splits, split_columns


def write_predictions(
    source: list[Path], splits: Path, predictions: Path, repeats: slice, settings: dict[str, Any]
) -> None:
    method, variants, identity = settings["predictions"], n_variants(settings), identities(splits)
    people, truth = np.unique(identity["labels"], return_inverse=True)
    batch = read_splits(splits, repeats)
    seeds = [draw_seeds(split, method["draws"], settings["splits"]["seed"]) for split in batch]
    predicted, ranks = np.full((2, len(batch), method["draws"], len(truth)), UNTESTED, np.int32)
    seconds = np.zeros((len(batch), 2))

    build = plugins.load(method["estimator"])
    folds = FOLDS[method["input"]](source, [split.rows(variants) for split in batch])
    for index, (split, fold) in enumerate(zip(batch, folds, strict=True)):
        enrolled, labels = np.unique(truth[split.train].repeat(variants), return_inverse=True)
        for draw, seed in enumerate(seeds[index]):
            estimator = seeded(build(**method["params"]), seed)
            _, training = timed(estimator.fit, fold.train, labels)
            (answers, scores), testing = timed(_answer, estimator, fold.test)
            predicted[index, draw, split.test] = enrolled[answers]
            if scores is not None:
                ranks[index, draw, split.test] = true_ranks(
                    scores, enrolled.searchsorted(truth[split.test])
                )
            seconds[index] += np.divide((training, testing), method["draws"])
        seconds[index] += fold.seconds

    with store.create(predictions, "predictions", settings) as file:
        store.write(file, **identity, **split_columns(batch, len(truth)), people=people)
        store.write(file, predicted=predicted, ranks=ranks, random_state=seeds, seconds=seconds)


def _answer(estimator: Any, samples: Array) -> tuple[Indices, Floats | None]:
    """Predicted classes, and scores for all classes if the estimator has any."""
    if isinstance(estimator, ScoringClassifier):
        scores = estimator.class_scores(samples)
        return scores.argmax(axis=1), scores
    answers = np.asarray(estimator.predict(samples)).astype(int)
    for name in ("decision_function", "predict_proba"):
        if hasattr(estimator, name):
            scores = all_class_scores(np.array(getattr(estimator, name)(samples), dtype=float))
            scores[np.arange(len(answers)), answers] = np.inf  # `predict` has the last word.
            return answers, scores
    return answers, None
