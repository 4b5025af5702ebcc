"""Users' code: find what a reference such as `my_file.py:name` or `package.module:name` names."""

import importlib
import importlib.util
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from tksdl.errors import InputError
from tksdl.text import user_path


def load(reference: str) -> Any:
    source, _, name = reference.rpartition(":")
    if not source:
        raise InputError(
            f"`{reference}` is no reference. Write file.py:name or package.module:name."
        )
    file = source_file(reference)
    with blamed(f"{source} could not be loaded"):
        module = _run_file(file) if file else importlib.import_module(source)
    if not callable(getattr(module, name, None)):
        raise InputError(f"{reference}: there is no function or class `{name}`. Check its name.")
    return getattr(module, name)


def reference_to(function: Callable[..., Any]) -> str:
    return f"{function.__module__}:{function.__name__}"


def source_file(reference: str) -> Path | None:
    """The file, where a reference names one. From now on, what lies beside it can be imported."""
    source = reference.rpartition(":")[0]
    file = user_path(source).resolve() if source.endswith(".py") else None
    folders = [] if source.startswith("tksdl.") else [*([file.parent] if file else []), Path.cwd()]
    sys.path += [folder for folder in map(str, folders) if folder not in sys.path]
    return file


@contextmanager
def blamed(what_failed: str) -> Iterator[None]:
    """A user's code can raise anything. Say it in one line, with the place in their files."""
    try:
        yield
    except MemoryError, KeyboardInterrupt:
        raise
    except BaseException as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if is_users(Path(frame.filename))]
        place = f", at {Path(own[-1].filename).name} line {own[-1].lineno}" if own else ""
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        cause = " ".join(str(error).split())[:400].rstrip(".")
        raise InputError(f"{what_failed}{place}: {kind}{cause}.") from error


def is_users(file: Path) -> bool:
    """Whether it is neither ours, nor Python's, nor an installed library's."""
    others = Path(__file__).parent, Path(traceback.__file__).parent
    installed = not {"site-packages", "dist-packages"}.isdisjoint(file.parts)
    return file.suffix == ".py" and not installed and not any(map(file.is_relative_to, others))


@cache
def _run_file(file: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"tksdl_plugin_{file.stem}", file)
    assert spec is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    # A .pyc, of this file or of one that it imports, would hide an edit within the same second.
    sys.dont_write_bytecode, before = True, sys.dont_write_bytecode
    try:
        exec(compile(file.read_bytes(), file, "exec"), vars(module))
    finally:
        sys.dont_write_bytecode = before
    return module
