"""Where the workflow is, and how settings reach it unharmed."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tksdl.settings.typed import Given, read_settings

_KEY = "command_line"


def snakefile() -> Path:
    """The workflow's Snakefile: inside the package in a wheel, and at the top in a checkout."""
    package = Path(__file__).parents[1]
    return (package if (package / "Snakefile").exists() else package.parents[1]) / "Snakefile"


def over_defaults(files: Iterable[str | Path], entries: Iterable[str]) -> Given:
    return read_settings([snakefile().parent / "config/config.yaml", *files], entries)


def as_entry(given: Given) -> str:
    """In hexadecimal, since Snakemake reads a value as YAML and passes it through shells."""
    return f"{_KEY}=x{json.dumps(given).encode().hex()}"


def given_to(workflow: Any, config: Given) -> Given:
    """Snakemake's own reading of files and flags changes values, so they are read again."""
    if len(workflow.modifier_stack) > 1:  # Another workflow has loaded this one as a module.
        return config
    if _KEY in config:
        return json.loads(bytes.fromhex(config[_KEY].removeprefix("x")))
    settings = workflow.config_settings
    return over_defaults(settings.configfiles, settings.config_args or ())
