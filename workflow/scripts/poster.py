from tksdl.stages.job import run_job
from tksdl.stages.poster import write_poster

run_job(write_poster, snakemake)
