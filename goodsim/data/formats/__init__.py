"""File formats. Each reader turns a file into a `Table` and decides nothing about what its columns mean."""
