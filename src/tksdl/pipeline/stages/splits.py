"""A protocol → the splits that every method shares."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from tksdl import store
from tksdl.arrays import Array
from tksdl.datasets.columns import TRAIN, column_named, matching
from tksdl.datasets.lists import listed, paired, read_pairs
from tksdl.errors import InputError
from tksdl.evaluation import splits as protocols
from tksdl.evaluation.splits import Split
from tksdl.limits import check_training_size
from tksdl.pipeline.plan import Row, file_digest
from tksdl.pipeline.stage import WHERE, Settings, Stage
from tksdl.pipeline.stored import identities, read_columns, read_json, split_masks
from tksdl.text import natural_list

_OPEN_SET_EVERY = 10  # repeats


def write_splits(samples: Path, account: Path, splits: Path, settings: Settings) -> None:
    own, identity, pairs = settings["splits"], identities(samples), {}
    labels, protocol = identity["labels"], own["protocol"] | own[WHERE]["files"]
    try:
        if "pairs" in protocol:
            found = paired(protocol["pairs"], identity["names"].tolist(), labels.tolist())
            trainable = ~np.isin(identity["names"], list(read_json(account)["flaws"]))
            drawn, pairs = protocols.pair_splits(labels, found, trainable), {"pairs": found}
        else:
            drawn = _drawn(samples, read_json(account), protocol, own)
        for split in drawn:
            _check(split, labels, needs_known=not pairs)
    except InputError as error:
        raise InputError(f"{own[WHERE]['dataset']}: {error}") from None

    sampled = [split for split in drawn if split.repeat % _OPEN_SET_EVERY == 0 and not pairs]
    twins = [protocols.with_strangers(s, labels, own["strangers"], own["seed"]) for s in sampled]
    drawn += filter(None, twins)
    # Each degraded copy of a test image is tested too.
    starts = len(labels) * np.arange(1 + len(settings.get("degraded_images", {}).get("levels", [])))
    drawn = [split._replace(test=(starts[:, None] + split.test).ravel()) for split in drawn]
    with store.create(splits, "splits", settings) as file:
        store.write(file, **{key: np.tile(text, len(starts)) for key, text in identity.items()})
        masks = split_masks(sorted(drawn, key=lambda s: s.repeat), len(starts) * len(labels))
        store.write(file, **masks, **pairs)


def _drawn(samples: Path, account: Settings, protocol: Settings, own: Settings) -> list[Split]:
    columns, names = read_columns(samples), store.read(samples, "names").tolist()
    labels = columns["person"]

    def side(key: str) -> Any:
        if isinstance(choice := protocol.get(key), str):
            return listed(choice, names, account["left_out"])
        return choice and matching(columns, choice)

    if "folds" in protocol:
        return protocols.stratified_folds(labels, protocol["folds"], own["seed"])
    if "leave_out" in protocol:
        return protocols.each_left_out(labels, column_named(columns, protocol["leave_out"]))
    if protocol:
        train, test = side("train"), side("test")
        train, test = ~test if train is None else train, ~train if test is None else test
        if (both := train & test).any():
            raise InputError(
                f"The protocol puts {natural_list(np.array(names)[both].tolist())} on both sides. "
                "Narrow `train` or `test`."
            )
        return protocols.given_splits(labels, [(train, test)])
    if account["fixed_training"]:
        return protocols.given_splits(labels, [(train := columns["split"] == TRAIN, ~train)])
    if not (sizes := protocols.usable_sizes(Counter(labels).values(), own["train_sizes"])):
        raise InputError(
            f"It leaves nothing to test: a training size of {own['train_sizes'][0]} needs two "
            "people with more images than that. Add images, or lower `train_sizes`."
        )
    repeats = range(own["splits"])
    return [protocols.random_split(labels, n, r, own["seed"]) for r in repeats for n in sizes]


def _check(split: Split, labels: Array, needs_known: bool) -> None:
    trained, remedy = set(labels[split.train].tolist()), "Change `protocol`."
    if not len(split.test) or not trained:
        side = "test" if trained else "training"
        raise InputError(f"The protocol leaves the {side} side of a split empty. {remedy}")
    if len(trained) < 2:
        raise InputError(f"The protocol trains a split on `{trained.pop()}` alone. {remedy}")
    if needs_known and trained.isdisjoint(tested := labels[split.test].tolist()):
        raise InputError(
            f"The protocol tests only people whom it does not train on: {natural_list(tested)}. "
            f"{remedy} To verify people who were never trained on, use `pairs`."
        )
    check_training_size(len(split.train))


def _settings(row: Row) -> Settings:
    config, dataset = row.config, row.dataset
    given = dataset.protocol.model_dump(exclude_none=True) if dataset.protocol else {}
    files = {side: given[side] for side in ("train", "test") if isinstance(given.get(side), str)}
    if dataset.pairs:
        files["pairs"], given["folds"] = dataset.pairs, read_pairs(dataset.pairs)[-1][0] + 1
    return {
        "protocol": given | {key: file_digest(file) for key, file in files.items()},
        **({} if given else {"train_sizes": config.train_sizes, "splits": config.splits}),
        "seed": config.seed,
        "strangers": 0 if row.degraded else config.strangers,
        WHERE: {"dataset": dataset.path, "files": files},
    }


SPLITS = Stage(
    "splits",
    write_splits,
    _settings,
    parents=lambda row: {"images": row.step("images"), "tested": row.samples()},
)
