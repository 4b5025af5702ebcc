"""One thread budget for BLAS and for the compiled loops."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import numpy  # noqa: F401  Loads the BLAS that the controller looks for.
from threadpoolctl import ThreadpoolController

Task = TypeVar("Task")


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def thread_budget() -> int:
    """The threads that BLAS may use, so `OMP_NUM_THREADS` and threadpoolctl govern us too."""
    limits = [library["num_threads"] for library in _blas().info()]
    # Apple's BLAS reports no limit.
    return min(limits or [int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1)])


def for_each(work: Callable[[Task], None], tasks: Sequence[Task]) -> None:
    """Spread the tasks over the budget. BLAS gets one thread, so results do not depend on it."""
    threads = min(thread_budget(), len(tasks))
    with _blas().limit(limits=1):
        if threads <= 1:
            for task in tasks:
                work(task)
        else:
            with ThreadPoolExecutor(threads) as pool:
                list(pool.map(work, tasks))
