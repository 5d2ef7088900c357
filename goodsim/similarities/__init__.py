"""Fixed and learned similarities, one a file."""
