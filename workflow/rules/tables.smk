rule typeset:
    """The scores in the paper's layout."""
    input:
        accounts=STAGES.typeset.reads("images", "account"),
        crr=STAGES.typeset.reads("scores", "crr"),
        crr_by=STAGES.typeset.reads("breakdown"),
        verification=STAGES.typeset.reads("verification", "verification"),
        open_set=STAGES.typeset.reads("verification", "open_set"),
        after_changes=STAGES.typeset.changes,
    output:
        summary_txt=f"{OUT}/tables/summary.txt",
        plain_md=table("crr.md"),
        plain_tex=table("crr.tex"),
        paper_md=table("crr_paper.md"),
        paper_tex=table("crr_paper.tex"),
        published_md=table("crr_published.md"),
        published_tex=table("crr_published.tex"),
        intervals_md=table("crr_intervals.md"),
        intervals_tex=table("crr_intervals.tex"),
        by_md=table("crr_by.md"),
        by_tex=table("crr_by.tex"),
        verification_md=table("verification.md"),
        verification_tex=table("verification.tex"),
        open_set_md=table("open_set.md"),
        open_set_tex=table("open_set.tex"),
    log:
        f"{OUT}/logs/typeset.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **STAGES.typeset.needs,
    params:
        job=STAGES.typeset.job,
    shell:
        "{params.job} &>{log}"


rule typeset_sweeps:
    """The parameter studies' table."""
    input:
        accounts=STAGES.typeset_sweeps.reads("images", "account"),
        crr=STAGES.typeset_sweeps.reads("sweep_scores"),
        after_changes=STAGES.typeset_sweeps.changes,
    output:
        plain_txt=f"{OUT}/tables/sweeps.txt",
        plain_md=f"{OUT}/tables/sweeps.md",
        plain_tex=f"{OUT}/tables/sweeps.tex",
    log:
        f"{OUT}/logs/typeset_sweeps.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **STAGES.typeset_sweeps.needs,
    params:
        job=STAGES.typeset_sweeps.job,
    shell:
        "{params.job} &>{log}"


rule typeset_degraded:
    """The table of how each method falls."""
    input:
        accounts=STAGES.typeset_degraded.reads("images", "account"),
        crr=STAGES.typeset_degraded.reads("degraded_scores"),
        after_changes=STAGES.typeset_degraded.changes,
    output:
        plain_txt=f"{OUT}/tables/degraded.txt",
        plain_md=f"{OUT}/tables/degraded.md",
        plain_tex=f"{OUT}/tables/degraded.tex",
    log:
        f"{OUT}/logs/typeset_degraded.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **STAGES.typeset_degraded.needs,
    params:
        job=STAGES.typeset_degraded.job,
    shell:
        "{params.job} &>{log}"


rule findings:
    """Which method wins, and which of the paper's claims hold."""
    input:
        accounts=STAGES.findings.reads("images", "account"),
        crr=STAGES.findings.reads("scores", "crr"),
        differences=STAGES.findings.reads("scores", "differences"),
        timing=STAGES.findings.reads("costs", "timing"),
        verification=STAGES.findings.reads("verification", "verification"),
        after_changes=STAGES.findings.changes,
    output:
        findings=f"{OUT}/tables/findings.md",
    log:
        f"{OUT}/logs/findings.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **STAGES.findings.needs,
    params:
        job=STAGES.findings.job,
    shell:
        "{params.job} &>{log}"


rule tables:
    """All tables, and no figures."""
    input:
        STAGES.outputs(reported(PLAN.whole)["tables"]),
