from tksdl.stages.job import run_job
from tksdl.stages.scores import write_sweep_scores

run_job(write_sweep_scores, snakemake)
