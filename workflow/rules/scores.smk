rule scores:
    """CRR with intervals, paired differences and cumulative match."""
    input:
        predictions=STAGES.scores.reads("predictions"),
        after_changes=STAGES.scores.changes,
    output:
        crr=table("crr.csv"),
        differences=table("differences.csv"),
        cmc=f"{OUT}/tables/cmc.csv",
    log:
        f"{OUT}/logs/scores.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **STAGES.scores.needs,
    params:
        job=STAGES.scores.job,
    shell:
        "{params.job} &>{log}"


rule breakdown:
    """CRR for each value of the columns under `by`."""
    input:
        samples=STAGES.breakdown.reads("images"),
        predictions=STAGES.breakdown.reads("predictions"),
        after_changes=STAGES.breakdown.changes,
    output:
        crr_by=table("crr_by.csv"),
    log:
        f"{OUT}/logs/breakdown.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **STAGES.breakdown.needs,
    params:
        job=STAGES.breakdown.job,
    shell:
        "{params.job} &>{log}"


rule verification:
    """True accepts against false ones, among known people and against strangers."""
    input:
        predictions=STAGES.verification.reads("predictions"),
        after_changes=STAGES.verification.changes,
    output:
        verification=table("verification.csv"),
        roc=f"{OUT}/tables/roc.csv",
        open_set=table("open_set.csv"),
    log:
        f"{OUT}/logs/verification.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **STAGES.verification.needs,
    params:
        job=STAGES.verification.job,
    shell:
        "{params.job} &>{log}"


rule costs:
    """CPU time by stage, and what the dictionaries were like."""
    input:
        stored=STAGES.costs.reads("stored"),
        after_changes=STAGES.costs.changes,
    output:
        timing=table("timing.csv"),
        dictionaries=table("dictionaries.csv"),
    log:
        f"{OUT}/logs/costs.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **STAGES.costs.needs,
    params:
        job=STAGES.costs.job,
    shell:
        "{params.job} &>{log}"


rule sweep_scores:
    """CRR for each value under `sweeps`."""
    input:
        predictions=STAGES.sweep_scores.reads("predictions"),
        after_changes=STAGES.sweep_scores.changes,
    output:
        crr=f"{OUT}/tables/sweeps.csv",
    log:
        f"{OUT}/logs/sweep_scores.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **STAGES.sweep_scores.needs,
    params:
        job=STAGES.sweep_scores.job,
    shell:
        "{params.job} &>{log}"


rule degraded_scores:
    """CRR for each level under `degradations`."""
    input:
        predictions=STAGES.degraded_scores.reads("predictions"),
        after_changes=STAGES.degraded_scores.changes,
    output:
        crr=f"{OUT}/tables/degraded.csv",
    log:
        f"{OUT}/logs/degraded_scores.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **STAGES.degraded_scores.needs,
    params:
        job=STAGES.degraded_scores.job,
    shell:
        "{params.job} &>{log}"


rule export:
    """Splits and predictions as CSV, and all scores as HDF5."""
    input:
        predictions=STAGES.export.reads("predictions"),
        all_scores=STAGES.export.reads("all_scores"),
        after_changes=STAGES.export.changes,
    output:
        splits=f"{OUT}/export/splits.csv",
        answers=f"{OUT}/export/predictions.csv",
        scores=f"{OUT}/export/scores.h5",
    log:
        f"{OUT}/logs/export.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **STAGES.export.needs,
    params:
        job=STAGES.export.job,
    shell:
        "{params.job} &>{log}"
