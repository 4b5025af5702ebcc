rule distances:
    """One tile of the distance matrix (Eq. 5-9)."""
    input:
        sets=shards_of_tile,
    output:
        tile="results/cache/distances/{step}/{rows}_{columns}.h5",
    log:
        "results/logs/distances/{step}/{rows}_{columns}.log",
    conda:
        ENVIRONMENT
    threads: tile_threads
    resources:
        **needs("distances"),
    params:
        rows=span_of("rows"),
        columns=span_of("columns"),
        settings=settings,
    script:
        "../scripts/distances.py"


rule kernel:
    """A metric's kernel matrix, and each split's γ (Eq. 13)."""
    input:
        tiles=all_upstream("distances"),
        splits=upstream("splits"),
    output:
        kernel="results/cache/kernel/{step}/kernel.h5",
    log:
        "results/logs/kernel/{step}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs("kernel"),
    params:
        settings=settings,
    script:
        "../scripts/kernel.py"
