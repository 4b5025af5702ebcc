from tksdl.stages.job import run_job
from tksdl.stages.predictions import write_predictions

run_job(write_predictions, snakemake)
