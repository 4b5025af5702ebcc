rule codes:
    """The dictionary that gives the sparse codes, for each split of a batch (Eq. 17-25)."""
    input:
        kernel=STAGES.codes.reads("kernel"),
        splits=STAGES.codes.reads("splits"),
    output:
        codes="results/cache/codes/{step}/{repeats}.h5",
    log:
        "results/logs/codes/{step}/{repeats}.log",
    conda:
        ENVIRONMENT
    resources:
        **STAGES.codes.needs,
    params:
        job=STAGES.codes.job,
    shell:
        "{params.job} &>{log}"


rule predictions:
    """Any method's answers and scores for a batch of splits."""
    input:
        source=STAGES.predictions.reads("source"),
        splits=STAGES.predictions.reads("splits"),
    output:
        predictions="results/cache/predictions/{step}/{repeats}.h5",
    log:
        "results/logs/predictions/{step}/{repeats}.log",
    conda:
        ENVIRONMENT
    resources:
        **STAGES.predictions.needs,
    params:
        job=STAGES.predictions.job,
    shell:
        "{params.job} &>{log}"


rule all_scores:
    """For `export`: a method's score of each test image for each person."""
    input:
        source=STAGES.all_scores.reads("source"),
        splits=STAGES.all_scores.reads("splits"),
    output:
        scores=temp("results/cache/all_scores/{step}/{repeats}.h5"),
    log:
        "results/logs/all_scores/{step}/{repeats}.log",
    conda:
        ENVIRONMENT
    resources:
        **STAGES.all_scores.needs,
    params:
        job=STAGES.all_scores.job,
    shell:
        "{params.job} &>{log}"
