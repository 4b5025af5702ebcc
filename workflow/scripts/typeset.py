from tksdl.stages.job import run_job
from tksdl.stages.tables import write_tables

run_job(write_tables, snakemake)
