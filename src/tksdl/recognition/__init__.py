"""Images → names: the recogniser, its model file, and what to expect of a gallery."""
