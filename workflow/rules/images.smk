checkpoint images:
    """Decode a data set. Its size decides how many jobs follow."""
    output:
        samples="results/cache/images/{step}/images.h5",
        account="results/cache/images/{step}/account.json",
    log:
        "results/logs/images/{step}.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        **STAGES.images.needs,
    params:
        job=STAGES.images.job,
    shell:
        "{params.job} &>{log}"


rule degraded_images:
    """The images, followed by a damaged copy of them for each level."""
    input:
        clean=STAGES.degraded_images.reads("images"),
    output:
        samples="results/cache/degraded_images/{step}/degraded_images.h5",
    log:
        "results/logs/degraded_images/{step}.log",
    conda:
        ENVIRONMENT
    resources:
        **STAGES.degraded_images.needs,
    params:
        job=STAGES.degraded_images.job,
    shell:
        "{params.job} &>{log}"


rule splits:
    """The splits that every method shares."""
    input:
        samples=STAGES.splits.reads("images"),
        account=STAGES.splits.reads("images", "account"),
    output:
        splits="results/cache/splits/{step}/splits.h5",
    log:
        "results/logs/splits/{step}.log",
    priority: 2  # It refuses a protocol that leaves nothing to test, or too much to train on.
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **STAGES.splits.needs,
    params:
        job=STAGES.splits.job,
    shell:
        "{params.job} &>{log}"


rule record:
    """What this run was asked for, and on which data. Every other output follows it."""
    input:
        accounts=STAGES.record.reads("images", "account"),
        after_changes=STAGES.record.changes,
    output:
        record=f"{OUT}/run.json",
        resolved=f"{OUT}/config.json",
    log:
        f"{OUT}/logs/record.log",
    priority: 2
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **STAGES.record.needs,
    params:
        job=STAGES.record.job,
    shell:
        "{params.job} &>{log}"


rule account:
    """What was found in a data set, and what was left out and why."""
    input:
        samples=STAGES.account.reads("images"),
        found=STAGES.account.reads("images", "account"),
        after_changes=STAGES.account.changes,
    output:
        account=f"{OUT}/data/{{dataset}}.txt",
        listing=f"{OUT}/data/{{dataset}}.images.txt",
    log:
        f"{OUT}/logs/account/{{dataset}}.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **STAGES.account.needs,
    params:
        job=STAGES.account.job,
    shell:
        "{params.job} &>{log}"
