from tksdl.stages.bif import write_features
from tksdl.stages.job import run_job

run_job(write_features, snakemake)
