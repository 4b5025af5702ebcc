# For PBS, SGE and LSF: copy this folder, and keep your site's submit command. See docs/cluster.md.
executor: cluster-generic
jobs: 200
retries: 2 # Each retry doubles a job's memory and time.
latency-wait: 60
local-cores: 2

# PBS
cluster-generic-submit-cmd: >-
  qsub -V -l select=1:ncpus={threads}:mem={resources.mem_mb}mb -l walltime=$(({resources.runtime} * 60))
cluster-generic-cancel-cmd: qdel

# SGE counts memory for each slot.
# cluster-generic-submit-cmd: >-
#   qsub -V -cwd -terse -pe smp {threads} -l h_vmem=$(({resources.mem_mb} / {threads}))M,h_rt=$(({resources.runtime} * 60))
# cluster-generic-cancel-cmd: qdel

# LSF
# cluster-generic-submit-cmd: >-
#   bsub -n {threads} -R "span[hosts=1]" -M {resources.mem_mb}MB -W {resources.runtime}
