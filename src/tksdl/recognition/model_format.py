"""The fields of a model file, and what each fills. docs/model-format.md says what they mean.

Any change to them raises `VERSION`, adds a migration, and adds a file to tests/models/.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from sklearn.pipeline import Pipeline

from tksdl.arrays import Array
from tksdl.evaluation.variants import fingerprint
from tksdl.faces.framing import Framing
from tksdl.learning.labels import as_labels
from tksdl.recognition.descriptors import descriptors_for
from tksdl.recognition.factory import build_pipeline
from tksdl.recognition.roster import UNRECORDED, Roster
from tksdl.recognition.training import anchor_rows
from tksdl.settings.recipes import Recipe

VERSION = 3
RECIPE_KEYS = (
    "name", "base",
    "n_scales", "n_orientations", "max_frequency", "spacing", "sigma", "kernel_size", "zero_mean",
    "resize_to", "views", "border", "stride", "local_contrast", "even_scales",
    "regions", "overlap", "ridge", "with_mean", "align", "mirror",
    "damping", "whitening", "variants",
    "fusion", "bandwidth", "bandwidth_scale", "weight_power",
    "n_atoms", "sparsity", "sparsity_scale",
    "classifier", "n_hidden", "elm_ridge", "draws", "svm_c",
)  # fmt: skip
_ROSTER = ("people", "names", "fingerprints", "descriptors", "varied", "changes", "background")
# Each field's estimator, and the attribute that it fills. A model has one classifier's.
_LEARNED = {
    "adaptation/mean": ("adaptation", "mean_"),
    "adaptation/lengths": ("adaptation", "lengths_"),
    "adaptation/view_weights": ("adaptation", "weights_"),
    "adaptation/shrinker": ("adaptation", "shrinker_"),
    "adaptation/removed": ("adaptation", "removed_"),
    "adaptation/squares": ("adaptation", "squares_"),
    "kernel/view_weights": ("kernel", "weights_"),
    "kernel/bandwidth": ("kernel", "bandwidth_"),
    "kernel/median_square": ("kernel", "median_square_"),
    "dictionary/atoms": ("dictionary", "atoms_"),
    "dictionary/sparsity": ("dictionary", "sparsity_"),
    "dictionary/smallest_eigenvalue": ("dictionary", "smallest_eigenvalue_"),
    "elm/mean": ("elm", "mean_"),
    "elm/centres": ("elm", "centres_"),
    "elm/widths": ("elm", "widths_"),
    "elm/weights": ("elm", "weights_"),
    "elm/intercept": ("elm", "intercept_"),
    "kernel_elm/mean": ("kernel_elm", "mean_"),
    "kernel_elm/centres": ("kernel_elm", "centres_"),
    "kernel_elm/width": ("kernel_elm", "width_"),
    "kernel_elm/hidden_mean": ("kernel_elm", "hidden_mean_"),
    "kernel_elm/weights": ("kernel_elm", "weights_"),
    "svm/mean": ("standardscaler", "mean_"),
    "svm/weights": ("linearsvc", "coef_"),
    "svm/intercept": ("linearsvc", "intercept_"),
}
_LABEL_TYPES: dict[str, Callable[[str], Any]] = {
    "str": str,
    "int": int,
    "float": float,
    "bool": "True".__eq__,
    "bytes": lambda text: text.encode("latin-1"),
}

Settings = dict[str, Any]
Fields = dict[str, Array]


class Model(NamedTuple):
    framing: Framing
    whites: dict[str, float]
    random_state: int | None
    roster: Roster
    pipeline: Pipeline
    min_score: float


def encoded(model: Model) -> tuple[Settings, Fields]:
    roster, recipe = model.roster, model.roster.kind.recipe
    estimators = _estimators(model.pipeline, recipe)
    label_type, names = _as_text(roster.labels.tolist())
    settings = {
        "recipe": recipe.model_dump(mode="json", include=set(RECIPE_KEYS)),
        "metric": recipe.metrics_for("matrices")[0].name,
        "set_shape": roster.kind.set_shape,
        "framing": model.framing.kind,
        "place": model.framing.place,
        "size": model.framing.shape,
        "whites": model.whites,
        "random_state": model.random_state,
        "label_type": label_type,
        "min_score": model.min_score if math.isfinite(model.min_score) else None,
    }
    learned = {
        field: getattr(estimators[name], attribute)
        for field, (name, attribute) in _LEARNED.items()
        if name in estimators
    }
    photos = {f"roster/{name}": getattr(roster, name) for name in _ROSTER}
    return settings, {"people": names} | photos | learned


def decoded(version: int, settings: Settings, fields: Fields) -> Model:
    for migrate in _MIGRATIONS[version - 1 :]:
        settings, fields = migrate(settings, fields)
    # A metric given as a bare name cannot refer to code.
    keys = {key: settings["recipe"][key] for key in RECIPE_KEYS}
    recipe = Recipe.parse(keys | {"metrics": str(settings["metric"])}, "recipe")
    framing = Framing.of([settings[key] for key in ("framing", "size", "place")])
    labels = as_labels(list(map(_LABEL_TYPES[settings["label_type"]], fields["people"].tolist())))
    kind = descriptors_for(recipe, tuple(settings["set_shape"]))
    roster = Roster(kind, labels, **{name: fields[f"roster/{name}"] for name in _ROSTER})
    pipeline = build_pipeline(recipe, settings["random_state"])
    _restore(_estimators(pipeline, recipe), fields, roster)
    min_score = -math.inf if settings["min_score"] is None else settings["min_score"]
    return Model(framing, settings["whites"], settings["random_state"], roster, pipeline, min_score)


def _estimators(pipeline: Pipeline, recipe: Recipe) -> dict[str, Any]:
    last = pipeline["classifier"]
    return {**pipeline.named_steps, **getattr(last, "named_steps", {recipe.classifier: last})}


def _restore(estimators: dict[str, Any], fields: Fields, roster: Roster) -> None:
    for field, (name, attribute) in _LEARNED.items():
        if name in estimators:
            setattr(estimators[name], attribute, fields[field][()])
    rows = roster.kind.given(anchor_rows(roster))
    if adaptation := estimators.get("adaptation"):
        adaptation.vectors_, adaptation.nuisance_ = rows, roster.nuisance()
    else:
        estimators["kernel"].gallery_ = rows
    estimators["dictionary"].n_features_in_ = len(fields["dictionary/atoms"])
    estimators.get("linearsvc", estimators["classifier"]).classes_ = np.arange(len(roster.labels))


def _as_text(people: list[Any]) -> tuple[str, Array]:
    names = [name.decode("latin-1") if isinstance(name, bytes) else str(name) for name in people]
    return type(people[0]).__name__, np.array(names)


def _from_version_1(settings: Settings, fields: Fields) -> tuple[Settings, Fields]:
    """It held each estimator's attributes under their own names, and no grey scale."""
    old = {
        "gallery/embedded": "kernel/embedded",
        "gallery/set_shape": "kernel/set_shape",
        "kernel/view_weights": "kernel/weights_",
        "svm/mean": "standardscaler/mean_",
        "svm/weights": "linearsvc/coef_",
        "svm/intercept": "linearsvc/intercept_",
    }
    for name in ("bandwidth", "median_square"):
        old[f"kernel/{name}"] = f"kernel/{name}_"
    for name in ("atoms", "sparsity", "smallest_eigenvalue"):
        old[f"dictionary/{name}"] = f"dictionary/{name}_"
    for name in ("mean", "centres", "widths", "weights", "intercept"):
        old[f"elm/{name}"] = f"classifier/{name}_"
    classes = fields.get("classifier/classes_", fields.get("linearsvc/classes_"))
    label_type, names = _as_text(np.asarray(classes).tolist())
    renamed = {new: fields[name] for new, name in old.items() if name in fields}
    return settings | {"whites": {}, "label_type": label_type}, renamed | {"people": names}


def _from_version_2(settings: Settings, fields: Fields) -> tuple[Settings, Fields]:
    """It knew only whether to crop, and had no adaptation, no threshold and nameless photos."""
    kind = {True: "photos", False: "whole", None: "faces"}[settings["crop"]]
    place = (0.5, 0.5, 1.2**-0.5) if kind == "photos" else None
    unused = {"align": False, "even_scales": False, "damping": 0, "whitening": 0}
    recipe = settings["recipe"] | unused | {"overlap": [], "variants": []}
    rows = fields["gallery/embedded"].swapaxes(0, 1)
    photos = rows.reshape(-1, 1 + recipe["mirror"], *rows.shape[1:])
    roster = {
        "people": np.full(len(photos), UNRECORDED),
        "names": np.full(len(photos), ""),
        "fingerprints": np.array([fingerprint(photo) for photo in photos], np.uint32),
        "descriptors": photos,
        "varied": np.zeros(0, int),
        "changes": photos[:0, :0],
        "background": rows[:0],
    }
    changed = {"framing": kind, "place": place, "recipe": recipe, "min_score": None}
    changed["set_shape"] = fields["gallery/set_shape"].tolist()
    return settings | changed, fields | {f"roster/{name}": roster[name] for name in _ROSTER}


_MIGRATIONS = [_from_version_1, _from_version_2]
