from tksdl.stages.distances import write_tile
from tksdl.stages.job import run_job

run_job(write_tile, snakemake)
