"""Find the face in a picture, and frame it."""
