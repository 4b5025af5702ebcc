# What each figure reads: its inputs' names, and the declared parents that they come from.
FIGURES = {name: {"table": ["table", table]} for name, (_, table, _) in PLOTS.items()} | {
    "filters": {},
    "responses": {"samples": ["images"]},
    "kernels": {"kernels": ["kernels"]},
    "confusions": {"samples": ["images"], "predictions": ["predictions"]},
}


for name, sources in FIGURES.items():
    stage = getattr(STAGES, f"{name}_figure")

    rule:
        name:
            f"{name}_figure"
        input:
            **{key: stage.reads(*parent) for key, parent in sources.items()},
            after_changes=stage.changes,
        output:
            **figure(name),
        log:
            f"{OUT}/logs/figures/{{dataset}}/{name}.log",
        localrule: True
        conda:
            ENVIRONMENT
        resources:
            **stage.needs,
        params:
            job=stage.job,
        shell:
            "{params.job} &>{log}"


rule figures:
    """All figures."""
    input:
        figures_of(PLAN.results),


rule sweeps:
    """The table and curves of the parameter studies."""
    input:
        rules.sweep_scores.output,
        rules.typeset_sweeps.output,
        figures_of(PLAN.sweeps, "sweeps"),


rule degraded:
    """The table and figure of how each method falls on degraded images."""
    input:
        rules.degraded_scores.output,
        rules.typeset_degraded.output,
        figures_of(PLAN.degraded, "degraded"),
