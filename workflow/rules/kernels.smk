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


rule adapted:
    """In place of distances and kernel: LERM, adapted to each split's training images."""
    input:
        sets=STAGES.adapted.reads("sets"),
        samples=STAGES.adapted.reads("images"),
        splits=STAGES.adapted.reads("splits"),
    output:
        adapted="results/cache/adapted/{step}/adapted.h5",
    log:
        "results/logs/adapted/{step}.log",
    priority: 1  # It is one long job, and much waits for it.
    conda:
        ENVIRONMENT
    resources:
        **STAGES.adapted.needs,
    params:
        job=STAGES.adapted.job,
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
