"""The steps that a config asks for."""

from dataclasses import dataclass, field
from typing import Any, TypeVar

from tksdl.datasets.sources import fingerprint
from tksdl.plan.steps import RESULTS, Step, digest
from tksdl.settings.config import Config
from tksdl.settings.datasets import ORL, Dataset
from tksdl.settings.methods import METHODS, Method
from tksdl.settings.metrics import BUILT_IN_METRICS, MetricSettings
from tksdl.settings.recipes import Dictionary, Filters, Recipe, Regions
from tksdl.text import slug

Named = TypeVar("Named", Method, MetricSettings)

# The stage that supplies each kind of input.
SOURCES = {
    "pixels": "images",
    "part_distances": "distances",
    "distances": "kernel",
    "kernel": "kernel",
    "codes": "codes",
}


@dataclass(frozen=True)
class Result:
    """One row of the paper's tables: what to call it, and the step that predicts it."""

    step: Step
    dataset: str
    recipe: str
    method: str
    metric: str
    sweep: dict[str, Any] = field(default_factory=dict)

    def describe(self) -> dict[str, Any]:
        names = {key: getattr(self, key) for key in ("dataset", "recipe", "method", "metric")}
        folders = {stage: str(step.folder) for stage, step in self.step.lineage.items()}
        source = self.step.settings["input"]
        return {"names": names | self.sweep, "input": source, "folders": folders}


class Experiment:
    """Equal steps get equal names, so recipes, methods and sweeps share their work."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.folder = RESULTS / slug(config.experiment) if config.experiment else RESULTS
        self.datasets = {slug(dataset.name): dataset for dataset in config.datasets}
        self.images = {title: _images(title, dataset) for title, dataset in self.datasets.items()}
        self.results = [result for title in self.datasets for result in self._results(title)]
        self.sweeps = [result for title in self.datasets for result in self._sweeps(title)]
        self.by_age = bool(config.klda.age_groups)
        first = next(iter(self.images.values()))
        faces = first if self.by_age else _images(ORL, Dataset.parse(ORL, ORL))
        describing = {"pooling": config.klda.pooling, "by_age": self.by_age}
        self.features = Step("bif", faces.title, describing, (faces,))
        self.poster_fits = faces.name in [step.name for step in self.images.values()]
        wanted = [self.features, *(result.step for result in self.results + self.sweeps)]
        self.steps = {step.name: step for last in wanted for step in last.lineage.values()}

    def steps_of(
        self, stage: str, results: list[Result] | None = None, dataset: str | None = None
    ) -> dict[str, Result]:
        """The names of the results' steps in a stage, each with the first result that needs it."""
        found: dict[str, Result] = {}
        for result in results or self.results:
            step = result.step.lineage.get(stage)
            if step and dataset in (None, slug(result.dataset)):
                found.setdefault(step.name, result)
        return found

    def leading_result(self, dataset: str) -> Result:
        """The result that illustrates a data set: the first recipe's last method and metric."""
        own = [result for result in self.results if slug(result.dataset) == dataset]
        return [r for r in own if r.recipe in ("", self.config.recipes[0].name)][-1]

    def figures(self, dataset: str) -> list[str]:
        names = ["crr", "cmc"]
        names += ["timing", "filters"] if self.steps_of("distances") else []
        names += ["kernels"] if self.steps_of("kernel") else []
        if self.datasets[dataset].show_faces:
            names += ["confusions", "responses"] if self.steps_of("distances") else ["confusions"]
        return names

    def _results(self, title: str) -> list[Result]:
        name, methods = self.datasets[title].name, _in_order(self.config.methods, list(METHODS))
        first, images = self.config.recipes[0], self.images[title]
        on_pixels = [
            Result(self._predictions(images, first.complete(method)), name, "", method.name, "")
            for method in methods
            if method.input == "pixels"
        ]
        return on_pixels + [
            Result(
                self._chain(title, recipe, metric, method),
                name,
                recipe.name,
                method.name,
                metric.name,
            )
            for recipe in self.config.recipes
            for method in methods
            if method.input != "pixels"
            for metric in _in_order(self.config.metrics_of(recipe), BUILT_IN_METRICS)
        ]

    def _sweeps(self, title: str) -> list[Result]:
        """Of the first recipe alone: values that suit one recipe seldom suit another."""
        recipe, method = self.config.recipes[0], Method.model_validate("tksdl")
        names = self.datasets[title].name, recipe.name, method.name
        return [
            Result(
                self._chain(title, swept, metric, method),
                *names,
                metric.name,
                {"parameter": key, "value": value},
            )
            for key, value, swept in self.config.sweep_recipes(recipe)
            for metric in self.config.metrics or recipe.metrics[:1]
        ]

    def _chain(self, title: str, recipe: Recipe, metric: MetricSettings, method: Method) -> Step:
        """Images → predictions, through as many stages as the method's input needs."""
        images, measured = self.images[title], f"{title}-{slug(metric.name)}"
        filtering = {"filters": recipe.section(Filters), "mirror": recipe.mirror}
        gabor = Step("gabor", title, filtering, (images,))
        grcm = Step("grcm", title, recipe.section(Regions), (gabor,))
        # Tiles hold each region's distance only if a method reads those. Several views have so many
        # regions that such a method gets a part for each view instead.
        keep_parts = any(other.input == "part_distances" for other in self.config.methods)
        measuring = {
            "metric": metric.model_dump(),
            "fusion": None if keep_parts and len(recipe.views) == 1 else recipe.fusion,
        }
        distances = Step("distances", measured, measuring, (grcm,), metric.reference)
        kernel = Step(
            "kernel", measured, recipe.kernel(metric.name), (distances, self._splits(images))
        )
        codes = Step("codes", measured, recipe.section(Dictionary), (kernel,))
        return self._predictions(codes.lineage[SOURCES[method.input]], recipe.complete(method))

    def _splits(self, images: Step) -> Step:
        protocol = self.config.model_dump(include={"train_sizes", "splits", "seed"})
        return Step("splits", images.title, protocol, (images,))

    def _predictions(self, source: Step, method: Method) -> Step:
        parents = (source, self._splits(source.lineage["images"]))
        title = f"{source.title}-{slug(method.name)}"
        return Step("predictions", title, method.model_dump(mode="json"), parents, method.estimator)


def _images(title: str, dataset: Dataset) -> Step:
    options = dataset.model_dump(mode="json", exclude={"name", "show_faces"})
    stats = fingerprint(dataset)
    files = {"count": len(stats), "bytes": sum(stat[1] for stat in stats), "digest": digest(stats)}
    return Step("images", title, {"dataset": options, "files": files})


def _in_order(entries: list[Named], known: list[str]) -> list[Named]:
    """The user's own entries first, then the built-in ones as the paper lists them."""
    return sorted(entries, key=lambda entry: known.index(entry.name) if entry.name in known else -1)
