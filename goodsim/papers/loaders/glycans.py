"""Glycans from GlycoBase, labelled by whether they are immunogenic."""

import csv
from pathlib import Path


def glycobase(table: Path) -> tuple[list[str], list[str]]:
    """The structures alone: an empty `Link` column almost gives the label away."""
    with table.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["Glycan"] for row in rows], [row["Immunogenic"] for row in rows]
