from tksdl.stages.job import run_job
from tksdl.stages.scores import write_scores

run_job(write_scores, snakemake)
