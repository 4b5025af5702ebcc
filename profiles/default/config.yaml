scheduler: greedy
quiet: [rules, host]
# The workflow's keys say what is out of date, and tell Snakemake so by one file's time.
rerun-triggers: [mtime]
# Snakemake's lock outlives `kill -9`. The workflow takes one that does not.
nolock: true
# A file gets its name only when it is whole.
ignore-incomplete: true
