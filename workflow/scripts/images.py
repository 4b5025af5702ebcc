from tksdl.stages.images import write_images
from tksdl.stages.job import run_job

run_job(write_images, snakemake)
