"""SPD matrices → distances → kernels. Nothing here knows of faces."""
