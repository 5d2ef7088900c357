"""Plumbing with no science in it, open to every layer."""
