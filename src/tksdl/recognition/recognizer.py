"""Images → names, by a recipe."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from tksdl.arrays import Array, Floats
from tksdl.datasets.faces import Faces
from tksdl.datasets.given import Images, as_gallery, as_probes
from tksdl.errors import InputError
from tksdl.faces.framing import Framing
from tksdl.features.images import with_variants
from tksdl.learning.labels import ScoringClassifier, all_class_scores, as_labels, check_classes
from tksdl.limits import check_training_size
from tksdl.recognition.factory import build_descriptor, build_pipeline, match_scores
from tksdl.recognition.model_file import read_model, write_model
from tksdl.recognition.model_format import RECIPE_KEYS, Model
from tksdl.settings.datasets import Dataset
from tksdl.settings.model import Level
from tksdl.settings.recipes import DEFAULT_RECIPE, RECIPES, Recipe

_BATCH = 512  # images whose descriptors are held at once


class FaceRecognizer(ScoringClassifier):
    """Recognise faces from a few images a person: GRCM, tensor kernel, dictionary and ELM.

    Images are arrays (grey or colour, in 0-255 or as floats in 0-1), paths or Pillow images.
    `fit` also takes what `load_dataset` returns, and then frames later images as that was framed.

    Parameters
    ----------
    recipe : a built-in recipe's name, or a mapping of recipe keys that includes `base`.
    metric : "airm", "lerm", "chol", "prmhd" or "frob". None is the recipe's own.
    bandwidth, n_atoms, sparsity, n_hidden : the paper's γ, b, λ and h. None is the recipe's own.
    crop : whether to crop each image to the face. None decides from the training images, and then
        brings each later image to their framing.
    size : the working size (height, width). None follows the training images.
    random_state : seeds the ELM.

    Attributes
    ----------
    recipe_, framing_, whites_ : the settings in use, and how an image is framed and scaled.
    pipeline_ : the fitted estimators. Their classes are places in `classes_`.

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

    def fit(self, X: Images, y: ArrayLike | None = None) -> Self:
        recipe = self._resolved_recipe()
        if y is None and isinstance(X, Faces):
            X = X.training_side()
            y = X.labels
        labels = as_labels(y)
        check_training_size(len(labels))
        asked = Dataset.parse({"path": ".", "crop": self.crop, "size": self.size}, "FaceRecognizer")
        gallery = as_gallery(X, Framing.asked(asked.crop, asked.size), align=recipe.align)
        images = gallery.images
        if len(images) != len(labels):
            raise InputError(
                f"There are {len(images)} images but {len(labels)} labels. Pass one for each."
            )
        people, places = np.unique(labels, return_inverse=True)
        check_classes(people)
        described = build_descriptor(recipe).describe(with_variants(images, recipe.mirror))
        level: Level = "features" if described.ndim == 2 else "matrices"
        if self.metric and recipe.metrics[0].compares != level:
            raise InputError(f"The metric {self.metric} does not compare {level}. Name another.")
        pipeline = build_pipeline(recipe, self.random_state, level)
        pipeline[1:].fit(described, places.repeat(len(described) // len(images)))
        self.recipe_, self.framing_, self.whites_ = recipe, gallery.framing, gallery.whites
        self.classes_, self.pipeline_ = people, pipeline
        return self

    def class_scores(self, X: Images) -> Floats:  # type: ignore[override]
        scores = [
            self.pipeline_[1:].decision_function(sets) for sets in self._described(self._framed(X))
        ]
        return all_class_scores(np.concatenate(scores))

    def match_scores(self, X: Images) -> Floats:
        """Scores (images, people) in the order of `classes_`, on which one threshold can be set.

        They rank people as `predict` does. An enrolled image gets about 1, and a stranger little.
        """
        return self.match_framed(self._framed(X))

    def match_framed(self, images: Array) -> Floats:
        """`match_scores`, for grey images (n, h, w) that are framed as `framing_` says."""
        return np.concatenate([match_scores(self.pipeline_, s) for s in self._described(images)])

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write one HDF5 file. It holds biometric data, and no code."""
        check_is_fitted(self)
        if own := self.recipe_.descriptor or self.recipe_.metrics[0].reference:
            raise InputError(
                f"A model holds no code, so it cannot use {own}. Use GRCM and a built-in metric."
            )
        seed = int(self.random_state) if isinstance(self.random_state, int | np.integer) else None
        model = Model(
            self.recipe_, self.framing_, self.whites_, seed, self.classes_.tolist(), self.pipeline_
        )
        write_model(Path(path), model, overwrite)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read a file that `save` or `tksdl enroll` wrote."""
        recipe, framing, whites, seed, people, pipeline = read_model(Path(path))
        keys, metric = recipe.model_dump(include=set(RECIPE_KEYS)), recipe.metrics[0].name
        model = cls(keys, metric, crop=framing.crop, size=framing.shape, random_state=seed)
        model.recipe_, model.framing_, model.pipeline_ = recipe, framing, pipeline
        model.classes_, model.whites_ = as_labels(people), whites
        return model

    def _framed(self, X: Images) -> Array:
        check_is_fitted(self)
        return as_probes(X, self.framing_, self.whites_)

    def _described(self, images: Array) -> Iterable[Floats]:
        batches = (images[start : start + _BATCH] for start in range(0, len(images), _BATCH))
        return map(self.pipeline_["descriptor"].describe, batches)

    def _resolved_recipe(self) -> Recipe:
        if isinstance(self.recipe, Mapping) and not Recipe.names_its_base(self.recipe):
            raise InputError(
                "recipe: Say which built-in recipe supplies the other keys, as in "
                f"{ {'base': DEFAULT_RECIPE, **self.recipe} }. Use `base`: {' or '.join(RECIPES)}."
            )
        given = {
            key: getattr(self, key) for key in ("bandwidth", "n_atoms", "sparsity", "n_hidden")
        }
        changes = {k: v for k, v in (given | {"metrics": self.metric}).items() if v is not None}
        return Recipe.parse(self.recipe, "recipe").changed(**changes)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = False, True
        return tags
