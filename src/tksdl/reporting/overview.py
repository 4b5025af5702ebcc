"""The report's front page: the answer, the tables, and what it takes to repeat the run."""

import platform
from base64 import b64encode
from collections.abc import Mapping
from html import escape
from importlib.metadata import version
from textwrap import indent
from typing import Any

import pandas as pd
import yaml

from tksdl.datasets.account import headline
from tksdl.reporting import tables
from tksdl.reporting.claims import CLEARLY, Finding, answers, claims
from tksdl.reporting.formats import as_html

# Snakemake centres the page, which would put the top and left of a large one out of reach.
_STYLE = """<style>
.h-screen:has(.tksdl) { align-items: flex-start; justify-content: safe center }
.prose:has(.tksdl) { max-width: 62rem }
.tksdl td, .tksdl th { padding: 0.1em 0.6em !important; white-space: nowrap }
.tksdl h1 { font-size: 1.6em } .tksdl li { margin: 0 } .tksdl img { max-height: 24rem }
</style>"""


def overview_page(
    data: Mapping[str, tables.Facts],
    pictures: list[bytes],
    config: dict[str, Any],
    own_version: str,
    libraries: list[str],
    crr: pd.DataFrame,
    differences: pd.DataFrame,
    timing: pd.DataFrame,
    verification: pd.DataFrame,
) -> str:
    """In reStructuredText. `pictures` has each data set's main figure."""
    page = []
    found = answers(data, crr, differences, verification).items()
    for (heading, findings), picture in zip(found, pictures, strict=True):
        source = f"data:image/png;base64,{b64encode(picture).decode()}"
        page += [*_section("h1", heading, findings), f'<img alt="The main figure" src="{source}">']
    page.append(f"<p>{CLEARLY} All figures, and tables to download, are under Results.</p>")
    shown = tables.crr_tables(crr, tables.INTERVALS, data)
    shown += tables.verification_tables(verification.dropna(subset="accuracy"), data)
    shown += tables.crr_tables(crr.dropna(subset="published"), tables.DIFFERENCES, data)
    page += ["<h2>All methods</h2>", *map(as_html, shown)]
    for heading, findings in claims(crr, differences, timing).items():
        page += _section("h2", heading, findings)

    versions = [f"Python {platform.python_version()}", f"tksdl {own_version}"]
    versions += [f"{name} {version(name)}" for name in libraries]
    facts = [f"{name}: {headline(own)} SHA-256: {own['sha256']}" for name, own in data.items()]
    facts += [f"Seed: {config['seed']}", f"Versions: {', '.join(versions)}"]
    resolved = yaml.safe_dump(config, sort_keys=False, default_flow_style=None, allow_unicode=True)
    page += ["<h2>To repeat this run</h2>", "<ul>", *(f"<li>{escape(f)}</li>" for f in facts)]
    page += ["</ul>", f"<pre>{escape(resolved)}</pre>"]

    # Snakemake treats this file as a Jinja template, so users' braces must not reach it.
    body = "\n".join(page).replace("{", "&#123;")
    # docutils refuses a line of over 10,000 characters, and a browser skips breaks in base64.
    lines = (
        line[at : at + 9000] for line in body.split("\n") for at in range(0, len(line) or 1, 9000)
    )
    html = "\n".join([_STYLE, '<div class="tksdl">', *lines, "</div>"])
    return f".. raw:: html\n\n{indent(html, '   ')}\n"


def _section(tag: str, heading: str, findings: list[Finding]) -> list[str]:
    items = ("<li>{}: <b>{}.</b> {}</li>".format(*map(escape, finding)) for finding in findings)
    return [f"<{tag}>{escape(heading)}</{tag}>", "<ul>", *items, "</ul>"]
