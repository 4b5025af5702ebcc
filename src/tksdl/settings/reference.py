"""Write the tables of keys in config/README.md, and the schema, from the config model.

Run as `python -m tksdl.settings.reference` at the top of a checkout.
"""

from pathlib import Path
from typing import Any

import yaml
from pydantic_core import to_jsonable_python

from tksdl.settings.config import Config, Klda, Sweeps
from tksdl.settings.datasets import Dataset
from tksdl.settings.methods import Method
from tksdl.settings.metrics import MetricSettings
from tksdl.settings.model import Settings
from tksdl.settings.protocols import Degradations, Protocol
from tksdl.settings.recipes import Recipe

README, SCHEMA = Path("config/README.md"), Path("workflow/schemas/config.schema.yaml")
_MARKER = "<!-- The rest is written by `make format` from src/tksdl/settings/. -->\n"
_SECTIONS: dict[str, type[Settings]] = {
    "Top-level keys": Config,
    "Data set keys": Dataset,
    "Protocol keys": Protocol,
    "Recipe keys": Recipe,
    "Metric keys": MetricSettings,
    "Method keys": Method,
    "Degradation keys": Degradations,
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


def schema() -> str:
    """Of a config that is written out in full, for editors and Snakemake's workflow catalogue."""
    notice = "# Written by `make format` from src/tksdl/settings/.\n"
    return notice + yaml.safe_dump(Config.model_json_schema(), allow_unicode=True, width=100)


def _as_yaml(value: Any) -> str:
    if isinstance(value, list):
        value = [getattr(item, "name", item) for item in value]
    plain = to_jsonable_python(value, exclude_none=True)
    listed = yaml.safe_dump([plain], default_flow_style=True, sort_keys=False, width=999)
    return listed.strip()[1:-1]


if __name__ == "__main__":
    README.write_text(with_keys(README.read_text(encoding="utf-8")), encoding="utf-8")
    SCHEMA.write_text(schema(), encoding="utf-8")
