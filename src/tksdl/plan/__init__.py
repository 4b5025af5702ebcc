"""Config → the steps to run and where their files go. Snakemake loads this; it does no numeric work."""
