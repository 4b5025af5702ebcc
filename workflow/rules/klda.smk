FEATURES = f"{PLAN.features.folder}/bif.h5"


rule bif:
    """Bio-Inspired Features of the faces in the poster's experiment."""
    input:
        pixels=upstream("images"),
    output:
        features="results/cache/bif/{step}/bif.h5",
    log:
        "results/logs/bif/{step}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        settings=settings,
    script:
        "../scripts/bif.py"


rule theorem:
    """How far each claim of the poster's theorem holds."""
    input:
        record=RECORD,
        features=FEATURES,
    output:
        theorem=table("theorem.csv"),
    log:
        f"{OUT}/logs/theorem.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    script:
        "../scripts/theorem.py"


rule poster:
    """The poster's figures, and KLDA's accuracy beside linear LDA's."""
    input:
        record=RECORD,
        features=FEATURES,
    output:
        **poster_figures(),
        accuracy=table("klda.csv"),
        summary=table("klda.md"),
    log:
        f"{OUT}/logs/poster.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    script:
        "../scripts/poster.py"


rule klda:
    """All that the KLDA poster shows."""
    input:
        rules.theorem.output,
        rules.poster.output,
