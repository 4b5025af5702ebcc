"""A config → steps with keys → the jobs of the Snakemake workflow."""
