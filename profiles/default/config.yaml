cores: all
keep-going: true
rerun-incomplete: true
rerun-triggers: [mtime] # a job's path already names its config, data and code
nolock: true # files appear by renaming, and a killed run would leave its lock in the way
show-failed-logs: true
scheduler: greedy
