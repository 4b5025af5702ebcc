rule codes:
    """A dictionary and sparse codes for each split of a batch (Eq. 17-25)."""
    input:
        kernel=upstream("kernel"),
        splits=upstream("splits"),
    output:
        codes="results/cache/codes/{step}/{repeats}.h5",
    log:
        "results/logs/codes/{step}/{repeats}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs("codes"),
    params:
        repeats=span_of("repeats"),
        settings=settings,
    script:
        "../scripts/codes.py"


rule predictions:
    """Any method's answer for each test image of a batch of splits."""
    input:
        source=source_of_method,
        splits=upstream("splits"),
    output:
        predictions="results/cache/predictions/{step}/{repeats}.h5",
    log:
        "results/logs/predictions/{step}/{repeats}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs("predictions"),
    params:
        repeats=span_of("repeats"),
        settings=settings,
    script:
        "../scripts/predictions.py"
