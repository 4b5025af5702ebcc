report: f"{OUT.absolute()}/overview.rst"


# The poster's figures show ORL, so they join only a run that includes it.
REPORTED = {"tables": rules.tables, "figures": rules.figures}
REPORTED |= {"klda": rules.klda} if PLAN.poster_fits else {}
REPORTED_FILES = [file for target in REPORTED.values() for file in target.input]


rule overview:
    """The report's front page, and the resolved config."""
    input:
        record=RECORD,
        crr=rules.scores.output.crr,
        differences=rules.scores.output.differences,
        timing=rules.costs.output.timing,
    output:
        overview=f"{OUT}/overview.rst",
        config=f"{OUT}/config.json",
    log:
        f"{OUT}/logs/overview.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    script:
        "../scripts/overview.py"


rule report:
    """Snakemake's own HTML report, in one file."""
    input:
        config=rules.overview.output.config,
        after_outputs=REPORTED_FILES,
    output:
        page=f"{OUT}/report.html",
    log:
        f"{OUT}/logs/report.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        targets=list(REPORTED),
        python=sys.executable,  # A conda job's own Python does not know tksdl.
        snakefile=str(ROOT / "Snakefile"),
    script:
        "../scripts/report.py"


rule prune:
    """Delete what is cached for settings that no experiment's last run uses."""
    input:
        after_record=RECORD,
    log:
        "results/logs/prune.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    script:
        "../scripts/prune.py"
