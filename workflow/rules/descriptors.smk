rule gabor:
    """Gabor magnitudes of a shard of images (Eq. 1-2). Keep them with --notemp."""
    input:
        pixels=upstream("images"),
    output:
        responses=temp("results/cache/gabor/{step}/{rows}.h5"),
    log:
        "results/logs/gabor/{step}/{rows}.log",
    group:
        "descriptors"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs("gabor"),
    params:
        rows=span_of("rows"),
        settings=settings,
    script:
        "../scripts/gabor.py"


rule grcm:
    """Region covariances of a shard (Eq. 3-4)."""
    input:
        responses=upstream("gabor", "rows"),
    output:
        sets="results/cache/grcm/{step}/{rows}.h5",
    log:
        "results/logs/grcm/{step}/{rows}.log",
    priority: 1  # Free each shard of responses before more are written.
    group:
        "descriptors"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs("grcm"),
    params:
        settings=settings,
    script:
        "../scripts/grcm.py"
