from tksdl.stages.gabor import write_responses
from tksdl.stages.job import run_job

run_job(write_responses, snakemake)
