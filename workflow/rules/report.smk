report: f"{OUT.absolute()}/overview.rst"


REPORTED = [file for target in reported(PLAN.whole) for file in getattr(rules, target).input]


rule overview:
    """The report's front page."""
    input:
        accounts=STAGES.overview.reads("images", "account"),
        crr=STAGES.overview.reads("scores", "crr"),
        differences=STAGES.overview.reads("scores", "differences"),
        timing=STAGES.overview.reads("costs", "timing"),
        verification=STAGES.overview.reads("verification", "verification"),
        figures=STAGES.overview.reads("figures", "png"),
        after_changes=STAGES.overview.changes,
    output:
        overview=f"{OUT}/overview.rst",
    log:
        f"{OUT}/logs/overview.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **STAGES.overview.needs,
    params:
        job=STAGES.overview.job,
    shell:
        "{params.job} &>{log}"


rule report:
    """Snakemake's own HTML report, in one file."""
    input:
        config=STAGES.report.reads("record", "resolved"),
        after_outputs=STAGES.report.reads("shown"),
        after_changes=STAGES.report.changes,
    output:
        page=f"{OUT}/report.html",
    log:
        f"{OUT}/logs/report.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **STAGES.report.needs,
    params:
        job=STAGES.report.job,
    shell:
        "{params.job} &>{log}"


rule prune:
    """Delete what is cached for settings that no experiment's last run uses."""
    input:
        STAGES.lock_if_any,
    log:
        ".snakemake/log/prune.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        '"$TKSDL_PYTHON" -Pc "from tksdl.pipeline.ownership import prune; prune()" >{log}'
