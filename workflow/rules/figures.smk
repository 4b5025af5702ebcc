FIGURES = {
    name: {"input": {"table": f"{OUT}/tables/{name}.csv"}, "params": {"dataset": dataset_name}}
    for name in ("crr", "cmc", "timing", "sweeps")
} | {
    "filters": {"params": {"settings": leading_settings}},
    "responses": {"input": {"pixels": pixels}, "params": {"settings": leading_settings}},
    "kernels": {"input": {"kernels": outputs_of("kernel")}, "params": {"results": kernel_results}},
    "confusions": {
        "input": {"pixels": pixels, "predictions": leading_predictions},
        "params": {"result": leading_result},
    },
}


for name in FIGURES:

    rule:
        name:
            f"{name}_figure"
        input:
            **FIGURES[name].get("input", {}),
            after_record=RECORD,
        output:
            **figure(name),
        log:
            f"{OUT}/logs/figures/{{dataset}}/{name}.log",
        localrule: True
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            **needs(),
        params:
            **FIGURES[name]["params"],
            name=name,
        script:
            "../scripts/figure.py"


rule figures:
    """All figures."""
    input:
        all_figures(),


rule sweeps:
    """The tables and curves of the parameter studies."""
    input:
        rules.typeset_sweeps.output,
        all_figures(["sweeps"]),
