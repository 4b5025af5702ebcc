# tksdl run --profile profiles/slurm. It adds to profiles/default; docs/cluster.md explains it.
executor: slurm
jobs: 200
retries: 2 # Each retry doubles a job's memory and time.
latency-wait: 60
local-cores: 2
