"""Say in words which method wins, and which of the paper's claims the results bear out."""

from typing import NamedTuple

import pandas as pd

from tksdl.reporting.names import row_title, title
from tksdl.text import counted

_ROW = ["recipe", "method", "metric"]
_OTHER = [f"other_{key}" for key in _ROW]
_PIXEL_METHODS = ["src", "ksrc", "crc", "kcrc"]
_TKCRC = ["tkcrc1", "tkcrc2"]
_GRCM_METHODS = [*_TKCRC, "tksdl"]
_FEW_IMAGES = 2
_PAPER_SPEED_ORDER = ["frob", "chol", "prmhd", "airm", "lerm"]  # fastest first
_TIMING_NOISE = 1.25  # Times within this ratio count as level.


class Finding(NamedTuple):
    subject: str
    verdict: str
    evidence: str


def winners(scores: pd.DataFrame, differences: pd.DataFrame) -> list[Finding]:
    """For each training size of one data set: the best row, and those level with it."""
    pairs, findings = _both_ways(differences), []
    for size, rows in scores.groupby("train_size"):
        best = rows.sort_values("crr", kind="stable").iloc[-1]
        leads = pairs[(pairs.train_size == size) & (pairs[_ROW] == best[_ROW]).all(axis=1)]
        level = leads[leads.low <= 0].sort_values("difference")[_OTHER].itertuples(index=False)
        rivals = [row_title(names, scores.recipe) for names in level]
        others = counted(len(leads), "other row")
        evidence = f"It is clearly ahead of {len(leads) - len(rivals)} of the {others}."
        findings.append(
            Finding(
                f"Best at {counted(int(best.train_size), 'training image')}",
                f"{row_title(best[_ROW], scores.recipe)}, {best.crr:.2f}% "
                f"(95% interval {best.low:.1f} to {best.high:.1f})",
                evidence + (f" Level with it: {', '.join(rivals)}." if rivals else ""),
            )
        )
    return findings


def paper_claims(differences: pd.DataFrame, timing: pd.DataFrame, recipe: str) -> list[Finding]:
    """Judge each claim on one data set, by the rows of one recipe."""
    pairs = _both_ways(differences)
    pairs = pairs[pairs.recipe.isin([recipe, ""]) & pairs.other_recipe.isin([recipe, ""])]
    grcm, tksdl = pairs[pairs.method.isin(_GRCM_METHODS)], pairs[pairs.method == "tksdl"]
    same_metric = tksdl[(tksdl.metric == tksdl.other_metric) & (tksdl.train_size <= _FEW_IMAGES)]
    metrics = tksdl[tksdl.other_method == "tksdl"]
    metrics = metrics[metrics[["metric", "other_metric"]].isin(_PAPER_SPEED_ORDER).all(axis=1)]
    return [
        _judge("GRCM methods beat pixel methods", grcm[grcm.other_method.isin(_PIXEL_METHODS)]),
        _judge(
            "TKSDL beats TKCRC under the same metric, from one or two images",
            same_metric[same_metric.other_method.isin(_TKCRC)],
        ),
        _judge("PRMHD is TKSDL's best metric", metrics[metrics.metric == "prmhd"]),
        _judge("FROB is TKSDL's worst metric", metrics[metrics.other_metric == "frob"]),
        _judge_speed(timing[timing.recipe == recipe]),
    ]


def _both_ways(differences: pd.DataFrame) -> pd.DataFrame:
    swapped = differences.rename(columns=dict(zip(_ROW + _OTHER, _OTHER + _ROW, strict=True)))
    swapped = swapped.assign(difference=-swapped.difference, low=-swapped.high, high=-swapped.low)
    return pd.concat([differences, swapped], ignore_index=True)


def _verdict(agree: int, disagree: int, total: int) -> str:
    if disagree:
        return "Mixed" if agree else "Does not hold"
    return "Holds" if agree == total else "Holds in part" if agree else "Not shown"


def _judge(claim: str, pairs: pd.DataFrame) -> Finding:
    """The claim is that every one of these differences is positive."""
    if pairs.empty:
        return Finding(claim, "Not tested", "This run lacks the rows to compare.")
    agree, disagree = int((pairs.low > 0).sum()), int((pairs.high < 0).sum())
    return Finding(
        claim,
        _verdict(agree, disagree, len(pairs)),
        f"Of {counted(len(pairs), 'paired comparison')}, {agree} clearly agree, {disagree} clearly "
        f"disagree and the rest are undecided. The lead runs from "
        f"{pairs.difference.min():+.1f} to {pairs.difference.max():+.1f} points, "
        f"and averages {pairs.difference.mean():+.1f}.",
    )


def _judge_speed(timing: pd.DataFrame) -> Finding:
    claim = f"From fastest to slowest, the metrics are {', '.join(map(title, _PAPER_SPEED_ORDER))}"
    seconds = timing.groupby("metric").distances.first().reindex(_PAPER_SPEED_ORDER).dropna()
    if len(seconds) < 2:
        return Finding(claim, "Not tested", "This run has fewer than two of them.")
    ratios = [later / time for i, time in enumerate(seconds) for later in seconds.iloc[i + 1 :]]
    agree = sum(ratio > _TIMING_NOISE for ratio in ratios)
    disagree = sum(ratio < 1 / _TIMING_NOISE for ratio in ratios)
    measured = ", ".join(
        f"{title(str(name))} {time:.2g} s" for name, time in seconds.sort_values().items()
    )
    evidence = f"All distances took: {measured}."
    if "lerm" in seconds and seconds.idxmax() != "lerm":
        evidence += (
            " LERM is not the slowest here: it takes one logarithm a matrix, not two a pair."
        )
    return Finding(claim, _verdict(agree, disagree, len(ratios)), evidence)
