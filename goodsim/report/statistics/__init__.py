"""Scores, their intervals and paired tests, on one data set and across several."""
