"""The theory of good similarities, measured."""
