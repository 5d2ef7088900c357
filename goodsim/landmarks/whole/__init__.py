"""Landmarks that are whole training items, alone or beside pieces."""
