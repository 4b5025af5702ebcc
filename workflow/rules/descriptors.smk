rule gabor:
    """Gabor magnitudes of a shard of images (Eq. 1-2). Keep them with --notemp."""
    input:
        samples=STAGES.gabor.reads("samples"),
    output:
        responses=temp("results/cache/gabor/{step}/{rows}.h5"),
    log:
        "results/logs/gabor/{step}/{rows}.log",
    group:
        "descriptors"
    conda:
        ENVIRONMENT
    resources:
        **STAGES.gabor.needs,
    params:
        job=STAGES.gabor.job,
    shell:
        "{params.job} &>{log}"


rule grcm:
    """Region covariances of a shard (Eq. 3-4)."""
    input:
        responses=STAGES.grcm.reads("gabor"),
    output:
        sets="results/cache/grcm/{step}/{rows}.h5",
    log:
        "results/logs/grcm/{step}/{rows}.log",
    priority: 1  # Free each shard of responses before more are written.
    group:
        "descriptors"
    conda:
        ENVIRONMENT
    resources:
        **STAGES.grcm.needs,
    params:
        job=STAGES.grcm.job,
    shell:
        "{params.job} &>{log}"


rule descriptors:
    """In place of GRCM: a shard of the user's own descriptors, matrices or features."""
    input:
        samples=STAGES.descriptors.reads("samples"),
    output:
        sets="results/cache/descriptors/{step}/{rows}.h5",
    log:
        "results/logs/descriptors/{step}/{rows}.log",
    conda:
        ENVIRONMENT
    resources:
        **STAGES.descriptors.needs,
    params:
        job=STAGES.descriptors.job,
    shell:
        "{params.job} &>{log}"
