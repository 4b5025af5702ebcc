from tksdl.stages.costs import write_costs
from tksdl.stages.job import run_job

run_job(write_costs, snakemake)
