"""Say in words which method wins, and which of the paper's claims the results bear out."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from tksdl.reporting.names import ROW, row_title, title
from tksdl.reporting.tables import Facts
from tksdl.text import counted, markdown

CLEARLY = (
    "One row is clearly ahead of another when the 95% interval of their paired difference, from a "
    "bootstrap over people, lies above zero. Otherwise they tie. The intervals are not widened for "
    "the number of comparisons."
)
FEWEST_SPLITS = 5  # random ones. The bootstrap cannot see the luck of a few draws.
_OTHER = [f"other_{key}" for key in ROW]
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


def findings_page(
    data: Mapping[str, Facts],
    crr: pd.DataFrame,
    differences: pd.DataFrame,
    timing: pd.DataFrame,
    verification: pd.DataFrame,
) -> str:
    blocks = ["# Findings", CLEARLY]
    found = answers(data, crr, differences, verification) | claims(crr, differences, timing)
    for heading, findings in found.items():
        lines = ("- {}: **{}.** {}".format(*map(markdown, finding)) for finding in findings)
        blocks += [f"## {markdown(heading)}", "\n".join(lines)]
    return "\n\n".join(blocks) + "\n"


def answers(
    data: Mapping[str, Facts], crr: pd.DataFrame, differences: pd.DataFrame, verified: pd.DataFrame
) -> dict[str, list[Finding]]:
    """For each data set, under a heading."""
    found = {}
    for dataset, facts in data.items():
        own, pairs, folds = (t[t.dataset == dataset] for t in (crr, differences, verified))
        is_random = not facts["protocol"] and not facts["fixed_training"]
        findings = winners(own, pairs, is_random) if len(own) else [_pairs_winner(folds)]
        if facts["caveat"]:
            findings.append(
                Finding("Caveat", facts["caveat"].rstrip("."), "Expect less elsewhere.")
            )
        found[f"Which method wins on {title(dataset)}"] = findings
    return found


def claims(
    crr: pd.DataFrame, differences: pd.DataFrame, timing: pd.DataFrame
) -> dict[str, list[Finding]]:
    """The paper's, on each data set where any can be tested: by its recipe, or else the first."""
    found = {}
    for dataset in crr.dataset.unique():
        own, pairs, times = (t[t.dataset == dataset] for t in (crr, differences, timing))
        recipes = [name for name in own.recipe if name]
        recipe = "paper" if "paper" in recipes or not recipes else recipes[0]
        judged = paper_claims(pairs, times, recipe)
        if any(finding.verdict != "Not tested" for finding in judged):
            found[f"The paper's claims on {title(dataset)}, with the recipe {recipe}"] = judged
    return found


def winners(scores: pd.DataFrame, differences: pd.DataFrame, is_random: bool) -> list[Finding]:
    """For each training size of one data set: the best row, or those that tie for it."""
    pairs, findings = _both_ways(differences), []
    for size, rows in scores.groupby("train_size"):
        best = rows.sort_values("crr", kind="stable").iloc[-1]
        leads = pairs[(pairs.train_size == size) & (pairs[ROW] == best[ROW]).all(axis=1)]
        level = leads[~(leads.low > 0)].sort_values("difference")[_OTHER].itertuples(index=False)
        leader, *rivals = (row_title(names, scores.recipe) for names in [tuple(best[ROW]), *level])
        figure = f"{best.crr:.2f}% (95% interval {best.low:.2f} to {best.high:.2f})"
        verdict, evidence = _ranking(leader, figure, rivals, len(leads))
        if is_random and best.splits < FEWEST_SPLITS and len(leads):
            verdict = "Too few splits to tell"
            evidence = f"{leader} leads with {figure}. Run {FEWEST_SPLITS} splits or more."
        subject = f"From {counted(int(best.train_size), 'training image')}"
        findings.append(Finding(subject, verdict, evidence))
    return findings


def _pairs_winner(figures: pd.DataFrame) -> Finding:
    """Two accuracies tie within twice the standard error of their difference."""
    ranked = figures.sort_values("accuracy", ascending=False, kind="stable")
    best = ranked.iloc[0]
    reach = 2 * (ranked.accuracy_error**2 + best.accuracy_error**2) ** 0.5
    level = ranked[best.accuracy - ranked.accuracy <= reach][ROW].itertuples(index=False)
    leader, *rivals = (row_title(names, figures.recipe) for names in level)
    figure = f"{best.accuracy:.2f}% ± {best.accuracy_error:.2f}"
    return Finding("Pairs judged rightly", *_ranking(leader, figure, rivals, len(ranked) - 1))


def _ranking(leader: str, figure: str, rivals: list[str], others: int) -> tuple[str, str]:
    ahead = f"It is clearly ahead of {others - len(rivals)} of the {counted(others, 'other row')}."
    if not rivals:
        return f"{leader}, {figure}", ahead if others else "No other row was run."
    shown = rivals[0] if len(rivals) == 1 else f"{len(rivals)} other rows"
    named = f" It ties with {', '.join(rivals[:5])}{', …' if len(rivals) > 5 else '.'}"
    return f"{leader} ties with {shown}", f"It has {figure}. {ahead}{named * (len(rivals) > 1)}"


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
    swapped = differences.rename(columns=dict(zip(ROW + _OTHER, _OTHER + ROW, strict=True)))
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
