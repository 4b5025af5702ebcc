"""Write the tables of keys in config/README.md from the config model.

Run as `python -m tksdl.settings.reference config/README.md`.
"""

import sys
from pathlib import Path
from typing import Any

import yaml
from pydantic_core import to_jsonable_python

from tksdl.settings.config import Config, Klda, Sweeps
from tksdl.settings.datasets import Dataset
from tksdl.settings.methods import Method
from tksdl.settings.metrics import MetricSettings
from tksdl.settings.model import Settings
from tksdl.settings.recipes import Recipe

_MARKER = "<!-- The rest is written by `make format` from src/tksdl/settings/. -->\n"
_SECTIONS: dict[str, type[Settings]] = {
    "Top-level keys": Config,
    "Data set keys": Dataset,
    "Recipe keys": Recipe,
    "Metric keys": MetricSettings,
    "Method keys": Method,
    "Sweep keys": Sweeps,
    "KLDA keys": Klda,
}


def with_keys(readme: str) -> str:
    lines = [readme.partition(_MARKER)[0] + _MARKER.strip()]
    for heading, model in _SECTIONS.items():
        lines += ["", f"## {heading}", "", "| key | default | meaning |", "|---|---|---|"]
        for key, field in sorted(
            model.model_fields.items(), key=lambda item: item[0] not in ("name", "base")
        ):
            default = "" if field.is_required() else f"`{_as_yaml(field.default)}`"
            lines.append(f"| `{key}` | {default} | {' '.join(str(field.description).split())} |")
    return "\n".join(lines) + "\n"


def _as_yaml(value: Any) -> str:
    if isinstance(value, list):
        value = [getattr(item, "name", item) for item in value]
    plain = to_jsonable_python(value, exclude_none=True)
    return yaml.safe_dump([plain], default_flow_style=True, sort_keys=False, width=999).strip()[
        1:-1
    ]


if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.write_text(with_keys(path.read_text(encoding="utf-8")), encoding="utf-8")
