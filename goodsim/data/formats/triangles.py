"""Matrices whose lines differ in length: PHYLIP's, which mothur writes too, and triangles in a table.

Biopython writes PHYLIP's matrices but does not read them.
"""

import re
from pathlib import Path

import numpy as np

from goodsim.data.formats.grid import NUMBER_LIKE, Row
from goodsim.data.formats.table import Column, Table, cleaned, require_size, text_column
from goodsim.support.errors import InputError


def read_phylip(path: Path, text: str) -> Table | None:
    """None unless the first line is just a count, and a name follows. What a triangle leaves out is NaN."""
    if not (count := re.match(r"\s*+([1-9]\d{0,8})[ \t]*+\n(?![^\n]*[,;])", text)) or int(count[1]) < 2:
        return None
    require_size(path, n := int(count[1]), n)
    require_size(path, text.count("\n") + text.count("\t") + text.count("."), 1)
    _, *lines = ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())
    rows: list[Row] = []
    for number, line in lines:
        if rows and len(lines) > n and re.match(r"\s+[-+.\d]|-?\d*\.\d+(\s|$)", line):  # a long row is wrapped
            rows[-1].cells.extend(line.split())
        else:
            rows.append(Row(number, line.split()))
    if len(rows) != n:
        raise InputError(
            f"{path}: its first line announces {n} items, as in PHYLIP's matrices, and {len(rows)} follow. Give one "
            "whole matrix, with a name at the start of each row."
        )
    names, values = _named_values(path, rows)
    columns = [Column("", text_column("", names).cells, names_rows=True), *map(Column, map(cleaned, names), values.T)]
    return Table(path, "phylip", columns, np.array([row.line for row in rows]), decimal=".")


def _named_values(path: Path, rows: list[Row]) -> tuple[list[str], np.ndarray]:
    """The values are counted from the end of a row, since its name may hold spaces and numbers."""
    n, best = len(rows), 0
    square = [(0, n)] * n
    with_diagonal = [(0, at + 1) for at in range(n)], [(at, n) for at in range(n)]
    without = [(0, at) for at in range(n)], [(at + 1, n) for at in range(n)]
    for spans in (square, *with_diagonal, *without):
        names, values = [], np.full((n, n), np.nan)
        for row, (start, end), found in zip(rows, spans, values, strict=True):
            if (cut := len(row.cells) - end + start) < 1:
                break
            try:
                found[start:end] = row.cells[cut:]
            except ValueError:
                break
            names.append(" ".join(row.cells[:cut]))
        hide_values = any("." in word and NUMBER_LIKE.fullmatch(word) for name in names for word in name.split()[1:])
        if len(set(names)) == n and not hide_values:
            return names, values
        best = max(best, len(names) % n)
    raise InputError(
        f"{path}, near line {rows[best].line}: the rows form neither a square nor a triangle. Give each a name of "
        "its own, and then its numbers."
    )


def filled_up(text: str) -> str | None:
    """A table whose lines each have a cell more than the last, with empty cells added. None for any other."""
    last = text.rstrip().rsplit("\n", 3)[-3:]
    separator = next((mark for mark in "\t;," if mark in last[-1]), None)
    if len(last) < 3 or np.diff([len(line.rstrip().split(separator)) for line in last]).tolist() != [1, 1]:
        return None
    rows = [line.rstrip().split(separator) for line in text.split("\n")]
    if (width := max(map(len, rows))) > len(rows) + 2 or len(rows) > 2 * width + 20:
        return None
    return "\n".join((separator or "\t").join(row + [""] * (width - len(row))) for row in rows)
