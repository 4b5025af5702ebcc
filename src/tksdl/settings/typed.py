"""Settings as they were typed, in files and after `--config`.

YAML's own guesses would make 202401 of `2024_01`, and text of `1e-3`. So values stay text until the
model, which knows each key's type, reads them. Only under `params` is there no type to go by.
"""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

from tksdl.errors import InputError

Given = dict[str, Any]
_NUMBER = re.compile(r"[-+]?((0|[1-9]\d*(_\d{3})*)(\.\d*)?|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
_WORDS = {"true": True, "false": False, ".inf": float("inf")}


def read_settings(files: Iterable[str | Path], entries: Iterable[str] = ()) -> Given:
    """Later ones win, key by key. An entry is `key=value`, or `key.inner=value`."""
    merged: Given = {}
    for given in [*(_from_file(Path(file)) for file in files), *map(_from_entry, entries)]:
        merged = _merged(merged, {key.strip().lower(): value for key, value in given.items()})
    return merged


def _from_file(file: Path) -> Given:
    try:
        text = file.read_text(encoding="utf-8-sig")
        given = json.loads(text) if file.suffix.lower() == ".json" else _from_yaml(text)
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise InputError(f"{file} cannot be read: {_in_a_line(error)}. Correct it.") from None
    if not isinstance(given, dict | None):
        raise InputError(f"{file} holds no settings. Write a line for each, as in `splits: 10`.")
    return given or {}


def _from_entry(entry: str) -> Given:
    name, _, text = entry.partition("=")
    keys = re.split("[.:]", name)
    try:
        # Anything but a list, a mapping or a quotation is one value, even with `#` or `: ` in it.
        value = _from_yaml(text, keys) if text.lstrip()[:1] in "[{'\"" else _scalar(text, keys)
    except (ValueError, yaml.YAMLError) as error:
        raise InputError(f"--config {entry}: {_in_a_line(error)}. Correct it.") from None
    for key in reversed(keys):
        value = {key: value}
    return value


def _from_yaml(text: str, above: Iterable[str] = ()) -> Any:
    return _value(yaml.compose(text, yaml.BaseLoader), list(above))


def _value(node: yaml.Node | None, above: list[str]) -> Any:
    if isinstance(node, yaml.ScalarNode):
        return node.value if node.style else _scalar(node.value, above)
    if not isinstance(node, yaml.MappingNode):
        return node and [_value(item, above) for item in node.value]
    found: Given = {}
    for key, item in node.value:
        if (name := str(key.value)) in found:
            raise ValueError(f"`{name}` is set a second time in line {key.start_mark.line + 1}")
        found[name] = _value(item, [*above, name])
    shared = found.pop("<<", [])  # YAML's way to reuse a mapping
    for other in shared if isinstance(shared, list) else [shared]:
        found = dict(other) | found
    return found


def _scalar(text: str, above: list[str]) -> Any:
    if text in ("", "~", "null", "Null", "NULL", "None"):
        return None
    if "params" not in map(str.lower, above):
        return text
    if _NUMBER.fullmatch(text):
        return float(text) if re.search("[.eE]", text) else int(text)
    return _WORDS.get(text.lower(), text)


def _merged(earlier: Any, later: Any) -> Any:
    if not (isinstance(earlier, dict) and isinstance(later, dict)):
        return later
    return earlier | {key: _merged(earlier.get(key), value) for key, value in later.items()}


def _in_a_line(error: Exception) -> str:
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        return f"{error.problem} in line {error.problem_mark.line + 1}"
    return "it is not UTF-8" if isinstance(error, UnicodeError) else " ".join(str(error).split())
