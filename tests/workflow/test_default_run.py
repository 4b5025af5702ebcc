"""The default run on ORL, against the paper and against results/reference/."""

import re

import pandas as pd
from support import ROOT, tksdl

from tksdl.datasets.orl import DIGEST


def test_the_default_run(tmp_path):
    done, results = tksdl(tmp_path, "run"), tmp_path / "results"
    printed = done.stdout
    assert len((printed + done.stderr).splitlines()) <= 160
    assert sum(file.stat().st_size for file in results.rglob("*")) < 500e6
    table = pd.read_csv(results / "tables/crr.csv")
    reference = pd.read_csv(ROOT / "results/reference/crr.csv")
    # Another BLAS may tip a near tie, which moves a cell by 0.01 at most.
    pd.testing.assert_frame_equal(table, reference, check_exact=False, rtol=0, atol=0.05)

    paper = table.dropna(subset="published")
    ours, shortfall = paper.method == "tksdl", paper.published - paper.crr
    assert (len(paper), set(paper.splits)) == (19 * 5, {50})
    assert (results / "tables/crr_paper.tex").read_text().count(r"\\") == 1 + 19
    assert shortfall[ours].max() <= 1.0
    assert shortfall[~ours].max() <= 3.0
    assert paper[ours].groupby("metric").crr.diff().min() >= -0.3

    rates = table.set_index(["method", "recipe", "metric", "train_size"]).sort_index().crr
    assert (rates["klda"] - rates["tksdl"]).abs().max() <= 2
    assert (rates["tksdl", "robust", "lerm"][[1, 2, 5]] >= [95.3, 98.4, 99.8]).all()
    assert len(list(results.glob("logs/**/*.log"))) < 90
    assert len(list(results.glob("figures/klda/*.png"))) == 7
    theorem = pd.read_csv(results / "tables/theorem.csv").groupby("data", sort=False)
    assert theorem.holds.all().tolist() == [True, True, False]
    assert ["fails" in premise for premise in theorem.premise.first()] == [False, False, True]

    assert "robust were chosen on ORL" in printed
    assert re.search(r"TKSDL +PRMHD +\d\d\.\d\d \(88\.52\)", printed)
    assert all(
        f"results/{place}" in printed
        for place in ("tables", "figures/orl", "figures/klda", "report.html")
    )
    for name in (
        "crr",
        "crr_all",
        "cmc",
        "roc",
        "open_set",
        "timing",
        "filters",
        "responses",
        "kernels",
        "confusions",
    ):
        assert (results / f"figures/orl/{name}.pdf").read_bytes().startswith(b"%PDF")
    report = (results / "report.html").read_text()
    assert all(
        fact in report
        for fact in (DIGEST, "Seed: 0", "scikit-learn", "n_hidden: 1000", "eigenvectors")
    )
    assert not re.search(r"<(script|link|img)[^>]*(src|href)=\"https?:", report)

    again = tksdl(tmp_path, "run")
    assert "Nothing to be done" in again.stderr
    assert again.stdout == printed
