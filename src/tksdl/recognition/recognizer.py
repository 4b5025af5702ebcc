"""Images → names, by a recipe."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from tksdl.arrays import Array, Floats, even_slices
from tksdl.datasets.faces import Faces
from tksdl.datasets.given import Images, as_gallery, as_newcomers, as_probes
from tksdl.errors import InputError
from tksdl.faces.framing import Framing
from tksdl.learning.labels import ScoringClassifier, as_labels, check_classes
from tksdl.limits import MAX_ENROLLED_IMAGES, MAX_TRAINING_IMAGES, check_training_size
from tksdl.recognition.descriptors import LogVectors, descriptors_for
from tksdl.recognition.earlier_models import earlier_scores, is_earlier, with_people
from tksdl.recognition.matching import match_scores, stranger_scores, threshold
from tksdl.recognition.model_file import Origin, read_model, write_model
from tksdl.recognition.model_format import RECIPE_KEYS, Model
from tksdl.recognition.roster import Roster
from tksdl.recognition.training import outputs_for, trained
from tksdl.settings.datasets import Dataset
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
    random_state : seeds a random ELM, such as that of `paper`.

    Attributes
    ----------
    recipe_, framing_, whites_ : the settings in use, and how an image is framed and scaled.
    min_score_ : a face whose best of the `match_scores` is below this is likely a stranger's.
    roster_ : each enrolled photo's descriptor, person and name.
    pipeline_ : the fitted estimators. Their classes are places in `classes_`.

    Examples
    --------
    >>> from tksdl import load_dataset
    >>> faces = load_dataset("orl")
    >>> model = FaceRecognizer(random_state=0).fit(faces.images[::10], faces.labels[::10])
    >>> model.predict(faces.images[[12, 25]]).tolist()
    ['s2', 's3']
    """

    _origin: Origin | None = None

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

    def fit(
        self, X: Images, y: ArrayLike | None = None, *, background: Faces | None = None
    ) -> Self:
        """`background` is a data set of other people, which shows how one person's images vary."""
        recipe = self._resolved_recipe()
        X, labels = _labelled(X, y)
        check_training_size(len(labels), self.most_images(recipe))
        _check_background(background, recipe)
        asked = Dataset.parse({"path": ".", "crop": self.crop, "size": self.size}, "FaceRecognizer")
        gallery = as_gallery(X, Framing.asked(asked.crop, asked.size), align=recipe.align)
        check_classes(np.unique(labels))
        roster = Roster.of(_with_labels(gallery, labels), descriptors_for(recipe), background)
        if self.metric and recipe.metrics[0].compares != (level := roster.kind.level):
            raise InputError(f"The metric {self.metric} does not compare {level}. Name another.")
        self._learn(roster)
        self.recipe_, self.framing_, self.whites_ = recipe, gallery.framing, gallery.whites
        self._origin = None
        return self

    def add(self, X: Images, y: ArrayLike | None = None) -> Self:
        """Enroll more images, of new people or of known ones. One that it has is skipped."""
        roster = self._changeable()
        X, labels = _labelled(X, y)
        check_training_size(len(roster) + len(labels), self.most_images(self.recipe_))
        more = _with_labels(as_newcomers(X, self.framing_, self.whites_), labels)
        check_classes(np.unique(as_labels([*roster.labels.tolist(), *labels.tolist()])))
        return self._learn(roster.joined(Roster.of(more, roster.kind)))

    def remove(self, names: Iterable[Any]) -> Self:
        """Forget these people, and the photos with these names. All else is learned anew."""
        roster = self._changeable()
        lone = isinstance(names, str | bytes) or not isinstance(names, Iterable)
        rest = roster.only(~roster.named([names] if lone else names))
        if len(rest.labels) < 2:
            raise InputError(
                "That would leave fewer than two people, and a model needs two. "
                "Add others first, or delete the model."
            )
        return self._learn(rest)

    def _changeable(self) -> Roster:
        check_is_fitted(self)
        return with_people(self.pipeline_, self.roster_)

    def _learn(self, roster: Roster) -> Self:
        pipeline, strangers = trained(roster, self.random_state), stranger_scores(roster)
        self.roster_, self.classes_, self.pipeline_ = roster, roster.labels, pipeline
        self.stranger_scores_, self.min_score_ = strangers, threshold(strangers, roster)
        return self

    def class_scores(self, X: Images) -> Floats:  # type: ignore[override]
        batches = self.described(self._framed(X))
        return np.concatenate([outputs_for(self.pipeline_, self.roster_, rows) for rows in batches])

    def match_scores(self, X: Images) -> Floats:
        """Scores (images, people) in the order of `classes_`, to compare with `min_score_`.

        They rank people as `predict` does. An enrolled image gets 1, and a stranger about 0.
        """
        return np.concatenate([self.match_described(r) for r in self.described(self._framed(X))])

    def described(self, images: Array) -> Iterator[Array]:
        """Batches of descriptors, of grey images (n, h, w) that are framed as `framing_` says."""
        for rows in even_slices(len(images), _BATCH):
            yield self.roster_.kind.describe(images[rows], training=False)[:, 0]

    def match_described(self, rows: Array) -> Floats:
        if is_earlier(self.roster_):
            return earlier_scores(self.pipeline_, self.roster_, rows)
        return match_scores(self.roster_, rows, outputs_for(self.pipeline_, self.roster_, rows))

    @staticmethod
    def most_images(recipe: Recipe) -> int:
        """Only some settings grow in step with the gallery."""
        grows = (
            isinstance(descriptors_for(recipe), LogVectors) and recipe.classifier == "kernel_elm"
        )
        return MAX_ENROLLED_IMAGES if grows else MAX_TRAINING_IMAGES

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write one HDF5 file. It holds biometric data, and no code."""
        check_is_fitted(self)
        if own := self.recipe_.descriptor or self.recipe_.metrics[0].reference:
            raise InputError(
                f"A model holds no code, so it cannot use {own}. Use GRCM and a built-in metric."
            )
        seed = int(self.random_state) if isinstance(self.random_state, int | np.integer) else None
        fitted = self.roster_, self.pipeline_, self.min_score_
        model = Model(self.framing_, self.whites_, seed, *fitted)
        self._origin = write_model(Path(path), model, overwrite, self._origin)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read a file that `save` or `tksdl enroll` wrote."""
        (framing, whites, seed, roster, pipeline, min_score), origin = read_model(Path(path))
        recipe = roster.kind.recipe
        keys, metric = recipe.model_dump(include=set(RECIPE_KEYS)), recipe.metrics[0].name
        model = cls(keys, metric, crop=framing.crop, size=framing.shape, random_state=seed)
        model.recipe_, model.framing_, model.whites_ = recipe, framing, whites
        model.roster_, model.classes_, model.pipeline_ = roster, roster.labels, pipeline
        model.min_score_, model._origin = min_score, origin
        return model

    def _framed(self, X: Images) -> Array:
        check_is_fitted(self)
        return as_probes(X, self.framing_, self.whites_)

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


def _labelled(X: Images, y: ArrayLike | None) -> tuple[Images, Array]:
    if y is None and isinstance(X, Faces):
        return (side := X.training_side()), as_labels(side.labels)
    if y is None:
        raise InputError("The images have no labels. Pass a list with one for each.")
    return X, as_labels(y)


def _with_labels(faces: Faces, labels: Array) -> Faces:
    if len(faces.images) != len(labels):
        raise InputError(
            f"There are {len(faces.images)} images but {len(labels)} labels. Pass one for each."
        )
    return replace(faces, labels=labels)


def _check_background(background: Faces | None, recipe: Recipe) -> None:
    if background is not None and not isinstance(background, Faces):
        raise InputError("A background is a labelled data set. Pass `load_dataset(path)`.")
    if background and not (recipe.whitening and isinstance(descriptors_for(recipe), LogVectors)):
        raise InputError(
            f"The recipe {recipe.name} cannot learn from a background: that takes `whitening`, "
            "GRCM and the metric lerm. Use `robust`, or leave the background out."
        )
