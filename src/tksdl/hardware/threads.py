"""One thread budget for BLAS and for the compiled loops."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from functools import cache

import numpy  # noqa: F401  Loads the BLAS that the controller looks for.
from threadpoolctl import ThreadpoolController

_ROWS_WORTH_THREADS = 1000


def _blas() -> ThreadpoolController:
    return _find_blas(with_scipys="scipy.linalg" in sys.modules)


@cache
def _find_blas(with_scipys: bool) -> ThreadpoolController:
    """The search is slow, so it is repeated only once SciPy has loaded its own BLAS."""
    return ThreadpoolController().select(user_api="blas")


def serial_if_small(rows: int) -> AbstractContextManager[object]:
    """BLAS's threads wait by spinning, which is ruinous for small matrices on a busy machine."""
    return _blas().limit(limits=1) if rows < _ROWS_WORTH_THREADS else nullcontext()


def thread_budget() -> int:
    """The threads that BLAS may use, so `OMP_NUM_THREADS` and threadpoolctl govern us too."""
    limits = [library["num_threads"] for library in _blas().info()]
    # Apple's BLAS reports no limit.
    return min(limits or [int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1)])


def for_each[Task](
    work: Callable[[Task], None], tasks: Sequence[Task], title: str | None = None
) -> None:
    """Spread the tasks over the budget. BLAS gets one thread, so results do not depend on it.

    With a `title`, long work shows its progress on a terminal.
    """
    threads = min(thread_budget(), len(tasks))
    with _blas().limit(limits=1), ThreadPoolExecutor(max(threads, 1)) as pool:
        done: Iterable[None] = pool.map(work, tasks) if threads > 1 else map(work, tasks)
        if title and sys.stderr.isatty():
            from tqdm import tqdm

            done = tqdm(done, title, len(tasks), leave=False, delay=1)
        try:
            list(done)
        finally:
            pool.shutdown(cancel_futures=True)  # so that Ctrl-C need not wait for the rest
