from tksdl.stages.codes import write_codes
from tksdl.stages.job import run_job

run_job(write_codes, snakemake)
