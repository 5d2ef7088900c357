"""The config, the job plan, the evaluation of a split and its records."""
