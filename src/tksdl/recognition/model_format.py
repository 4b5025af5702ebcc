"""The fields of a model file, and what each fills. docs/model-format.md says what they mean.

Any change to them raises `VERSION`, adds a migration, and adds a file to tests/models/.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from sklearn.pipeline import Pipeline

from tksdl.arrays import Array
from tksdl.faces.framing import Framing, Place
from tksdl.geometry.distances import Gallery
from tksdl.recognition.factory import build_pipeline
from tksdl.settings.recipes import Recipe

VERSION = 3
RECIPE_KEYS = (
    "name", "base",
    "n_scales", "n_orientations", "max_frequency", "spacing", "sigma", "kernel_size", "zero_mean",
    "resize_to", "views", "border", "stride", "local_contrast",
    "regions", "ridge", "with_mean", "align", "mirror",
    "fusion", "bandwidth", "bandwidth_scale", "weight_power",
    "n_atoms", "sparsity", "sparsity_scale",
    "classifier", "n_hidden", "elm_ridge", "draws", "svm_c",
)  # fmt: skip
# Each field's estimator, and the attribute that it fills. A model has the ELM's or the SVM's.
_LEARNED = {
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
    recipe: Recipe
    framing: Framing
    whites: dict[str, float]
    random_state: int | None
    people: list[Any]
    pipeline: Pipeline  # Its classes are places in `people`.


def encoded(model: Model) -> tuple[Settings, Fields]:
    estimators, gallery = _estimators(model.pipeline), model.pipeline["kernel"].gallery_
    label_type, names = _as_text(model.people)
    settings = {
        "recipe": model.recipe.model_dump(mode="json", include=set(RECIPE_KEYS)),
        "metric": model.pipeline["kernel"].metric,
        "framing": model.framing.kind,
        "place": model.framing.place,
        "size": model.framing.shape,
        "whites": model.whites,
        "random_state": model.random_state,
        "label_type": label_type,
    }
    learned = {
        field: getattr(estimators[name], attribute)
        for field, (name, attribute) in _LEARNED.items()
        if name in estimators
    }
    stored = {"gallery/embedded": gallery.embedded, "gallery/set_shape": gallery.set_shape}
    return settings, {"people": names} | stored | learned


def decoded(version: int, settings: Settings, fields: Fields) -> Model:
    for migrate in _MIGRATIONS[version - 1 :]:
        settings, fields = migrate(settings, fields)
    # A metric given as a bare name cannot refer to code.
    keys = {key: settings["recipe"][key] for key in RECIPE_KEYS}
    recipe = Recipe.parse(keys | {"metrics": str(settings["metric"])}, "recipe")
    place = settings["place"] and Place(*settings["place"])
    framing = Framing(settings["framing"], tuple(settings["size"]), place)
    people = list(map(_LABEL_TYPES[settings["label_type"]], fields["people"].tolist()))
    pipeline = build_pipeline(recipe, settings["random_state"])
    _restore(_estimators(pipeline), fields, len(people))
    return Model(recipe, framing, settings["whites"], settings["random_state"], people, pipeline)


def _estimators(pipeline: Pipeline) -> dict[str, Any]:
    classifier = pipeline["classifier"]
    return {**pipeline.named_steps, **getattr(classifier, "named_steps", {"elm": classifier})}


def _restore(estimators: dict[str, Any], fields: Fields, n_people: int) -> None:
    for field, (name, attribute) in _LEARNED.items():
        if name in estimators:
            setattr(estimators[name], attribute, fields[field][()])
    kernel, set_shape = estimators["kernel"], tuple(fields["gallery/set_shape"].tolist())
    kernel.gallery_ = Gallery(kernel.metric, set_shape, fields["gallery/embedded"])
    estimators["dictionary"].n_features_in_ = len(fields["dictionary/atoms"])
    estimators["elm" if "elm" in estimators else "linearsvc"].classes_ = np.arange(n_people)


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
    """It knew only whether to crop, and cropped all photos to one place."""
    kind = {True: "photos", False: "whole", None: "faces"}[settings["crop"]]
    place = (0.5, 0.5, 1.2**-0.5) if kind == "photos" else None
    recipe = settings["recipe"] | {"align": False}
    return settings | {"framing": kind, "place": place, "recipe": recipe}, fields


_MIGRATIONS = [_from_version_1, _from_version_2]
