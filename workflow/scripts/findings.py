from tksdl.stages.job import run_job
from tksdl.stages.tables import write_findings

run_job(write_findings, snakemake)
