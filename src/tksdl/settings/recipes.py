"""A recipe: every setting between an image and its label, grouped by the stage that reads it."""

import inspect
import math
from annotationlib import Format
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from tksdl import plugins
from tksdl.features.regions import PAPER_REGIONS, grid_shapes
from tksdl.settings.methods import Method
from tksdl.settings.metrics import MetricSettings
from tksdl.settings.model import (
    AnyCase,
    Count,
    Level,
    Name,
    NonNegative,
    OneOrMore,
    PaperTable,
    Positive,
    Settings,
    lower_case,
    suggest,
)
from tksdl.text import user_path

# What each recipe changes in the defaults below.
RECIPES: dict[str, dict[str, Any]] = {
    "paper": {},
    "robust": {
        "align": True,
        "resize_to": 96,
        "views": ["pixels", "detail"],
        "n_scales": 4,
        "sigma": 5.0,
        "kernel_size": 17,
        "zero_mean": True,
        "border": "edge",
        "stride": 2,
        "local_contrast": 0.75,
        "even_scales": True,
        "regions": ["7x3"],
        "overlap": ["pixels"],
        "with_mean": True,
        "ridge": 0.02,
        "mirror": True,
        "damping": 3.0,
        "whitening": 0.5,
        "variants": ["soft", "noisy", "blocky", "shaded", "sunglasses"],
        "metrics": ["lerm"],
        "fusion": "root_sum_square",
        "bandwidth_scale": 32.0,
        "n_atoms": 2000,
        "sparsity_scale": 0.0,
        "classifier": "kernel_elm",
        "n_hidden": 2000,
        "elm_ridge": 0.01,
    },
}

DEFAULT_RECIPE = "robust"
ANY_METRIC = "*"
View = Annotated[Literal["pixels", "detail"], AnyCase]


def _per_metric(value: Any) -> Any:
    if isinstance(value, dict):
        return {lower_case(metric): gamma for metric, gamma in value.items()}
    return {} if value is None else {ANY_METRIC: value}


def _height_and_width(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else (value, value)


def _grids(regions: list[str]) -> list[str]:
    return [f"{rows}x{columns}" for rows, columns in grid_shapes(regions)]


class Filters(Settings):
    n_scales: Count = 5
    """Gabor scales."""
    n_orientations: Count = 8
    """Gabor orientations."""
    max_frequency: Positive = math.pi / 2
    """k_max, the finest scale's frequency in radians a pixel."""
    spacing: Positive = math.sqrt(2)
    """f, the ratio between neighbouring scales."""
    sigma: Positive = 2 * math.pi
    """σ, the envelope's width in radians of the wave."""
    kernel_size: Annotated[tuple[Count, Count], BeforeValidator(_height_and_width)] = (21, 21)
    """The filters' side in pixels, or `[height, width]`."""
    zero_mean: bool = False
    """Whether each filter sums to exactly zero, and so ignores brightness."""
    resize_to: Annotated[Count, Field(le=320)] | None = None
    """Resize each image to about this many pixels squared, but to at most twice its size."""
    views: OneOrMore[View] = ["pixels"]
    """What is filtered: `pixels`, or their logarithm's fine `detail`."""
    border: Annotated[Literal["zeros", "edge"], AnyCase] = "zeros"
    """What lies beyond the image: `zeros`, or its `edge` repeated."""
    stride: Count = 1
    """Keep the responses at every so many pixels."""
    local_contrast: Annotated[NonNegative, Field(le=1)] | None = None
    """If set, the responses' square roots are divided by their mean at the pixel to this power, and
    by their mean in the image to the rest of 1."""
    even_scales: bool = False
    """Whether each scale's responses get the same strength in the image."""


class Regions(Settings):
    regions: Annotated[OneOrMore[str], AfterValidator(_grids)] = list(PAPER_REGIONS)
    """Grids as `ROWSxCOLUMNS`; each cell is a region. The default is whole, left, right, top and
    bottom."""
    overlap: list[View] = []
    """The views whose regions are larger, and share half with each neighbour."""
    ridge: Positive = 1e-4
    """Added to each covariance's diagonal."""
    with_mean: bool = False
    """Whether to fold each region's mean into its matrix."""


class Dictionary(Settings):
    n_atoms: Count | None = None
    """b, the dictionary's size. `null` is three a person, as in the paper: 120 for ORL."""
    sparsity: NonNegative | None = None
    """λ of Eq. 22. `null` learns it from each split's training codes."""
    sparsity_scale: NonNegative = 0.1
    """The learned λ is this x the root mean square of the centred training codes."""


class Recipe(Dictionary, Regions, Filters):
    name: Name
    """Its name in the tables. Left out, it is the base's, with `-changed` if that is so."""
    base: Annotated[str, AnyCase] = "paper"
    """The built-in recipe that supplies the keys you leave out."""
    reproduces: PaperTable | None = None
    """`table2`, `table3` or `table4`: the paper's table whose settings these are. Its figures then
    stand beside ours, on a data set that says the same. `paper`, unchanged, has `table2`."""
    descriptor: str | None = None
    """[In place of GRCM](../docs/comparison.md#descriptors): `file.py:function`, from one image to
    a vector, a matrix or a set of matrices; or an `.npz` of ready descriptors."""
    params: dict[str, Any] = {}
    """Keyword arguments for `descriptor`."""
    align: bool = False
    """Whether [loose head crops](../docs/your-data.md#framing) are cropped to the face, as photos
    are."""
    mirror: bool = False
    """Whether to train on each image's mirror image too."""
    damping: NonNegative = 0.0
    """A region that lies r times too far from the training mean is divided by r to this power.
    This or `whitening` makes GRCM under `lerm` [adapt](../docs/method.md#adaptation)."""
    whitening: NonNegative = 0.0
    """How strongly to ignore the ways in which one person's images vary."""
    variants: list[
        Annotated[Literal["soft", "noisy", "blocky", "shaded", "sunglasses"], AnyCase]
    ] = []
    """Damage to the training images that `whitening` learns to ignore too: `soft`, `noisy`,
    `blocky`, `shaded` or `sunglasses`."""
    metrics: OneOrMore[MetricSettings] = [
        MetricSettings(name=name) for name in ("prmhd", "airm", "lerm", "chol", "frob")
    ]
    """What a run compares unless it sets `metrics`. The first is the one `FaceRecognizer` uses."""
    fusion: Annotated[Literal["sum_minus_max", "root_sum_square"], AnyCase] = "sum_minus_max"
    """How the regions' distances combine: `sum_minus_max` (Eq. 5) or `root_sum_square`."""
    bandwidth: Annotated[dict[str, Positive], BeforeValidator(_per_metric)] = {}
    """γ of Eq. 13: one number, or one for each metric, as in `{airm: 490}`. Left out, it is learned
    from each split's training images."""
    bandwidth_scale: Positive = 2.0
    """The learned γ is this x the median squared distance between training images."""
    weight_power: NonNegative = 4.0
    """A view's weight is this power of how well it separates the training people.
    0 weighs all alike."""
    classifier: Annotated[Literal["elm", "kernel_elm", "svm"], AnyCase] = "elm"
    """What classifies the codes: `elm`; `kernel_elm`, whose neurons sit on training codes and so
    are not random; or `svm`, a linear SVM."""
    n_hidden: Count = 1000
    """h, the ELM's neurons."""
    elm_ridge: Positive = 0.1
    """The ELM's ridge, as a share of the mean squared length of the activations."""
    draws: Count = 5
    """Random ELMs trained on each split. The CRR is their mean."""
    svm_c: Positive = 1.0
    """The SVM's C."""

    @classmethod
    def from_word(cls, word: str) -> dict[str, Any]:
        return {"name": lower_case(word), "base": word}

    @classmethod
    def expand(cls, given: dict[str, Any]) -> dict[str, Any]:
        name = lower_case(str(given.get("name")))
        base = lower_case(str(given.get("base", name if name in RECIPES else "paper")))
        if base not in RECIPES:
            raise ValueError(f"`{base}` is no built-in recipe. {suggest(base, list(RECIPES))}")
        unchanged = given.keys() <= {"name", "base", "metrics", "reproduces"}
        implied = {
            "name": base if unchanged else f"{base}-changed",
            "reproduces": "table2" if unchanged and base == "paper" else None,
        }
        return implied | RECIPES[base] | given | {"base": base}

    @staticmethod
    def names_its_base(given: Mapping[str, Any]) -> bool:
        keys = {lower_case(key): lower_case(value) for key, value in given.items()}
        return "base" in keys or keys.get("name") in RECIPES

    @property
    def ready_descriptors(self) -> Path | None:
        named = self.descriptor and self.descriptor.lower().endswith(".npz")
        return user_path(str(self.descriptor)) if named else None

    @model_validator(mode="after")
    def _descriptor_takes_its_params(self) -> Self:
        if self.descriptor and not self.ready_descriptors:
            function = plugins.load(self.descriptor)
            with plugins.blamed(f"{self.descriptor} cannot be called with an image and `params`"):
                # Compiled functions may have no signature.
                if inspect.isfunction(function):
                    signature = inspect.signature(function, annotation_format=Format.STRING)
                    signature.bind("image", **self.params)
        elif self.params:
            raise ValueError("`params` are for a `descriptor` function. Name one, or remove them.")
        return self

    def metrics_for(self, level: Level) -> list[MetricSettings]:
        """Its metrics that suit such descriptors, or else the usual one."""
        usual = MetricSettings(name="euclidean" if level == "features" else "lerm")
        return [metric for metric in self.metrics if metric.compares == level] or [usual]

    def changed(self, **settings: Any) -> Recipe:
        return Recipe.parse(self.model_dump() | settings, "recipe")

    def section(self, section: type[Settings]) -> dict[str, Any]:
        """The settings that one stage reads, under its estimator's parameter names."""
        return self.model_dump(include=set(section.model_fields))

    def kernel(self, metric: str) -> dict[str, Any]:
        """`TensorKernel`'s parameters, but for the metric. Only GRCM has views."""
        bandwidth = self.bandwidth.get(metric.lower(), self.bandwidth.get(ANY_METRIC))
        return self.model_dump(include={"fusion", "bandwidth_scale", "weight_power"}) | {
            "bandwidth": bandwidth,
            "n_views": 1 if self.descriptor else len(self.views),
        }

    def adapts(self, metric: str) -> bool:
        return bool(self.damping or self.whitening) and metric == "lerm" and not self.descriptor

    def adaptation(self) -> dict[str, Any]:
        """`Adaptation`'s parameters."""
        own = self.model_dump(include={"damping", "whitening", "weight_power"})
        return own | {"n_views": len(self.views)}

    def complete(self, method: Method, *, kept: bool = True) -> Method:
        """The method, with this recipe's classifier if it names none. An ELM that is not `kept`
        can be a quick one.
        """
        if method.estimator:
            return method
        keys = {"svm_c"} if self.classifier == "svm" else {"n_hidden", "elm_ridge"}
        draws = self.draws if self.classifier == "elm" else 1
        name = "quick_elm" if self.classifier == "elm" and not kept else self.classifier
        estimator = f"tksdl.learning.classifiers:{name}"
        params = self.model_dump(include=keys)
        return method.model_copy(update={"estimator": estimator, "params": params, "draws": draws})
