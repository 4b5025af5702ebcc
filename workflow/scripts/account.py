from tksdl.stages.accounts import write_account
from tksdl.stages.job import run_job

run_job(write_account, snakemake)
