"""Indefinite similarities, and the variants of SLLC."""
