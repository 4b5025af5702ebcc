"""A table as plain text, Markdown, LaTeX or HTML."""

import html
from collections.abc import Callable

from tabulate import tabulate

from tksdl import text
from tksdl.arrays import even_slices
from tksdl.reporting.tables import Table

_ROWS_A_PAGE = 35


def as_text(table: Table) -> str:
    body = _grid(table, str, "{}", "simple")
    return "\n".join([table.caption, "", body, *table.notes])


def as_markdown(table: Table) -> str:
    body = _grid(table, text.markdown, "**{}**", "pipe")
    return "\n\n".join([text.markdown(table.caption), body, *map(text.markdown, table.notes)])


def as_html(table: Table) -> str:
    body = _grid(table, html.escape, "<b>{}</b>", "unsafehtml")
    caption, *notes = (f"<p>{html.escape(line)}</p>" for line in (table.caption, *table.notes))
    return "\n".join([caption, body, *notes])


def as_latex(table: Table) -> str:
    """Needs booktabs and graphicx. It shrinks to the page's width, and is cut to its height."""
    rows = [" & ".join(row) + r" \\" for row in _cells(table, text.latex, r"\textbf{{{}}}")]
    columns = "l" * table.n_labels + "r" * (len(table.header) - table.n_labels)
    caption = text.latex(" ".join([table.caption, *table.notes]))
    return "\n\n".join(
        "\n".join(
            [
                r"\begin{table}",
                r"\centering",
                rf"\caption{{{'Continued.' if page.start else caption}}}",
                r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
                rf"\begin{{tabular}}{{{columns}}}",
                r"\toprule",
                " & ".join(map(text.latex, table.header)) + r" \\",
                r"\midrule",
                *rows[page],
                r"\bottomrule",
                r"\end{tabular}}",
                r"\end{table}",
            ]
        )
        for page in even_slices(len(rows), _ROWS_A_PAGE)
    )


def _cells(table: Table, escape: Callable[[str], str], bold: str) -> list[list[str]]:
    return [
        [
            f"{(bold if best else '{}').format(escape(words))} {aside}".strip()
            for words, best, aside in row
        ]
        for row in table.rows
    ]


def _grid(table: Table, escape: Callable[[str], str], bold: str, style: str) -> str:
    align = ["left"] * table.n_labels + ["right"] * (len(table.header) - table.n_labels)
    cells, header = _cells(table, escape, bold), list(map(escape, table.header))
    return tabulate(cells, header, style, colalign=align, disable_numparse=True)


FORMATS = {"txt": as_text, "md": as_markdown, "tex": as_latex}
