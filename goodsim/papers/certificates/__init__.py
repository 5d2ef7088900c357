"""The certificates on real data, and the checks on the bounds and the solvers."""
