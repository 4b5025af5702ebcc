from tksdl.stages.job import run_job
from tksdl.stages.record import write_record

run_job(write_record, snakemake)
