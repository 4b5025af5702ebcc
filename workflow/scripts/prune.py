from tksdl.stages.job import run_job
from tksdl.stages.prune import prune_cache

run_job(prune_cache, snakemake)
