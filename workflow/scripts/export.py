from tksdl.stages.export import write_export
from tksdl.stages.job import run_job

run_job(write_export, snakemake)
