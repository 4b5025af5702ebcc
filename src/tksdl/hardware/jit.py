"""Compile a function with numba, and keep the machine code for later runs."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core.codegen import get_host_cpu_features
from platformdirs import user_cache_path

CPU_FEATURES: str = numba.config.CPU_FEATURES
if CPU_FEATURES is None:
    CPU_FEATURES = get_host_cpu_features()

_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"contract", "reassoc"}}


def _cache_folder() -> Path:
    """A folder for this CPU and this version of `hardware/`.

    numba does not notice a change in another file, and nodes of two kinds must not write one index.
    """
    sources = b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py")))
    key = hashlib.sha256(CPU_FEATURES.encode() + sources).hexdigest()[:12]
    return Path(numba.config.CACHE_DIR or user_cache_path("tksdl")) / key


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """An entry point from Python. It releases the GIL."""
    previous = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(_cache_folder())  # numba reads it while decorating
    try:
        return numba.njit(cache=True, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = previous


def step(function: Callable[..., Any]) -> Callable[..., Any]:
    """A part of an entry point, cached with it. Keep the two in one file."""
    return numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS)(function)
