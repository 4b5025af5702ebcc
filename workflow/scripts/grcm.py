from tksdl.stages.grcm import write_sets
from tksdl.stages.job import run_job

run_job(write_sets, snakemake)
