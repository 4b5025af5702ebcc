from tksdl.stages.job import run_job
from tksdl.stages.report import write_report

run_job(write_report, snakemake)
