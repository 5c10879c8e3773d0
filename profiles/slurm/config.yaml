# snakemake --profile profiles/slurm
executor: slurm
jobs: 100
retries: 2 # a cancelled or failed job is submitted again, with more memory and time, and resumes
latency-wait: 60
slurm-status-command: squeue # sacct hangs on a cluster that has no accounting
slurm-init-seconds-before-status-checks: 5

# default-resources:
#   slurm_account: my_account
#   slurm_partition: my_partition
