"""Recipe → estimators. The workflow's stages read the same sections of a recipe."""

from typing import Any

from sklearn.pipeline import Pipeline

from tksdl import plugins
from tksdl.errors import InputError
from tksdl.features.custom import Descriptor
from tksdl.features.grcm import GRCM
from tksdl.features.transformer import ImageTransformer
from tksdl.geometry.adaptation import Adaptation
from tksdl.geometry.metrics import configured_metric
from tksdl.geometry.tensor_kernel import TensorKernel
from tksdl.learning.dictionary import KernelSDL
from tksdl.learning.seeding import seeded
from tksdl.settings.methods import Method
from tksdl.settings.model import Level
from tksdl.settings.recipes import Dictionary, Filters, Recipe, Regions


def build_pipeline(recipe: Recipe, random_state: Any = None, level: Level = "matrices") -> Pipeline:
    """With the recipe's first metric for descriptors of that level."""
    metric = recipe.metrics_for(level)[0]
    method = recipe.complete(Method.model_validate("tksdl"))
    steps: dict[str, Any] = {"descriptor": build_descriptor(recipe)}
    measure, kernel = configured_metric(**metric.model_dump()), recipe.kernel(metric.name)
    if recipe.adapts(metric.name):
        steps["adaptation"] = Adaptation(**recipe.adaptation())
        measure, kernel["n_views"] = "precomputed", 1
    steps |= {
        "kernel": TensorKernel(measure, **kernel),
        "dictionary": KernelSDL(**recipe.section(Dictionary)),
        "classifier": plugins.load(str(method.estimator))(**method.params),
    }
    return seeded(Pipeline(list(steps.items())), random_state)


def build_descriptor(recipe: Recipe) -> ImageTransformer:
    if recipe.ready_descriptors:
        raise InputError(f"{recipe.descriptor} describes no new image. Name a function instead.")
    if recipe.descriptor:
        return Descriptor(plugins.load(recipe.descriptor), recipe.params)
    return GRCM(**recipe.section(Filters), **recipe.section(Regions))
