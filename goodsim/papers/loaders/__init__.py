"""The data sets of the published experiments that need more than a reader."""
