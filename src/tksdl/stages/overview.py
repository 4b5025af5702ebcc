"""The report's front page: findings, tables, and what it takes to repeat the run."""

import json
import platform
import re
from html import escape
from importlib.metadata import requires, version
from pathlib import Path
from textwrap import indent
from typing import Any

import yaml

from tksdl.datasets.account import headline
from tksdl.reporting import tables
from tksdl.reporting.csv_files import read_csv
from tksdl.reporting.formats import as_html
from tksdl.stages.outcomes import read_json
from tksdl.stages.tables import CLEARLY, find

# Snakemake centres the page, which would put the top of a long one out of reach.
_STYLE = """<style>
.h-screen:has(.tksdl) { align-items: flex-start }
.prose:has(.tksdl) { max-width: 62rem }
.tksdl td, .tksdl th { padding: 0.1em 0.6em !important; white-space: nowrap }
</style>"""


def write_overview(
    record: Path,
    crr: Path,
    differences: Path,
    timing: Path,
    overview: Path,
    config: Path,
) -> None:
    run, scores = read_json(record), read_csv(crr)
    page = [
        "<h1>Face recognition by TKSDL</h1>",
        f"<p>{CLEARLY} Figures and tables to download are under Results.</p>",
    ]
    for heading, findings in find(run, scores, read_csv(differences), read_csv(timing)).items():
        items = ("<li>{}: <b>{}.</b> {}</li>".format(*map(escape, finding)) for finding in findings)
        page += [f"<h2>{escape(heading)}</h2>", "<ul>", *items, "</ul>"]
    page.append("<h2>Recognition rates</h2>")
    for view in (tables.INTERVALS, tables.DIFFERENCES):
        shown = scores if view is tables.INTERVALS else scores.dropna(subset="published")
        page += map(as_html, tables.crr_tables(shown, view, run))
    page += _provenance(run["config"], run["data"])

    # Snakemake treats this file as a Jinja template, so users' braces must not reach it.
    body = "\n".join(page).replace("{", "&#123;")
    html = f'{_STYLE}\n<div class="tksdl">\n{body}\n</div>'
    overview.write_text(f".. raw:: html\n\n{indent(html, '   ')}\n", encoding="utf-8")
    config.write_text(json.dumps(run["config"], indent=1) + "\n", encoding="utf-8")


def _provenance(config: dict[str, Any], accounts: dict[str, Any]) -> list[str]:
    needed = [
        re.split(r"[^\w-]", line)[0] for line in requires("tksdl") or [] if "extra ==" not in line
    ]
    versions = [
        f"Python {platform.python_version()}",
        *(f"{name} {version(name)}" for name in ["tksdl", *needed]),
    ]
    data = [
        f"<li>{escape(name)}: {headline(account)} SHA-256 of the pixels: {account['sha256']}</li>"
        for name, account in accounts.items()
    ]
    resolved = yaml.safe_dump(config, sort_keys=False, default_flow_style=None, allow_unicode=True)
    return [
        "<h2>To repeat this run</h2>",
        "<ul>",
        *data,
        f"<li>Seed: {config['seed']}</li>",
        f"<li>Versions: {', '.join(versions)}</li>",
        "</ul>",
        f"<pre>{escape(resolved)}</pre>",
    ]
