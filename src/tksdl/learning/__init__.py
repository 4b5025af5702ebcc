"""Kernels → labels. Nothing here knows of SPD matrices."""
