from tksdl.stages.job import run_job
from tksdl.stages.kernel import write_kernel

run_job(write_kernel, snakemake)
