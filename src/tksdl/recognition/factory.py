"""Recipe → estimators. The workflow's stages read the same sections of a recipe."""

from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from tksdl import plugins
from tksdl.arrays import Floats
from tksdl.errors import InputError
from tksdl.features.custom import Descriptor
from tksdl.features.grcm import GRCM
from tksdl.features.transformer import ImageTransformer
from tksdl.geometry.metrics import configured_metric
from tksdl.geometry.tensor_kernel import TensorKernel
from tksdl.learning.dictionary import KernelSDL
from tksdl.learning.labels import all_class_scores
from tksdl.learning.seeding import seeded
from tksdl.settings.methods import Method
from tksdl.settings.model import Level
from tksdl.settings.recipes import Dictionary, Filters, Recipe, Regions


def build_pipeline(recipe: Recipe, random_state: Any = None, level: Level = "matrices") -> Pipeline:
    """With the recipe's first metric for descriptors of that level."""
    metric = recipe.metrics_for(level)[0]
    method = recipe.complete(Method.model_validate("tksdl"))
    kernel = TensorKernel(configured_metric(**metric.model_dump()), **recipe.kernel(metric.name))
    steps = {
        "descriptor": build_descriptor(recipe),
        "kernel": kernel,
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


def match_scores(pipeline: Pipeline, sets: Floats) -> Floats:
    """Scores (sets, people) that compare between images: about 1 for an enrolled image.

    The classifier only ranks people, and in a small gallery it is as sure of a stranger as of a
    member. So its best output is averaged with how near the image is to the gallery at all, and
    the other people trail by as much as their outputs do.
    """
    kernel = pipeline["kernel"].transform(sets)
    outputs = all_class_scores(pipeline[-2:].decision_function(kernel))
    outputs = outputs * np.sqrt(kernel.shape[1] / outputs.shape[1])  # undoes the targets' scaling
    squares = -pipeline["kernel"].bandwidth_ * np.log(np.maximum(kernel.max(axis=1), 1e-300))
    nearness = 1 - np.sqrt(squares / pipeline["kernel"].median_square_)
    best = outputs.max(axis=1, keepdims=True)
    return (best + nearness[:, None]) / 2 - (best - outputs)
