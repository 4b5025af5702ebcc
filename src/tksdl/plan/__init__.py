"""Config → the steps to run and where their files go. It does no numeric work."""
