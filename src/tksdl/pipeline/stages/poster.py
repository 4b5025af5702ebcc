"""Images → Bio-Inspired Features → the KLDA poster's figures, accuracies and theorem."""

from pathlib import Path
from typing import Any

import numpy as np

from tksdl import store
from tksdl.errors import InputError
from tksdl.pipeline.plan import Row
from tksdl.pipeline.stage import WHERE, Output, Settings, Stage
from tksdl.pipeline.stored import identities, read_columns
from tksdl.settings.datasets import ORL, Dataset

_PEOPLE = 3


def write_features(samples: Path, features: Path, settings: Settings) -> None:
    """Of the faces with an age, or else of the first three people's."""
    from tksdl.features.bif import BIF

    columns = identities(samples)
    if settings["bif"]["by_age"]:
        ages = read_columns(samples).get("age", ())
        if not any(ages) or store.read_attribute(samples, "level") != "images":
            raise InputError(
                f"{settings['images'][WHERE]['dataset']['path']} gives no images with ages. "
                "Add a column `age` to the sheet, or a field {age} to the `pattern`."
            )
        columns["ages"] = np.array([float(age or "nan") for age in ages])
        chosen = columns["ages"] >= 0
    else:
        chosen = np.isin(columns["labels"], list(dict.fromkeys(columns["labels"]))[:_PEOPLE])
    described = BIF(settings["bif"]["pooling"]).describe(store.read(samples, "images")[chosen])
    with store.create(features, "bif", settings) as file:
        store.write(file, features=described, **{key: v[chosen] for key, v in columns.items()})


BIF = Stage(
    "bif",
    write_features,
    lambda row: {"pooling": row.config.klda.pooling, "by_age": bool(row.config.klda.age_groups)},
    parents=("images",),
)


def _faces(features: Path, name: str, limits: list[int] | None, seed: int) -> Any:
    from tksdl.evaluation.poster import Problem, age_groups

    X, labels = store.read(features, "features"), store.read(features, "labels")
    if limits:
        classes, names = age_groups(store.read(features, "ages"), limits)
        return Problem(f"{name}, {len(X):,} faces by age", X, classes, names, labels, seed)
    people, classes = np.unique(labels, return_inverse=True)
    return Problem("Three ORL people", X, classes, people.tolist(), np.arange(len(X)), seed)


def write_theorem(features: Path, theorem: Path, problem: Settings) -> None:
    from tksdl.reporting.csv_files import write_csv
    from tksdl.reporting.poster import theorem_table

    write_csv(theorem_table(_faces(features, **problem)), theorem)


def write_poster(
    features: Path, accuracy: Path, summary: Path, problem: Settings, **pictures: Path
) -> None:
    """Each picture's name is a figure and a format, as in `ridge_png`."""
    from tksdl.reporting.csv_files import write_csv
    from tksdl.reporting.figures.style import save, styled
    from tksdl.reporting.poster import accuracy_page, poster_figures

    faces = _faces(features, **problem)
    table, confusions = faces.comparison()
    write_csv(table.reset_index(names="method"), accuracy)
    summary.write_text(accuracy_page(faces, table), encoding="utf-8")
    with styled():
        for name, figure in poster_figures(faces, confusions).items():
            save(figure, pictures[f"{name}_png"], pictures[f"{name}_pdf"])


def shown_on_poster(row: Row) -> Row:
    """The age experiment's data, or else ORL as it is."""
    rows, orl = list(row.plan.datasets.values()), Dataset.parse(ORL, ORL)
    if row.config.klda.age_groups:
        return rows[0]
    return next((each for each in rows if each.dataset == orl), None) or row.plan.on(orl)


def _problem(row: Row) -> Settings:
    name, limits = shown_on_poster(row).dataset.name, row.config.klda.age_groups
    return {"problem": {"name": name, "limits": limits, "seed": row.config.seed}}


def _parents(row: Row) -> Settings:
    return {"bif": shown_on_poster(row).step("bif")}


OUTPUTS = [
    Output("theorem", write_theorem, _problem, _parents),
    Output("poster", write_poster, _problem, _parents),
]
