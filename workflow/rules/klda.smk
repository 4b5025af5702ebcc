rule bif:
    """Bio-Inspired Features of the faces in the poster's experiment."""
    input:
        samples=STAGES.bif.reads("images"),
    output:
        features="results/cache/bif/{step}/bif.h5",
    log:
        "results/logs/bif/{step}.log",
    conda:
        ENVIRONMENT
    resources:
        **STAGES.bif.needs,
    params:
        job=STAGES.bif.job,
    shell:
        "{params.job} &>{log}"


rule theorem:
    """How far each claim of the poster's theorem holds."""
    input:
        features=STAGES.theorem.reads("bif"),
        after_changes=STAGES.theorem.changes,
    output:
        theorem=table("theorem.csv"),
    log:
        f"{OUT}/logs/theorem.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **STAGES.theorem.needs,
    params:
        job=STAGES.theorem.job,
    shell:
        "{params.job} &>{log}"


rule poster:
    """The poster's figures, and KLDA's accuracy beside linear LDA's."""
    input:
        features=STAGES.poster.reads("bif"),
        after_changes=STAGES.poster.changes,
    output:
        **poster_figures(),
        accuracy=table("klda.csv"),
        summary=table("klda.md"),
    log:
        f"{OUT}/logs/poster.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **STAGES.poster.needs,
    params:
        job=STAGES.poster.job,
    shell:
        "{params.job} &>{log}"


rule klda:
    """All that the KLDA poster shows."""
    input:
        rules.theorem.output,
        rules.poster.output,
