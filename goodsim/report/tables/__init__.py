"""The tables of any experiment."""
