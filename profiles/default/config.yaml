cores: all
scheduler: greedy
quiet: [rules, host]
# Cache folders are named after their settings and code, so file times need only order the jobs.
rerun-triggers: [mtime]
# Snakemake's lock outlives `kill -9`. The workflow takes one that does not.
nolock: true
rerun-incomplete: true
