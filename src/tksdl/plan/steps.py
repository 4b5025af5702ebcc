"""A step is one stage with one choice of settings. Its folder is named after what made it."""

import hashlib
import json
import re
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from tksdl import plugins
from tksdl.commands.run import snakefile

RESULTS = Path("results")
CACHE = RESULTS / "cache"
_PACKAGE = Path(__file__).parents[1]
_IMPORT = re.compile(r"^ *from (tksdl[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


@dataclass(frozen=True, eq=False)
class Step:
    stage: str  # also the name of its module in `tksdl.stages`
    title: str
    settings: dict[str, Any]
    parents: tuple["Step", ...] = ()
    uses: str | None = None  # a reference to code that the stage loads by name

    @cached_property
    def name(self) -> str:
        """The title and a key, which hashes the settings, the code and the parents' keys."""
        code = [code_digest(f"tksdl.stages.{self.stage}"), self.uses and code_digest(self.uses)]
        code.append(script_digest(self.stage))
        made_from = [self.stage, self.settings, code, [parent.name for parent in self.parents]]
        return f"{self.title}-{digest(made_from)}"

    @property
    def folder(self) -> Path:
        return CACHE / self.stage / self.name

    @cached_property
    def lineage(self) -> dict[str, "Step"]:
        """This step and all that it comes from, by stage."""
        above = {stage: step for parent in self.parents for stage, step in parent.lineage.items()}
        return above | {self.stage: self}

    @property
    def all_settings(self) -> dict[str, dict[str, Any]]:
        return {stage: step.settings for stage, step in self.lineage.items()}


@cache
def script_digest(pattern: str) -> str:
    """Hash the workflow's scripts whose names match."""
    return digest(
        [_text(file) for file in sorted(snakefile().parent.glob(f"workflow/scripts/{pattern}.py"))]
    )


@cache
def code_digest(reference: str) -> str:
    """Hash a user's file, or one of our modules with all of ours that it imports."""
    module = reference.partition(":")[0]
    if not module.startswith("tksdl.") or not _file_of(module).exists():
        return digest(plugins.source_file(reference).read_bytes().hex())
    sources, waiting = {}, [module]
    while waiting:
        if (module := waiting.pop()) not in sources and (source := _text(_file_of(module))):
            sources[module] = source + _text(_file_of(module).with_suffix(".csv"))  # and its data
            for package, names in _IMPORT.findall(source):
                waiting += [package, *(f"{package}.{name}" for name in re.findall(r"\w+", names))]
    return digest(sources)


def _file_of(module: str) -> Path:
    return _PACKAGE.parent / f"{module.replace('.', '/')}.py"


@cache
def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8") if file.exists() else ""
