configfile: f"{workflow.current_basedir}/config/config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/resources.smk"
include: "workflow/rules/outputs.smk"
include: "workflow/rules/images.smk"
include: "workflow/rules/descriptors.smk"
include: "workflow/rules/kernels.smk"
include: "workflow/rules/learning.smk"
include: "workflow/rules/tables.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/klda.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        rules.klda.input if PLAN.by_age else [*REPORTED_FILES, *rules.report.output],
