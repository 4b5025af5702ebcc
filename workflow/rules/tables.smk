rule scores:
    """CRR with intervals, paired differences and cumulative match."""
    input:
        record=RECORD,
        predictions=outputs_of("predictions"),
    output:
        crr=table("crr.csv"),
        differences=table("differences.csv"),
        cmc=f"{OUT}/tables/cmc.csv",
    log:
        f"{OUT}/logs/scores.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    script:
        "../scripts/scores.py"


rule costs:
    """CPU time by stage, and what the dictionaries were like."""
    input:
        record=RECORD,
        tiles=outputs_of("distances"),
        kernels=outputs_of("kernel"),
        codes=outputs_of("codes"),
        predictions=outputs_of("predictions"),
    output:
        timing=table("timing.csv"),
        dictionaries=table("dictionaries.csv"),
    log:
        f"{OUT}/logs/costs.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    script:
        "../scripts/costs.py"


rule typeset:
    """The scores in the paper's layout."""
    input:
        record=RECORD,
        crr=rules.scores.output.crr,
    output:
        summary=f"{OUT}/tables/summary.txt",
        plain_md=table("crr.md"),
        plain_tex=table("crr.tex"),
        paper_md=table("crr_paper.md"),
        paper_tex=table("crr_paper.tex"),
        published_md=table("crr_published.md"),
        published_tex=table("crr_published.tex"),
        intervals_md=table("crr_intervals.md"),
        intervals_tex=table("crr_intervals.tex"),
    log:
        f"{OUT}/logs/typeset.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    script:
        "../scripts/typeset.py"


rule findings:
    """Which method wins, and which of the paper's claims hold."""
    input:
        record=RECORD,
        crr=rules.scores.output.crr,
        differences=rules.scores.output.differences,
        timing=rules.costs.output.timing,
    output:
        findings=f"{OUT}/tables/findings.md",
    log:
        f"{OUT}/logs/findings.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    script:
        "../scripts/findings.py"


rule tables:
    """All tables, and no figures."""
    input:
        rules.scores.output,
        rules.costs.output,
        rules.typeset.output,
        rules.findings.output,
        [f"{OUT}/data/{dataset}.txt" for dataset in PLAN.datasets],


rule sweep_scores:
    """CRR for each value under `sweeps`."""
    input:
        record=RECORD,
        predictions=outputs_of("predictions", PLAN.sweeps),
    output:
        crr=f"{OUT}/tables/sweeps.csv",
    log:
        f"{OUT}/logs/sweep_scores.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    script:
        "../scripts/sweep_scores.py"


use rule typeset as typeset_sweeps with:
    input:
        record=RECORD,
        crr=rules.sweep_scores.output.crr,
    output:
        summary=f"{OUT}/tables/sweeps.txt",
        plain_md=f"{OUT}/tables/sweeps.md",
        plain_tex=f"{OUT}/tables/sweeps.tex",
    log:
        f"{OUT}/logs/typeset_sweeps.log",


rule export:
    """Splits and predictions as CSV."""
    input:
        record=RECORD,
        predictions=outputs_of("predictions"),
    output:
        splits=f"{OUT}/export/splits.csv",
        answers=f"{OUT}/export/predictions.csv",
    log:
        f"{OUT}/logs/export.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    script:
        "../scripts/export.py"
