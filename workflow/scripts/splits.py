from tksdl.stages.job import run_job
from tksdl.stages.splits import write_splits

run_job(write_splits, snakemake)
