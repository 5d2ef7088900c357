"""From the rows of a CSV file or a sheet to columns: find the header, and pass over what is not data."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from goodsim.data.formats.table import Column, Table, folded, require_size, text_column
from goodsim.support.errors import InputError

HEADER_SEARCH_ROWS = 200
NUMBER_LIKE = re.compile(r"\s*[-+]?[.,]?\d[\d.,]*([eE][-+]?\d+)?\s*")
_CUT_NUMBER = re.compile(r"[-+]?\d+,\d+")


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def n_filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)

    def count_names(self, names: Collection[str]) -> int:
        return sum(folded(cell) in names for cell in self.cells)


def tabulate(
    path: Path, format: str, rows: list[Row], names: Collection[str], header: bool | None, bare_commas: bool = False
) -> Table:
    """`names` are folded names that the header should hold. They settle which row it is.

    With `bare_commas`, a cell too many in each row may come from a comma inside a number or a text.
    """
    table = Table(path, format, [], np.empty(0, int))
    filled = [row for row in rows if any(map(str.strip, row.cells))]
    if not filled:
        raise InputError(f"{path}: every cell is empty. Save or export it again.")
    start = _first_row(filled[:HEADER_SEARCH_ROWS], names)
    short = None if header is False else _short_header(filled, start, names, bare_commas)
    if short is not None:
        start, header = short, True
    first = filled[start]
    if header is None:
        header = bool(first.count_names(names)) or _reads_as_header(first, filled[start + 1 : HEADER_SEARCH_ROWS])
    _notify_of_start(table, filled[: start + 1], header)
    # Joined files repeat their header; but in a single column, the name may well be one of the words.
    repeated = first.cells if header and first.n_filled > 1 else None
    body = [row for row in filled[start + header :] if row.cells != repeated]
    if not body:
        raise InputError(f"{path}: there are no rows below the header. Add some, or export the file again.")
    if short is not None:
        first = Row(first.line, ["", *first.cells])
        table.notify("the header is one cell short, as R writes it, so each row's first cell is taken for its name.")
    require_size(path, len(body), len(first.cells))
    _require_even(table, first, body)
    return replace(
        table,
        columns=_columns(first.cells if header else [""] * len(first.cells), body),
        lines=np.array([row.line for row in body]),
        passed_over=_passed_over(format, rows, first, body),
        has_short_header=short is not None,
        width=None if header else len(first.cells),
    )


def _notify_of_start(table: Table, top: list[Row], header: bool) -> None:
    *above, first = top
    if above:
        table.notify(f"the table starts at {table.unit} {first.line}; what stands above was passed over.")
    if not header:
        table.notify(f"{table.unit} {first.line} was read as data, not as a header. Columns are named 1, 2, ...")
    if not header and above and 1 < above[-1].n_filled < first.n_filled:
        table.notify(
            f"{table.unit} {above[-1].line} has {above[-1].n_filled} cells, and the rows below have {first.n_filled}. "
            "If it is the header, name every column, and put quotes round cells that hold the separator."
        )


def _columns(header: list[str], body: list[Row]) -> list[Column]:
    """Columns with no name are named by position. Those before the first name hold the row names."""
    names, columns = [name.strip() for name in header], []
    taken, first_named = set(names), next((index for index, name in enumerate(names) if name), 0)
    for index, name in enumerate(names):
        cells = [row.cells[index] if index < len(row.cells) else "" for row in body]
        if name or any(map(str.strip, cells)):
            position = f"unnamed {index + 1}" if str(index + 1) in taken else str(index + 1)
            columns.append(replace(text_column(name or position, cells), names_rows=index < first_named))
    return columns


def _passed_over(format: str, rows: list[Row], first: Row, body: list[Row]) -> tuple[int, ...]:
    """Below the last row of data, only what is written out as a row counts: in one column, an empty line is."""
    kept, last = {row.line for row in body}, body[-1].line
    return tuple(
        row.line
        for row in rows
        if row.line > first.line
        and row.line not in kept
        and (row.line < last or row.n_filled or (format == "csv" and (len(row.cells) > 1 or len(first.cells) == 1)))
    )


def _short_header(rows: list[Row], start: int, names: Collection[str], bare_commas: bool) -> int | None:
    """The index of a header as R's write.table leaves it: one cell short, above rows that begin with their names."""
    is_named = bool(rows[start].count_names(names))
    if not is_named and start and rows[start - 1].count_names(names):
        start, is_named = start - 1, True
    elif not is_named and start and not _reads_as_header(rows[start], rows[start + 1 : HEADER_SEARCH_ROWS]):
        start -= 1
    header = rows[start]
    body = [row for row in rows[start + 1 :] if row.cells != header.cells]
    width = len(header.cells)
    if not body or header.n_filled < width or any(len(row.cells) != width + 1 for row in body):
        return None
    if not is_named and (width == 1 or any(map(_is_number, header.cells)) or _is_above_gap(header, body)):
        return None
    row_names = [row.cells[0].strip() for row in body]
    is_joined = len(body) < len(rows) - start - 1
    if not all(row_names) or (len(set(row_names)) < len(body) and not is_joined):
        return None
    if not any(row.cells[-1].strip() for row in body):  # each row ends in a separator
        return None
    if 2 * sum(_is_number(name) and not name.isdigit() for name in row_names) > len(body):  # measurements
        return None
    return None if bare_commas and _may_be_cut_cells(body) else start


def _may_be_cut_cells(body: list[Row]) -> bool:
    starts_with_texts = not any(_is_number(cell) for row in body for cell in row.cells[:2])
    return starts_with_texts or all(
        any(_CUT_NUMBER.fullmatch(f"{a},{b}") for a, b in pairwise(row.cells)) for row in body
    )


def _first_row(rows: list[Row], names: Collection[str]) -> int:
    """Titles and export details are narrower than the table, or leave most of their cells empty."""
    usual = Counter(row.n_filled for row in reversed(rows)).most_common(1)[0][0]
    end = max(_filled_places(row)[-1] for row in rows)
    widths = [usual if _lacks_only_its_start(row, usual, end) else row.n_filled for row in rows]
    least = max(usual - 1, min(usual, 2))
    named = [row.count_names(names) if width >= least else 0 for row, width in zip(rows, widths, strict=True)]
    if max(named):
        best = [index for index, count in enumerate(named) if count == max(named)]
        return next((index for index in best if widths[index] >= usual), best[0])
    for index, row in enumerate(rows):
        # Data with gaps must not pass for a title.
        is_data = len(row.cells) >= usual and sum(map(_is_number, row.cells)) > (row.n_filled - 1) / 2
        is_full = widths[index] + (usual > 2 and not row.cells[0].strip()) >= usual
        if is_data or (is_full and not (usual > 1 and _stands_apart(row, rows[index + 1 :]))):
            return index
    return 0


def _filled_places(row: Row) -> list[int]:
    return [index for index, cell in enumerate(row.cells) if cell.strip()]


def _lacks_only_its_start(row: Row, usual: int, end: int) -> bool:
    """As a header does, where pandas and R leave the cells above their row names empty."""
    places = _filled_places(row)
    return usual / 2 <= len(places) < usual and places[0] > 0 and places == list(range(places[0], end + 1))


def _is_above_gap(row: Row, below: list[Row]) -> bool:
    return len(below) > 2 and below[0].line > row.line + 1 and below[1].line == below[0].line + 1


def _stands_apart(row: Row, below: list[Row]) -> bool:
    """Whether a blank line and then a header follow, as they do a title that holds the separator."""
    return _is_above_gap(row, below) and _reads_as_header(row, below) and _reads_as_header(below[0], below[1:])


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
