"""From the rows of a CSV file or a sheet to columns: find the header, and pass over what is not data."""

import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import numpy as np

from goodsim.data.formats.table import Table, folded, require_size, text_column
from goodsim.support.errors import InputError

HEADER_SEARCH_ROWS = 200
NUMBER_LIKE = re.compile(r"\s*[-+]?[.,]?\d[\d.,]*([eE][-+]?\d+)?\s*")


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def n_filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)

    def count_names(self, names: Collection[str]) -> int:
        return sum(folded(cell) in names for cell in self.cells)


def tabulate(path: Path, format: str, rows: list[Row], names: Collection[str], header: bool | None) -> Table:
    """`names` are folded names that the header should hold. They settle which row it is."""
    table = Table(path, format, [], np.empty(0, int))
    filled = [row for row in rows if any(map(str.strip, row.cells))]
    if not filled:
        raise InputError(f"{path}: every cell is empty. Save or export it again.")
    start = _first_row(filled[:HEADER_SEARCH_ROWS], names)
    first = filled[start]
    if header is None:
        header = bool(first.count_names(names)) or _reads_as_header(first, filled[start + 1 : HEADER_SEARCH_ROWS])
    if start:
        table.notify(f"the table starts at {table.unit} {first.line}; what stands above was passed over.")
    if not header:
        table.notify(f"{table.unit} {first.line} was read as data, not as a header. Columns are named 1, 2, ...")
    # Joined files repeat their header; but in a single column, the name may well be one of the words.
    repeated = first.cells if header and first.n_filled > 1 else None
    body = [row for row in filled[start + header :] if row.cells != repeated]
    if not body:
        raise InputError(f"{path}: there are no rows below the header. Add some, or export the file again.")
    if skipped := sum(first.line < row.line <= body[-1].line for row in rows) - len(body) + (not header):
        table.notify(f"passed over {skipped} {table.unit}(s) that are blank or repeat the header.")
    width = len(first.cells)
    require_size(path, len(body), width)
    _require_even(table, first, body)
    for index, name in enumerate(first.cells if header else [""] * width):
        cells = [row.cells[index] if index < len(row.cells) else "" for row in body]
        if name.strip() or any(map(str.strip, cells)):
            table.columns.append(text_column(name.strip() or str(index + 1), cells))
    return Table(path, format, table.columns, np.array([row.line for row in body]), table.notices)


def _first_row(rows: list[Row], names: Collection[str]) -> int:
    """Titles and export details are narrower than the table, or leave most of their cells empty."""
    usual = Counter(row.n_filled for row in reversed(rows)).most_common(1)[0][0]
    named = [row.count_names(names) if row.n_filled >= max(usual - 1, min(usual, 2)) else 0 for row in rows]
    if max(named):
        best = [index for index, count in enumerate(named) if count == max(named)]
        return next((index for index in best if rows[index].n_filled >= usual), best[0])
    for index, row in enumerate(rows):
        # Data with gaps must not pass for a title; and pandas and R leave the name of their index empty.
        is_data = len(row.cells) >= usual and sum(map(_is_number, row.cells)) > (row.n_filled - 1) / 2
        is_full = row.n_filled + (usual > 2 and not row.cells[0].strip()) >= usual
        if is_data or (is_full and not (usual > 1 and _stands_apart(row, rows[index + 1 :]))):
            return index
    return 0


def _stands_apart(row: Row, below: list[Row]) -> bool:
    """Whether a blank line and then a header follow, as they do a title that holds the separator."""
    is_above_gap = len(below) > 2 and below[0].line > row.line + 1 and below[1].line == below[0].line + 1
    return is_above_gap and _reads_as_header(row, below) and _reads_as_header(below[0], below[1:])


def _reads_as_header(first: Row, below: list[Row]) -> bool:
    cells = [cell.strip() for cell in first.cells]
    counted = [cell for cell in cells if _is_number(cell)]
    if len(counted) > 2 and counted == [str(number) for number in range(len(counted))]:
        return True
    if counted:
        return False
    # In a table of text, a first row whose class comes again is data.
    others = [row for row in below if row.cells != first.cells]
    repeats = [sum(row.cells[end].strip() == cells[end] != "" for row in others) for end in (0, -1)]
    return repeats[0] < 2 and not repeats[1]


def _is_number(cell: str) -> bool:
    return bool(NUMBER_LIKE.fullmatch(cell))


def _require_even(table: Table, first: Row, body: list[Row]) -> None:
    width = len(first.cells)
    needed = max(index + 1 for index, cell in enumerate(first.cells) if cell.strip())
    for row in body:
        if len(row.cells) < needed or any(map(str.strip, row.cells[width:])):
            way_out = (
                "Fill it up, or remove it if it is a note or was cut short."
                if len(row.cells) < needed
                else "Name every column, and put quotes round text and numbers that hold the separator."
            )
            raise InputError(
                f"{table.path}, {table.unit} {row.line}: it has {len(row.cells)} cell(s), and {table.unit} "
                f"{first.line} has {width}. {way_out}"
            )
