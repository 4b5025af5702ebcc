"""Images → descriptors."""
