import os

# Several test processes share the cores; tests of threading set their own limits.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import pytest
from hypothesis import settings

from tksdl import GRCM, load_dataset

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def orl():
    return load_dataset("orl")


@pytest.fixture(scope="session")
def orl_sets(orl):
    return GRCM().fit_transform(orl.images)


def pytest_collection_modifyitems(items):
    """The slow tests go first, so that no process is left with a long one at the end."""
    for item in items:
        if item.path.parent.name == "workflow":
            item.add_marker("slow")
    items.sort(key=lambda item: not item.get_closest_marker("slow"))
