"""Landmarks for tables that are learned points, each with a width of its own along every column."""
