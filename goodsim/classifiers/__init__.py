"""Classifiers that take any similarity."""
