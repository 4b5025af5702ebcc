"""The rows that a config asks for, and the steps that make them."""

import importlib
import os
import pkgutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from tksdl.datasets.npz import read_npz
from tksdl.datasets.sources import kind_of, level_of, source_files
from tksdl.errors import InputError
from tksdl.pipeline.keys import code_digest, content_digest, digest, remembered
from tksdl.pipeline.stage import CACHE, RESULTS, WHERE, Output, Settings, Stage
from tksdl.plugins import blamed, load, reference_to
from tksdl.settings.config import Config
from tksdl.settings.datasets import ORL, Dataset
from tksdl.settings.methods import DEFAULT_METHODS, METHODS, Method
from tksdl.settings.metrics import METRICS, MetricSettings
from tksdl.settings.model import Level
from tksdl.settings.recipes import Recipe
from tksdl.text import slug, user_path

# The levels at which a method can take the samples or descriptors themselves, with no metric.
_TAKES = {
    "pixels": ("images", "features"),
    "images": ("images",),
    "features": ("features",),
    "matrices": ("matrices",),
}


@cache
def all_stages() -> dict[str, Stage]:
    """Whatever a module in `stages/` declares, alone or in a list."""
    found = pkgutil.iter_modules(
        [str(Path(__file__).with_name("stages"))], f"{__package__}.stages."
    )
    values = (v for module in found for v in vars(importlib.import_module(module.name)).values())
    listed = (each for value in values for each in (value if type(value) is list else [value]))
    return {stage.name: stage for stage in listed if isinstance(stage, Stage)}


@dataclass(frozen=True, eq=False)
class Row:
    """One row of the tables. An output sees a row with only its data set, or with none."""

    plan: Plan
    dataset: Dataset
    recipe: Recipe
    method: Method
    metric: MetricSettings | None = None
    described: bool = False  # whether the recipe plays a part
    degraded: bool = False
    sweep: dict[str, Any] = field(default_factory=dict)
    _steps: dict[str, Step] = field(default_factory=dict, init=False)

    @property
    def config(self) -> Config:
        return self.plan.config

    @property
    def has_grcm(self) -> bool:
        return self.described and not self.recipe.descriptor and self.data.level == "images"

    @property
    def adapts(self) -> bool:
        return self.has_grcm and self.metric is not None and self.recipe.adapts(self.metric.name)

    @property
    def data(self) -> Data:
        return self.plan.data(self.dataset)

    @property
    def names(self) -> dict[str, Any]:
        return {
            "dataset": self.dataset.name,
            "recipe": self.recipe.name if self.described else "",
            "method": self.method.name,
            "metric": self.metric.name if self.metric else "",
        } | self.sweep

    @property
    def reproduces(self) -> str | None:
        """The paper's table, if the data, the recipe and the method all claim to be its own."""
        same = not self.described or self.recipe.reproduces == self.dataset.reproduces
        return self.dataset.reproduces if same and self.method.is_built_in else None

    def step(self, stage: str) -> Step:
        """Distances that adapt differ by split, so one stage stands for them and for the kernel."""
        stage = "adapted" if stage in ("distances", "kernel") and self.adapts else stage
        return self._steps.setdefault(stage, Step(all_stages()[stage], self))

    def samples(self) -> Step:
        return self.step("degraded_images" if self.degraded else "images")

    def descriptors(self) -> Step:
        return self.step("grcm" if self.has_grcm else "descriptors")

    def describe(self) -> dict[str, Any]:
        """As plain data, for run.json and the outputs."""
        lineage = self.step("predictions").lineage
        folders = {stage: str(step.folder) for stage, step in lineage.items()}
        return {"names": self.names, "input": self.method.input, "folders": folders}


@dataclass(frozen=True, eq=False)
class Step:
    """A stage with one choice of settings. Equal steps get equal names, and so share their work."""

    stage: Stage
    row: Row

    @cached_property
    def settings(self) -> Settings:
        return self.stage.settings(self.row)

    @cached_property
    def inputs(self) -> dict[str, Step | list[Step]]:
        declared = self.stage.parents
        return dict(declared(self.row) if callable(declared) else _by_name(self.row, declared))

    @cached_property
    def parents(self) -> list[Step]:
        return [s for x in self.inputs.values() for s in (x if isinstance(x, list) else [x])]

    @cached_property
    def key(self) -> str:
        references = filter(None, [reference_to(self.stage.run), *self.stage.uses(self.row)])
        code = [*map(code_digest, references), self.row.plan.rule_digest(self.stage.name)]
        settings = {name: value for name, value in self.settings.items() if name != WHERE}
        texts = (text for text in settings.get("params", {}).values() if isinstance(text, str))
        code += [file_digest(text) for text in texts if os.path.isfile(text)]  # noqa: PTH113
        return digest([self.stage.name, settings, code, [step.key for step in self.parents]])

    @cached_property
    def name(self) -> str:
        labels = (step.stage.label(step.row) for step in self.lineage.values())
        return "-".join([*(slug(label) for label in labels if label), self.key])

    @property
    def folder(self) -> Path:
        return CACHE / self.stage.name / self.name

    @cached_property
    def lineage(self) -> dict[str, Step]:
        """This step and all that it comes from, by stage."""
        above = {stage: step for parent in self.parents for stage, step in parent.lineage.items()}
        return above | {self.stage.name: self}

    @property
    def all_settings(self) -> dict[str, Settings]:
        return {stage: step.settings for stage, step in self.lineage.items()}


def _by_name(row: Row, names: Iterable[str]) -> dict[str, Step]:
    return {name: row.step(name) for name in names}


def steps_of(rows: Iterable[Row], *stages: str) -> list[Step]:
    """Each step in these stages that the rows' predictions come from, once."""
    lineages = [row.step("predictions").lineage for row in rows]
    found = {
        (s, lineage[s].name): lineage[s] for lineage in lineages for s in stages if s in lineage
    }
    return list(found.values())


@dataclass(frozen=True, eq=False)
class Data:
    """What is known of a data set before it is decoded."""

    dataset: Dataset

    @cached_property
    def level(self) -> Level:
        return level_of(self.dataset)

    @cached_property
    def files(self) -> list[Path]:
        return source_files(self.dataset)

    @cached_property
    def content(self) -> str:
        """Where the data lies plays no part."""
        location, kind = self.dataset.location, kind_of(self.dataset)
        root = location if kind == "folder" else location.parent
        names = (p.relative_to(root) if p.is_relative_to(root) else p for p in self.files)
        return digest([kind, content_digest(dict(zip(map(str, names), self.files, strict=True)))])

    def descriptor_shape(self, recipe: Recipe) -> list[int] | None:
        """Of a recipe's own descriptor. It decides which metrics apply, so one image is tried."""
        if not recipe.descriptor or self.level != "images":
            return None
        if ready := recipe.ready_descriptors:
            return remembered(file_digest(str(ready)), lambda: read_npz(ready)[0].shape[1:])

        def try_one() -> tuple[int, ...]:
            from tksdl.datasets.loading import first_face
            from tksdl.features.custom import Descriptor

            image = first_face(self.dataset)
            with blamed(f"The descriptor {recipe.descriptor} failed"):
                function = load(str(recipe.descriptor))
                return Descriptor(function, recipe.params).describe(image[None]).shape[1:]

        code = code_digest(recipe.descriptor)
        return remembered([self.content, repr(self.dataset), code, recipe.params], try_one)

    def descriptor_level(self, recipe: Recipe) -> Level:
        if self.level != "images":
            return self.level
        return "features" if len(self.descriptor_shape(recipe) or ()) == 1 else "matrices"


def file_digest(file: str) -> str:
    if not user_path(file).is_file():
        raise InputError(f"{file} is not a file. Check the path.")
    return content_digest({"": user_path(file)})


class Plan:
    def __init__(self, config: Config, rule_digest: Callable[[str], str]) -> None:
        self.config, self.rule_digest = config, rule_digest
        self.folder = RESULTS / slug(config.experiment) if config.experiment else RESULTS
        self._data: dict[str, Data] = {}
        self.datasets = {slug(dataset.name): self.on(dataset) for dataset in config.datasets}
        self.whole = self.on(config.datasets[0])
        self.results = [row for each in self.datasets.values() for row in self._results(each)]
        self.sweeps = [row for each in self.datasets.values() for row in self._sweeps(each)]
        self.degraded = [replace(r, degraded=True) for r in self.results if self._degrades(r)]
        self._check_all_apply()

    def on(self, dataset: Dataset) -> Row:
        return Row(self, dataset, self.config.recipes[0], Method.model_validate("tksdl"))

    def data(self, dataset: Dataset) -> Data:
        return self._data.setdefault(repr(dataset), Data(dataset))

    def results_of(self, dataset: Dataset) -> list[Row]:
        return [row for row in self.results if row.dataset is dataset]

    def caveat(self, dataset: Dataset) -> str:
        """What must stand beside any figure of this data set."""
        is_orl = dataset.path == ORL or dataset.reproduces == "table2"
        tuned = any(
            row.described and row.recipe.base == "robust" for row in self.results_of(dataset)
        )
        return "The settings of the recipe robust were chosen on ORL." if is_orl and tuned else ""

    def first_metric(self, row: Row) -> bool:
        """Whether the row has no metric, or its recipe's first."""
        return row.metric in (None, self._metrics(row, row.recipe)[0])

    def outputs(self) -> Iterator[Step]:
        for stage in all_stages().values():
            if isinstance(stage, Output):
                rows = self.datasets.values() if stage.for_each_dataset else [self.whole]
                yield from (row.step(stage.name) for row in rows)

    @cached_property
    def steps(self) -> dict[str, Step]:
        """Those that are cached, by name."""
        last = [parent for output in self.outputs() for parent in output.parents]
        cached = [step for step in last if not isinstance(step.stage, Output)]
        return {step.name: step for each in cached for step in each.lineage.values()}

    def _metrics(self, row: Row, recipe: Recipe) -> list[MetricSettings]:
        return self.config.metrics_of(recipe, row.data.descriptor_level(recipe))

    def _results(self, base: Row) -> Iterator[Row]:
        """First the methods that take the samples as they are, and then each recipe's."""
        methods, level = _in_order(self.config.methods, METHODS), base.data.level
        yield from (replace(base, method=m) for m in methods if level in _TAKES.get(m.input, ()))
        for recipe in self.config.recipes:
            row = replace(base, recipe=recipe, described=True)
            for method in methods:
                if method.input not in _TAKES:
                    metrics = _in_order(self._metrics(base, recipe), METRICS)
                    yield from (replace(row, method=method, metric=metric) for metric in metrics)
                elif level == "images" and method.input == base.data.descriptor_level(recipe):
                    yield replace(row, method=method)

    def _sweeps(self, base: Row) -> Iterator[Row]:
        """Of the first recipe alone: values that suit one recipe seldom suit another."""
        metrics = self._metrics(base, base.recipe)[: None if self.config.metrics else 1]
        for key, value, recipe in (
            [] if base.dataset.pairs else self.config.sweep_recipes(base.recipe)
        ):
            row = replace(base, recipe=recipe, sweep={"parameter": key, "value": value})
            yield from (replace(row, described=True, metric=metric) for metric in metrics)

    def _degrades(self, row: Row) -> bool:
        """It takes images to describe anew, and people to name."""
        ready = row.described and row.recipe.ready_descriptors
        possible = row.data.level == "images" and not ready and not row.dataset.pairs
        return possible and (bool(self.config.metrics) or self.first_metric(row))

    def _check_all_apply(self) -> None:
        """Only the default methods may go unused, as those on pixels do on matrices."""
        used, methods = {row.method.name for row in self.results}, self.config.methods
        for method in methods if [m.name for m in methods] != DEFAULT_METHODS else []:
            if method.name not in used:
                raise InputError(
                    f"The method `{method.name}` takes {method.input}, which no data set or recipe "
                    "of this run gives. Change its `input`, or remove it."
                )
        for dataset in self.config.datasets:
            if not self.results_of(dataset):
                raise InputError(
                    f"No method takes {dataset.name}'s {self.data(dataset).level}. Add `tksdl`."
                )
            if dataset.background and not any(row.adapts for row in self.results_of(dataset)):
                raise InputError(
                    f"No row of this run learns from {dataset.name}'s `background`. That takes "
                    "images, and the recipe `robust` with its own metric."
                )
        compared = {row.metric.name for row in self.results if row.metric}
        for metric in self.config.metrics or [] if compared else []:
            if metric.name not in compared:
                raise InputError(
                    f"The metric `{metric.name}` compares {metric.compares}, which no data set or "
                    "recipe of this run gives. Remove it from `metrics`."
                )


def _in_order(entries: list[Any], known: Iterable[str]) -> list[Any]:
    """The user's own entries first, then the built-in ones as the paper lists them."""
    places = {name: place for place, name in enumerate(known)}
    return sorted(entries, key=lambda entry: places.get(entry.name, -1))
