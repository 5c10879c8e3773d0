# Snakemake loads this profile for every run of the workflow.
nolock: true # gogi has its own lock, which needs no --unlock after a kill
rerun-incomplete: true
scheduler: greedy # follows the rules' priorities, with no solver to start
quiet: [rules, host] # a dry run prints job counts; -p and --verbose add each job's details
