"""Kernel → the TKSDL dictionary of each split in a batch.

Codes take five times the space of their atoms, and follow from those by one product. So only the
batch's first split has its codes stored too.
"""

from pathlib import Path

import numpy as np

from tksdl import store
from tksdl.pipeline.folds import kernel_folds, timed
from tksdl.pipeline.sizes import BATCHES, learning_needs, n_variants
from tksdl.pipeline.stage import Settings, Stage
from tksdl.pipeline.stored import identities, read_splits, split_keys
from tksdl.settings.recipes import Dictionary


def write_codes(
    kernel: Path, splits: Path, codes: Path, repeats: slice, settings: Settings
) -> None:
    from tksdl.learning.dictionary import KernelSDL

    first, *rest = read_splits(splits, repeats, n_variants(settings))
    batch = [first, *(split._replace(test=split.test[:0]) for split in rest)]
    identity, facts = identities(kernel), []
    with store.create(codes, "codes", settings) as file:
        for place, fold in enumerate(kernel_folds([kernel], batch)):
            dictionary, labels = (
                KernelSDL(**settings["codes"]),
                identity["labels"][batch[place].train],
            )
            train, seconds = timed(dictionary.fit_transform, fold.train, labels)
            store.write(file, **{f"atoms/{place}": dictionary.atoms_.astype(np.float32)})
            if place == 0:
                store.write(file, train=train, test=dictionary.transform(fold.test))
                store.write(file, train_rows=first.train, test_rows=first.test)
            facts.append(
                {
                    "n_atoms": train.shape[1],
                    "sparsity": dictionary.sparsity_,
                    "zero_share": np.mean(train == 0),
                    "smallest_eigenvalue": dictionary.smallest_eigenvalue_,
                    "seconds": seconds,
                }
            )
        store.write(file, **identity, **split_keys(batch))
        store.write(file, **{key: [row[key] for row in facts] for key in facts[0]})


CODES = Stage(
    "codes",
    write_codes,
    settings=lambda row: row.recipe.section(Dictionary),
    parents=("kernel", "splits"),
    cut=BATCHES,
    needs=learning_needs,
)
