"""What each word of the `tksdl` command does."""
