from tksdl.stages.figures import write_figure
from tksdl.stages.job import run_job

run_job(write_figure, snakemake)
