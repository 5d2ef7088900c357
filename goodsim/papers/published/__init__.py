"""The figures that the papers and others published, and the tables that set ours beside them."""
