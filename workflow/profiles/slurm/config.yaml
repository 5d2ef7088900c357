executor: slurm
jobs: 100
local-cores: 2 # downloads and tables run on the login node
retries: 2 # each with twice the memory and time
latency-wait: 60 # a shared file system may show a node's files late
# If your cluster asks for them:
# default-resources:
#   slurm_account: ACCOUNT
#   slurm_partition: PARTITION
