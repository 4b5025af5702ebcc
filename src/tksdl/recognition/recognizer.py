"""Images → names, by a recipe."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import column_or_1d
from sklearn.utils.validation import check_is_fitted

from tksdl.arrays import Array, Floats
from tksdl.datasets.faces import Faces
from tksdl.datasets.framing import Framing
from tksdl.datasets.given import prepare
from tksdl.errors import InputError
from tksdl.features.images import with_variants
from tksdl.learning.labels import ScoringClassifier, all_class_scores
from tksdl.limits import check_training_size
from tksdl.recognition.factory import build_pipeline, match_scores
from tksdl.recognition.model_file import read_model, write_model
from tksdl.recognition.model_state import restore, state_of
from tksdl.settings.datasets import Dataset
from tksdl.settings.recipes import DEFAULT_RECIPE, Recipe

_BATCH = 512  # images whose descriptors are held at once


class FaceRecognizer(ScoringClassifier):
    """Recognise faces from a few images a person: GRCM, tensor kernel, dictionary and ELM.

    Images are arrays (grey or colour, in 0-255 or as floats in 0-1), paths or Pillow images.
    `fit` also takes what `load_dataset` returns, and then frames later images as that was framed.

    Parameters
    ----------
    recipe : a built-in recipe's name, or a mapping of recipe keys as in a config.
    metric : "airm", "lerm", "chol", "prmhd" or "frob". None is the recipe's own.
    bandwidth, n_atoms, sparsity, n_hidden : the paper's γ, b, λ and h. None is the recipe's own.
    crop : whether to crop each image to the face. None decides from the training images, except
        that arrays of one size, up to 384 x 256 pixels, stay as they are. After training
        on crops, an image of another size is cropped if it is plainly a photo.
    size : the working size (height, width). None follows the training images.
    random_state : seeds the ELM.

    Attributes
    ----------
    recipe_, framing_ : the settings, the choice to crop and the working size in use.
    pipeline_ : the fitted estimators.

    Examples
    --------
    >>> from tksdl import load_dataset
    >>> faces = load_dataset("orl")
    >>> model = FaceRecognizer(random_state=0).fit(faces.images[::10], faces.labels[::10])
    >>> model.predict(faces.images[[12, 25]]).tolist()
    ['s2', 's3']
    """

    def __init__(
        self,
        recipe: str | Mapping[str, Any] = DEFAULT_RECIPE,
        metric: str | None = None,
        *,
        bandwidth: float | None = None,
        n_atoms: int | None = None,
        sparsity: float | None = None,
        n_hidden: int | None = None,
        crop: bool | None = None,
        size: tuple[int, int] | None = None,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.recipe = recipe
        self.metric = metric
        self.bandwidth = bandwidth
        self.n_atoms = n_atoms
        self.sparsity = sparsity
        self.n_hidden = n_hidden
        self.crop = crop
        self.size = size
        self.random_state = random_state

    def fit(self, X: Iterable[Any] | Faces, y: ArrayLike | None = None) -> Self:
        recipe = self._resolved_recipe()
        if y is None and isinstance(X, Faces):
            X = X.training_side()
            y = X.labels
        labels = _labels(y)
        check_training_size(len(labels))
        asked = Dataset.parse({"path": ".", "crop": self.crop, "size": self.size}, "FaceRecognizer")
        images, framing = _faces(X, Framing(asked.crop, asked.size), decide=True)
        if len(images) != len(labels):
            raise InputError(
                f"There are {len(images)} images but {len(labels)} labels. Pass one for each."
            )
        rows = with_variants(images, recipe.mirror)
        pipeline = build_pipeline(recipe, self.random_state)
        self.pipeline_ = pipeline.fit(rows, labels.repeat(len(rows) // len(images)))
        self.recipe_, self.framing_, self.classes_ = recipe, framing, pipeline.classes_
        return self

    def class_scores(self, X: Iterable[Any] | Faces) -> Floats:  # type: ignore[override]
        scores = [self.pipeline_[1:].decision_function(sets) for sets in self._described(X)]
        return all_class_scores(np.concatenate(scores))

    def match_scores(self, X: Iterable[Any] | Faces) -> Floats:
        """Scores (images, people) in the order of `classes_`, on which one threshold can be set.

        They rank people as `predict` does. An enrolled image gets about 1, and a stranger little.
        """
        return np.concatenate([match_scores(self.pipeline_, sets) for sets in self._described(X)])

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write one HDF5 file. It holds biometric data, and no code."""
        check_is_fitted(self)
        metric = self.recipe_.metrics[0]
        if metric.reference:
            raise InputError(
                f"A model holds no code, so it cannot use `{metric.name}`. Use a built-in metric."
            )
        settings = {
            "recipe": self.recipe_.model_dump(mode="json", exclude={"metrics"}),
            "metric": metric.name,
            "crop": self.framing_.crop,
            "size": self.framing_.shape,
            "random_state": int(self.random_state)
            if isinstance(self.random_state, int | np.integer)
            else None,
        }
        write_model(Path(path), settings, state_of(self.pipeline_), overwrite)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read a file that `save` or `tksdl enroll` wrote."""
        settings, state = read_model(Path(path))
        # A metric given as a bare name cannot refer to code.
        recipe = {
            key: value
            for key, value in settings["recipe"].items()
            if key.strip().lower() != "metrics"
        }
        model = cls(
            recipe,
            str(settings["metric"]),
            crop=settings["crop"],
            size=tuple(settings["size"]),
            random_state=settings["random_state"],
        )
        model.recipe_, model.framing_ = model._resolved_recipe(), Framing(model.crop, model.size)
        model.pipeline_ = restore(build_pipeline(model.recipe_, model.random_state), state)
        model.classes_ = model.pipeline_.classes_
        return model

    def _described(self, X: Iterable[Any] | Faces) -> Iterable[Floats]:
        check_is_fitted(self)
        images, _ = _faces(X, self.framing_, decide=False)
        batches = (images[start : start + _BATCH] for start in range(0, len(images), _BATCH))
        return map(self.pipeline_["descriptor"].transform, batches)

    def _resolved_recipe(self) -> Recipe:
        given = {
            key: getattr(self, key) for key in ("bandwidth", "n_atoms", "sparsity", "n_hidden")
        }
        changes = {k: v for k, v in (given | {"metrics": self.metric}).items() if v is not None}
        return Recipe.parse(self.recipe, "recipe").changed(**changes)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = False, True
        return tags


def _faces(X: Iterable[Any] | Faces, framing: Framing, *, decide: bool) -> tuple[Array, Framing]:
    """The images as the method takes them, and how to frame later ones alike."""
    crop = framing.crop
    if isinstance(X, Faces):
        if crop is None and (X.cropped or X.kept_whole):
            crop = X.cropped
        images, done = prepare(
            X.images, framing._replace(crop=crop and not X.cropped), decide=False
        )
    else:
        images, done = prepare(X, framing, decide=decide)
    return images, done._replace(crop=(done.crop or None) if crop is None else crop)


def _labels(y: Any) -> Array:
    known = (str, bytes, int, float, np.number, np.bool_)
    for index, label in enumerate(np.ravel(np.array(y, dtype=object))):
        if not isinstance(label, known) or label != label:  # NaN differs from itself.
            raise InputError(
                f"Label {index} is {label!r}. Give every image its person, or drop it."
            )
    return column_or_1d(y)
