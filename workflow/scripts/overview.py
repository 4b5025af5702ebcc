from tksdl.stages.job import run_job
from tksdl.stages.overview import write_overview

run_job(write_overview, snakemake)
