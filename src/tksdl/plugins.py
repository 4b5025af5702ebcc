"""Find the object that a reference such as `my_file.py:name` or `package.module:name` names."""

import importlib
import importlib.util
import sys
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from tksdl.errors import InputError
from tksdl.text import user_path


def load(reference: str) -> Any:
    module, name = _module(reference), reference.rpartition(":")[2]
    if not callable(getattr(module, name, None)):
        raise InputError(f"{reference}: there is no function or class `{name}`. Check its name.")
    return getattr(module, name)


def source_file(reference: str) -> Path:
    return Path(str(_module(reference).__file__))


def _module(reference: str) -> ModuleType:
    source = reference.rpartition(":")[0]
    if not source:
        raise InputError(
            f"`{reference}` is no reference. Write file.py:name or package.module:name."
        )
    try:
        if source.endswith(".py"):
            return _run_file(user_path(source).resolve())
        return importlib.import_module(source)
    except Exception as error:  # A user's code can raise anything.
        cause = f"{type(error).__name__}: {error}"
        raise InputError(
            f"{source} could not be loaded ({cause}). Check its path and code."
        ) from error


@cache
def _run_file(file: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"tksdl_plugin_{file.stem}", file)
    assert spec is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    # A .pyc would hide an edit made within the same second.
    exec(compile(file.read_bytes(), file, "exec"), vars(module))
    return module
