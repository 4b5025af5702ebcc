from tksdl.stages.job import run_job
from tksdl.stages.poster import write_theorem

run_job(write_theorem, snakemake)
