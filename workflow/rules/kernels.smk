rule distances:
    """One tile of the distance matrix (Eq. 5-9)."""
    input:
        sets=STAGES.distances.reads("descriptors"),
    output:
        tile="results/cache/distances/{step}/{rows}_{columns}.h5",
    log:
        "results/logs/distances/{step}/{rows}_{columns}.log",
    conda:
        ENVIRONMENT
    threads: tile_threads
    resources:
        **STAGES.distances.needs,
    params:
        job=STAGES.distances.job,
    shell:
        "{params.job} &>{log}"


rule kernel:
    """A metric's kernel matrix, and each split's γ (Eq. 13)."""
    input:
        tiles=STAGES.kernel.reads("distances"),
        splits=STAGES.kernel.reads("splits"),
    output:
        kernel="results/cache/kernel/{step}/kernel.h5",
    log:
        "results/logs/kernel/{step}.log",
    conda:
        ENVIRONMENT
    resources:
        **STAGES.kernel.needs,
    params:
        job=STAGES.kernel.job,
    shell:
        "{params.job} &>{log}"
