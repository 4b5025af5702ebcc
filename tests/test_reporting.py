import csv

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tksdl import load_dataset
from tksdl.reporting import formats, tables
from tksdl.reporting.claims import paper_claims, winners
from tksdl.reporting.csv_files import read_csv, write_csv
from tksdl.reporting.figures.accuracy import crr_figure
from tksdl.reporting.figures.timing import timing_figure
from tksdl.reporting.published import with_published
from tksdl.text import slug

ROW = ["recipe", "method", "metric"]
TKSDL, TKCRC, SRC = ("paper", "tksdl", "prmhd"), ("paper", "tkcrc1", "prmhd"), ("", "src", "")


def scores(dataset="orl", rows=(SRC, TKSDL), rates=(70.0, 90.0), table="table2"):
    lines = pd.DataFrame(rows, columns=ROW).assign(dataset=dataset, train_size=1, crr=rates)
    claims = {(dataset, *row): table if row[0] in ("", "paper") else None for row in rows}
    lines = lines.assign(splits=50, people=40, low=lines.crr - 1, high=lines.crr + 1)
    return with_published(lines, claims)


def run(dataset, train_sizes=(1,), table="table2"):
    account = load_dataset("orl").account()
    return {
        dataset: account
        | {
            "train_sizes": train_sizes,
            "reproduces": table,
            "caveat": "",
            "protocol": None,
            "not_run": [],
        }
    }


def differences(*pairs):
    rows = [(1, *row, *other, (low + high) / 2, low, high) for row, other, low, high in pairs]
    others = [f"other_{key}" for key in ROW]
    return pd.DataFrame(rows, columns=["train_size", *ROW, *others, "difference", "low", "high"])


def timing(**seconds):
    return pd.DataFrame({"recipe": "paper", "metric": list(seconds), "distances": seconds.values()})


@pytest.mark.parametrize(
    ("table", "expected"),
    [("table2", [65.83, 88.52]), ("table3", [33.59, 81.48]), ("table4", [54.15, 71.19])],
)
def test_published_figures_are_those_of_the_table_that_a_row_claims(table, expected):
    lines = scores("any", [SRC, TKSDL, ("mine", "tksdl", "prmhd")], [1.0, 2.0, 3.0], table)
    np.testing.assert_array_equal(lines.published, [*expected, np.nan])


def test_the_best_is_bold_and_the_lead_is_shown():
    (table,) = tables.crr_tables(scores(), tables.DIFFERENCES, run("orl", [1, 10]))
    assert "**90.00** (88.52, +1.48)" in formats.as_markdown(table)
    assert r"SRC &  & 70.00 (65.83, +4.17) \\" in formats.as_latex(table)
    assert r"TKSDL & PRMHD & \textbf{90.00}" in formats.as_latex(table)
    assert "Skipped training sizes 10" in formats.as_text(table)


def test_the_feret_misprint_has_a_footnote():
    (table,) = tables.crr_tables(
        scores(table="table3"), tables.DIFFERENCES, run("orl", table="table3")
    )
    assert "misprint" in formats.as_markdown(table)


def test_users_text_stays_text():
    name = "a_b & <i>{50%}|"
    (table,) = tables.crr_tables(scores(name), tables.PLAIN, run(name))
    assert r"a\_b \& \textless{}i\textgreater{}\{50\%\}\textbar{}" in formats.as_latex(table)
    assert r"a\_b \& \<i\>{50%}\|" in formats.as_markdown(table)
    assert "a_b &amp; &lt;i&gt;" in formats.as_html(table)


def test_names_survive_a_csv_and_are_no_formulas(tmp_path):
    names, path = ["007", "7", "NA", "Zoë", "=1+1", "@x", "'q", 'a,"b"', ""], tmp_path / "t.csv"
    write_csv(pd.DataFrame({"dataset": names, "crr": -1.5}), path)
    assert read_csv(path).to_dict("list") == {"dataset": names, "crr": [-1.5] * len(names)}
    cells = [row[0] for row in csv.reader(path.read_text().splitlines())]
    assert cells[5:7] == ["'=1+1", "'@x"]


@given(st.lists(st.text("a/. {=ë_", min_size=1, max_size=50), min_size=2, max_size=9, unique=True))
def test_slugs_are_distinct_file_names(names):
    assert len(set(map(slug, names))) == len(names)
    assert set("".join(map(slug, names))) <= set("0123456789abcdef_ë")


@pytest.mark.parametrize(
    ("intervals", "verdict"),
    [
        ([(1, 2), (3, 4)], "Holds"),
        ([(1, 2), (-1, 4)], "Holds in part"),
        ([(1, 2), (-4, -3)], "Mixed"),
        ([(-1, 2), (-4, -3)], "Does not hold"),
        ([(-1, 2), (0, 0)], "Not shown"),
    ],
)
def test_a_verdict_follows_the_intervals_whichever_way_they_are_stored(intervals, verdict):
    (low, high), second = intervals
    pairs = differences((TKCRC, TKSDL, -high, -low), (TKSDL, ("paper", "tkcrc2", "prmhd"), *second))
    verdicts = [finding.verdict for finding in paper_claims(pairs, timing(), "paper")]
    assert verdicts == ["Not tested", verdict, "Not tested", "Not tested", "Not tested"]


@pytest.mark.parametrize(("lerm", "verdict"), [(9, "Holds"), (2, "Mixed")])
def test_the_order_of_the_timings_is_judged(lerm, verdict):
    pairs = differences((TKSDL, SRC, 1, 2))
    assert paper_claims(pairs, timing(frob=1, airm=4, lerm=lerm), "paper")[-1].verdict == verdict


@pytest.mark.parametrize(
    ("high", "splits", "is_random", "verdict"),
    [
        (-0.5, 5, True, "TKCRC 1 PRMHD, 91.00% (95% interval 90.00 to 92.00)"),
        (0, 5, True, "TKCRC 1 PRMHD ties with TKSDL PRMHD"),
        (-0.5, 4, True, "Too few splits to tell"),
        (-0.5, 1, False, "TKCRC 1 PRMHD, 91.00% (95% interval 90.00 to 92.00)"),
    ],
)
def test_a_winner_is_named_only_where_it_is_clear(high, splits, is_random, verdict):
    table = scores(rows=[SRC, TKCRC, TKSDL], rates=[70.0, 91.0, 90.0]).assign(splits=splits)
    pairs = differences((TKCRC, SRC, 15, 25), (TKSDL, SRC, 15, 25), (TKSDL, TKCRC, -3, high))
    (finding,) = winners(table, pairs, is_random)
    assert finding.verdict == verdict


def test_a_columns_values_stay_text_in_a_tables_head(tmp_path):
    values = ["007", "a_b & <i>"]
    lines = pd.concat([scores().assign(column="session", value=value) for value in values])
    write_csv(lines, tmp_path / "by.csv")
    (table,) = tables.breakdown_tables(read_csv(tmp_path / "by.csv"), run("orl"))
    assert table.header[-2:] == values
    assert r"007 & a\_b \& \textless" in formats.as_latex(table)
    assert "a_b &amp; &lt;i&gt;" in formats.as_html(table)


def test_the_main_figure_has_one_pair_of_axes_and_timings_are_no_bars():
    table = pd.concat(
        [scores(rows=[SRC, TKCRC, TKSDL], rates=[1.0, 2, 3]).assign(train_size=n) for n in (1, 2)]
    )
    (axes,) = crr_figure(table, "orl", [SRC, TKSDL]).axes
    assert [line.get_ydata().tolist() for line in axes.lines] == [[1, 1], [3, 3]]
    assert len(axes.collections) == 2  # their intervals
    times = table.assign(descriptors=1.0, distances=0.1, training=0.01, testing=0.001)
    (axes,) = timing_figure(times, "orl", []).axes
    assert (axes.get_xscale(), len(axes.patches)) == ("log", 0)
