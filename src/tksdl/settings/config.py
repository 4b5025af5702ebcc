"""A run's config. This model alone holds the defaults; config/README.md is written from it."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from tksdl.settings.datasets import ORL, Dataset
from tksdl.settings.methods import DEFAULT_METHODS, Method
from tksdl.settings.metrics import METRICS, MetricSettings
from tksdl.settings.model import (
    AnyCase,
    Count,
    Level,
    Name,
    NonNegative,
    Number,
    OneOrMore,
    Positive,
    Settings,
    suggest,
)
from tksdl.settings.protocols import Degradations
from tksdl.settings.recipes import ANY_METRIC, Recipe
from tksdl.text import slug

_RESULT_FOLDERS = ("cache", "data", "export", "figures", "logs", "reference", "tables")


class Sweeps(Settings):
    bandwidth: OneOrMore[Positive] | None = None
    """Values of γ."""
    bandwidth_scale: OneOrMore[Positive] | None = None
    """Values of γ, as multiples of the median squared distance."""
    n_atoms: OneOrMore[Count] | None = None
    """Values of b."""
    sparsity: OneOrMore[NonNegative] | None = None
    """Values of λ."""
    sparsity_scale: OneOrMore[NonNegative] | None = None
    """Values of λ, as multiples of the codes' root mean square."""
    n_hidden: OneOrMore[Count] | None = None
    """Values of h."""

    @model_validator(mode="after")
    def _has_values(self) -> Self:
        if not self.model_dump(exclude_none=True):
            raise ValueError("List values for a setting, as in `n_atoms: [40, 80]`.")
        return self


class Klda(Settings):
    age_groups: Annotated[OneOrMore[Count], AfterValidator(sorted)] | None = None
    """The last age in each group but the oldest, as in `[25, 50]`. With these, a run is the age
    experiment on its first data set. `null` shows three ORL people instead."""
    pooling: Annotated[Literal["max", "std"], AnyCase] = "max"
    """How BIF pools each window: `max` or `std`."""


class Config(Settings):
    datasets: OneOrMore[Dataset] = Field([ORL], validate_default=True)
    """Each is `orl`, a path, or a mapping of the data set keys."""
    recipes: OneOrMore[Recipe] = Field(["paper", "robust"], validate_default=True)
    """Each is a built-in recipe's name, or a mapping of the recipe keys."""
    methods: OneOrMore[Method] = Field(DEFAULT_METHODS, validate_default=True)
    """Each is a method's name, or a mapping of the method keys."""
    metrics: OneOrMore[MetricSettings] | None = None
    """Each is a metric's name, or a mapping of the metric keys. `null` is each recipe's own.
    Vectors get `euclidean` unless a metric for vectors is listed."""
    train_sizes: Annotated[OneOrMore[Count], AfterValidator(sorted)] = [1, 2, 3, 4, 5]
    """Training images a person. The rest are tested."""
    splits: Count = 50
    """Random splits for each training size."""
    seed: Annotated[int, Field(ge=0), Number] = 0
    """Seeds the splits, the ELMs and the bootstrap."""
    strangers: Annotated[NonNegative, Field(lt=1)] = 0.25
    """For [open-set identification](../docs/protocols.md#strangers), every tenth split is run again
    with this share of the people held out of training."""
    degradations: Degradations = Degradations(
        blur=[1, 2, 3], noise=[5, 15], resolution=[2, 4], occlusion=[0.1, 0.3], shift=[2, 4]
    )
    """What the target `degraded` does to the test images, one level at a time."""
    sweeps: Sweeps = Sweeps(
        bandwidth_scale=[0.125, 0.5, 2, 8, 32],
        n_atoms=[10, 20, 40, 80, 120],
        sparsity_scale=[0, 0.1, 0.25, 0.5, 1],
        n_hidden=[30, 100, 300, 1000, 3000],
    )
    """What the target `sweeps` varies, one setting at a time."""
    klda: Klda = Klda()
    """What the target `klda` shows."""
    experiment: Name | None = None
    """A sub-folder of `results` for this run's tables, figures and report. The cache is shared."""

    @model_validator(mode="before")
    @classmethod
    def _recipe_keys_are_in_recipes(cls, given: Any) -> Any:
        for key in Recipe.model_fields.keys() - cls.model_fields.keys():
            if key in given:
                example = f"recipes: [{{base: paper, {key}: {given[key]}}}]"
                raise ValueError(f"`{key}` belongs in a recipe, as in `{example}`.")
        return given

    def metrics_of(self, recipe: Recipe, level: Level = "matrices") -> list[MetricSettings]:
        asked = [metric for metric in self.metrics or [] if metric.compares == level]
        return asked or recipe.metrics_for(level)

    def sweep_recipes(self, recipe: Recipe) -> list[tuple[str, Any, Recipe]]:
        """Each swept setting and value, and the recipe with it. A scale replaces a fixed γ or λ."""
        return [
            (key, value, recipe.changed(**{key.removesuffix("_scale"): None} | {key: value}))
            for key, values in self.sweeps.model_dump(exclude_none=True).items()
            for value in sorted(values)
        ]

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.experiment and slug(self.experiment).lower() in _RESULT_FOLDERS:
            raise ValueError(
                f"`{self.experiment}` is a folder of `results`. Rename the experiment."
            )
        for recipe in self.recipes:
            known = [*METRICS, *(metric.name.lower() for metric in self.metrics_of(recipe))]
            for name in recipe.bandwidth.keys() - {ANY_METRIC, *known}:
                raise ValueError(f"`bandwidth` names `{name}`, no metric. {suggest(name, known)}")
        return self
