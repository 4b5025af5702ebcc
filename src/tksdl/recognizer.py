"""Images → names, by a recipe."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.utils import check_consistent_length, column_or_1d
from sklearn.utils.validation import check_is_fitted

from tksdl import plugins
from tksdl.arrays import Floats
from tksdl.features.grcm import GRCM
from tksdl.features.images import as_images, with_variants
from tksdl.geometry.metrics import configured_metric
from tksdl.geometry.tensor_kernel import TensorKernel
from tksdl.learning.dictionary import KernelSDL
from tksdl.learning.labels import ScoringClassifier, all_class_scores
from tksdl.learning.seeding import seeded
from tksdl.settings.methods import Method
from tksdl.settings.recipes import Dictionary, Filters, Recipe, Regions


def build_pipeline(recipe: Recipe) -> Pipeline:
    """The recipe's estimators, with its first metric. The workflow reads the same sections."""
    metric = recipe.metrics[0]
    method = recipe.complete(Method.model_validate("tksdl"))
    return make_pipeline(
        GRCM(**recipe.section(Filters), **recipe.section(Regions)),
        TensorKernel(configured_metric(**metric.model_dump()), **recipe.kernel(metric.name)),
        KernelSDL(**recipe.section(Dictionary)),
        plugins.load(str(method.estimator))(**method.params),
    )


class FaceRecognizer(ScoringClassifier):
    """Recognise faces from a few images a person: GRCM, tensor kernel, dictionary and ELM.

    Parameters
    ----------
    recipe : a built-in recipe's name, or a mapping of recipe keys as in a config.
    metric : "airm", "lerm", "chol", "prmhd" or "frob". None is the recipe's own.
    bandwidth, n_atoms, sparsity, n_hidden : the paper's γ, b, λ and h. None is the recipe's own.
    random_state : seeds the ELM.

    Attributes
    ----------
    recipe_ : the settings in use.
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
        recipe: str | Mapping[str, Any] = "paper",
        metric: str | None = None,
        *,
        bandwidth: float | None = None,
        n_atoms: int | None = None,
        sparsity: float | None = None,
        n_hidden: int | None = None,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.recipe = recipe
        self.metric = metric
        self.bandwidth = bandwidth
        self.n_atoms = n_atoms
        self.sparsity = sparsity
        self.n_hidden = n_hidden
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        recipe = self._resolved_recipe()
        images, labels = as_images(X), column_or_1d(y)
        check_consistent_length(images, labels)
        rows = with_variants(images, recipe.mirror)
        pipeline = seeded(build_pipeline(recipe), self.random_state)
        self.pipeline_ = pipeline.fit(rows, labels.repeat(len(rows) // len(images)))
        self.recipe_, self.classes_ = recipe, pipeline.classes_
        return self

    def class_scores(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return all_class_scores(self.pipeline_.decision_function(X))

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
