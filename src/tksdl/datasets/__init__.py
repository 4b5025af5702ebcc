"""Files → images and labels."""
