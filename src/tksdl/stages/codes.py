"""Kernel → TKSDL codes, for a batch of splits."""

from pathlib import Path
from typing import Any

import numpy as np

from tksdl import store
from tksdl.learning.dictionary import KernelSDL
from tksdl.stages.folds import kernel_folds, timed
from tksdl.stages.stored import group_of, identities, n_variants, read_splits


def write_codes(
    kernel: Path, splits: Path, codes: Path, repeats: slice, settings: dict[str, Any]
) -> None:
    batch, identity = read_splits(splits, repeats, n_variants(settings)), identities(kernel)
    facts = []
    with store.create(codes, "codes", settings) as file:
        for split, fold in zip(batch, kernel_folds([kernel], batch), strict=True):
            dictionary = KernelSDL(**settings["codes"])
            train, training = timed(
                dictionary.fit_transform, fold.train, identity["labels"][split.train]
            )
            test, testing = timed(dictionary.transform, fold.test)
            group = file.create_group(group_of(split))
            group.attrs["seconds"] = np.add(fold.seconds, (training, testing))
            store.write(group, train=train, test=test, train_rows=split.train, test_rows=split.test)
            facts.append(
                {
                    "train_size": split.train_size,
                    "repeat": split.repeat,
                    "n_atoms": train.shape[1],
                    "sparsity": dictionary.sparsity_,
                    "zero_share": np.mean(train == 0),
                    "smallest_eigenvalue": dictionary.smallest_eigenvalue_,
                }
            )
        store.write(file, **identity, **{key: [row[key] for row in facts] for key in facts[0]})
