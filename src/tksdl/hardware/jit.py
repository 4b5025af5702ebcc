"""Compile a function with numba, and keep the machine code for later runs."""

import hashlib
import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numba
from numba.core.codegen import get_host_cpu_features
from platformdirs import user_cache_path

CPU_FEATURES: str = numba.config.CPU_FEATURES
if CPU_FEATURES is None:
    CPU_FEATURES = get_host_cpu_features()

_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"contract", "reassoc"}}


@cache
def _cache_folder(source_folder: Path) -> Path:
    """A folder for this CPU, and for this version of the function's folder and of `hardware/`.

    numba does not notice a change in another file, and nodes of two kinds must not write one index.
    """
    files = sorted(
        file for folder in (source_folder, Path(__file__).parent) for file in folder.glob("*.py")
    )
    key = hashlib.sha256(CPU_FEATURES.encode() + b"".join(map(Path.read_bytes, files))).hexdigest()
    return Path(numba.config.CACHE_DIR or user_cache_path("tksdl")) / key[:12]


@cache
def _is_writable(folder: Path) -> bool:
    """Where it is not, as in a read-only container, each process compiles anew."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """An entry point from Python. It releases the GIL."""
    previous, folder = numba.config.CACHE_DIR, _cache_folder(Path(inspect.getfile(function)).parent)
    numba.config.CACHE_DIR = str(folder)  # numba reads it while decorating
    try:
        return numba.njit(cache=_is_writable(folder), **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = previous


def step(function: Callable[..., Any]) -> Callable[..., Any]:
    """A part of an entry point, cached with it. Keep the two in one folder."""
    return numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS)(function)


def inner_step(function: Callable[..., Any]) -> Callable[..., Any]:
    """A step that allocates nothing, and is too short to be worth a call."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return numba.njit(forceinline=True, **options, **_OPTIONS)(function)
