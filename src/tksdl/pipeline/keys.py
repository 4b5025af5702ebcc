"""What goes into a step's key: the code that runs, the libraries it calls, and its data."""

import ast
import hashlib
import importlib.metadata
import importlib.util
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from platformdirs import user_cache_path

from tksdl import plugins
from tksdl.atomic import replacing

_PACKAGE = Path(__file__).parents[1]
_ALWAYS = ""  # stands for the statements of a module that define no name
Name = tuple[str, str | None]  # a module, and one of its names or else all


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def remembered(question: Any, answer: Callable[[], Any]) -> Any:
    """A slow answer, kept for the next run under all that it depends on."""
    name = digest([question, sys.version, _own_source()])
    memo = user_cache_path("tksdl") / "memos" / f"{name}.json"
    with suppress(OSError, ValueError):
        return json.loads(memo.read_bytes())
    text = json.dumps(answer())
    with suppress(OSError):
        memo.parent.mkdir(parents=True, exist_ok=True)
        with replacing(memo) as temporary:
            temporary.write_text(text)
    return json.loads(text)


@cache
def _own_source() -> str:
    return digest(Path(__file__).read_text(encoding="utf-8"))


def content_digest(files: Mapping[str, Path]) -> str:
    """Of files' names and bytes. They are read only if one may have changed.

    The change time catches a swap of two files with one size and modification time.
    """

    def of_file(path: Path) -> str:
        with suppress(OSError):  # The job that needs it says what is wrong with it.
            if path.is_file():
                with path.open("rb") as file:
                    return hashlib.file_digest(file, "sha256").hexdigest()
        return ""

    def of_all() -> str:
        with ThreadPoolExecutor(4) as pool:
            return digest(dict(zip(files, pool.map(of_file, files.values()), strict=True)))

    stats = {name: path.stat() for name, path in files.items() if path.exists()}
    marks = [(name, s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for name, s in stats.items()]
    return remembered(marks, of_all)


@cache
def code_digest(reference: str) -> str:
    """Of all that `module:name` can reach, less comments, and of the versions of the libraries.

    Our modules are followed name by name. A user's count whole, since they may do anything.
    """
    source, _, name = reference.rpartition(":")
    file = plugins.source_file(reference)
    found: set[str] = set()
    seen: set[Name] = set()
    waiting: set[Name] = {(str(file or source), name)}
    while waiting:
        seen.add(current := waiting.pop())
        digests, reached = _one_step(*current)
        found |= digests
        waiting |= reached - seen
    return digest(sorted(found))


@cache
def _one_step(module: str, name: str | None) -> tuple[set[str], set[Name]]:
    """The digests of what defines a name, or a whole module, and the names that this uses."""
    reached: set[Name] = set()
    if name and _source_of(inner := f"{module}.{name}"):  # `from package import module`
        reached.add((inner, None))
    if not (path := _source_of(module)):
        return {_versions(module.partition(".")[0])}, reached
    statements, is_ours = _statements(module, path), module.partition(".")[0] == "tksdl"
    keys = (name, _ALWAYS) if is_ours and (reached or name in statements) else statements
    if not is_ours and "." in module and not module.endswith(".py"):
        reached.add((module.rpartition(".")[0], None))  # Importing it runs its package too.
    entries = [entry for key in keys for entry in statements.get(str(key), [])]
    reached.update(tuple(used) for _, uses in entries for used in uses)
    return {text for text, _ in entries}, reached


@cache
def _source_of(module: str) -> Path | None:
    """The file of one of our modules or the user's, found without importing it."""
    if module.endswith(".py"):
        return Path(module)
    if module == "tksdl":
        return _PACKAGE / "__init__.pyi"  # It says where each name is loaded from.
    path = Path(spec.origin) if (spec := _spec_of(module)) and spec.origin else None
    return path if path and (module.startswith("tksdl.") or plugins.is_users(path)) else None


@cache
def _spec_of(module: str) -> ModuleSpec | None:
    package, _, name = module.rpartition(".")
    if not package:
        is_ordinary = name.isidentifier() and name not in sys.stdlib_module_names
        return importlib.util.find_spec(name) if is_ordinary else None
    folders = (outer := _spec_of(package)) and outer.submodule_search_locations
    return PathFinder.find_spec(name, list(folders)) if folders else None


@cache
def _statements(module: str, path: Path) -> dict[str, list[Any]]:
    """For each top-level name: the digest of each statement that sets it, and what that uses."""
    source, table = path.read_bytes(), path.with_suffix(".csv")
    data = (
        table.read_text(encoding="utf-8")
        if path.is_relative_to(_PACKAGE) and table.exists()
        else ""
    )
    package = module if path.stem == "__init__" else module.rpartition(".")[0]

    def analyse() -> dict[str, list[Any]]:
        with plugins.blamed(f"{path} could not be read"):
            body = _without_comments(ast.parse(source, path.name)).body
        defined = {name for statement in body for name in _defined(statement)}
        found: dict[str, list[Any]] = {_ALWAYS: [(digest(data), [])]}
        for statement in body:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                for name, target in _imports(statement, package):
                    found.setdefault(name, []).append((digest([name, target]), [target]))
                continue
            nodes = list(ast.walk(statement))
            used = {node.id for node in nodes if isinstance(node, ast.Name)} & defined
            reached: list[Name] = [(module, name) for name in sorted(used)]
            reached += [target for node in nodes for _, target in _imports(node, package)]
            for name in _defined(statement) or [_ALWAYS]:
                found.setdefault(name, []).append((digest(ast.dump(statement)), reached))
        return found

    return remembered([module, hashlib.sha256(source).hexdigest(), data], analyse)


def _without_comments(tree: ast.Module) -> ast.Module:
    """Nor docstrings, nor functions' type hints."""
    for node in ast.walk(tree):
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [s for s in body if not (isinstance(s, ast.Expr) and _is_text(s.value))]
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
    return tree


def _is_text(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _defined(node: ast.AST) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return [node.id]
    if isinstance(node, ast.alias):
        return [node.asname or node.name.partition(".")[0]]
    inside = () if isinstance(node, ast.comprehension) else ast.iter_child_nodes(node)
    return [name for child in inside for name in _defined(child)]


def _imports(node: ast.AST, package: str) -> Iterator[tuple[str, Name]]:
    """Each name that an import binds, and what it stands for."""
    if isinstance(node, ast.Import):
        yield from ((*_defined(alias), (alias.name, None)) for alias in node.names)  # type: ignore[misc]
    elif isinstance(node, ast.ImportFrom):
        with suppress(ImportError):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from ((alias.asname or alias.name, (module, alias.name)) for alias in node.names)


@cache
def _versions(library: str) -> str:
    installed = () if library in sys.stdlib_module_names else _distributions().get(library, ())
    return " ".join(f"{name} {importlib.metadata.version(name)}" for name in sorted(set(installed)))


@cache
def _distributions() -> dict[str, list[str]]:
    folders = filter(os.path.isdir, sys.path)
    installed = [str(path) for folder in folders for path in Path(folder).glob("*.*-info")]
    return remembered(sorted(installed), importlib.metadata.packages_distributions)


def rule_digest(parts: Iterable[Any]) -> str:
    """Of a rule's command and `params`, with the code and constants behind any functions."""
    seen = set()

    def described(value: Any) -> Any:
        if isinstance(value, partial):
            return [*map(described, value.args), described(value.keywords)]
        if isinstance(value, CodeType):
            return [value.co_code.hex(), value.co_names, described(value.co_consts)]
        if isinstance(value, FunctionType) and value not in seen:
            seen.add(value)
            used = [value.__globals__.get(name) for name in value.__code__.co_names]
            closed = [cell.cell_contents for cell in value.__closure__ or ()]
            return described([value.__code__, used, closed, value.__defaults__])
        if isinstance(value, Mapping):
            return {str(key): described(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [described(item) for item in value]
        return str(value) if isinstance(value, str | int | float | Path) else None

    return digest(described(list(parts)))
