checkpoint images:
    """Decode a data set. Its size decides how many jobs follow."""
    output:
        pixels="results/cache/images/{step}/images.h5",
        account="results/cache/images/{step}/account.json",
    log:
        "results/logs/images/{step}.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        **needs("images"),
    params:
        settings=settings,
    script:
        "../scripts/images.py"


rule splits:
    """Draw the splits that every method shares."""
    input:
        pixels=upstream("images"),
    output:
        splits="results/cache/splits/{step}/splits.h5",
    log:
        "results/logs/splits/{step}.log",
    priority: 2  # It refuses data that leaves nothing to test, or too much to train on.
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        settings=settings,
    script:
        "../scripts/splits.py"


# Snakemake never finds a job out of date while it waits for a checkpoint. This one does not wait,
# and every output with a fixed name follows it.
rule record:
    """What this run was asked for, and on which data."""
    input:
        request=request,
        accounts=[f"{step.folder}/account.json" for step in PLAN.images.values()],
    output:
        record=RECORD,
    log:
        f"{OUT}/logs/record.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    script:
        "../scripts/record.py"


rule account:
    """What was found in a data set, and what was left out and why."""
    input:
        record=RECORD,
        pixels=pixels,
    output:
        account=f"{OUT}/data/{{dataset}}.txt",
        listing=f"{OUT}/data/{{dataset}}.images.txt",
    log:
        f"{OUT}/logs/account/{{dataset}}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        dataset=dataset_name,
    script:
        "../scripts/account.py"
