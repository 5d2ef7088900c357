"""Numbers as people write them. Where a cell has two readings, the rest of the file must settle it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from decimal import Decimal

import numpy as np

from goodsim.data.columns.units import WITH_DECIMAL_POINT, unit_in, without_unit
from goodsim.data.formats.table import Column, Table, quoted
from goodsim.support.arrays import Floats
from goodsim.support.errors import InputError

MISSING = ("", "?", "NA", "N/A", "#N/A", "NaN")
# Not among categories or labels, where they can be words.
_MISSING_NUMBERS = frozenset(("na", "n/a", "nan", "null", "none", "<na>", "nat", "0000-00-00", "-", "."))
_GROUPED = r"[-+]?(?:(?:[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"
_STYLES = {
    ".": re.compile(_GROUPED.format(mark=".", thousands=",")),
    ",": re.compile(_GROUPED.format(mark=",", thousands=".")),
}
_WAY_OUT = "Fix the cell or leave it empty, or list the column as categorical."
_BOUND = re.compile(r"(?:(?P<side>[<>])|[<>]=|[≤≥]|(?=.*\+$)) ?(?P<number>-?\d+(?:[.,]\d+)?)\+?")
_PLAIN = re.compile(r"[-+.0-9eE]*")
_WITH_UNIT = re.compile(r"-?\d+[.,]\d+ ?[a-zA-Zµ°/]+|\(\d[\d.,]*\)")


def parse_number(cell: str, mark: str = ".") -> float | None:
    text = unicodedata.normalize("NFKC", cell).replace("−", "-")
    if not _STYLES[mark].fullmatch(text):
        return None
    return float(re.sub(r"[^-+\deE" + mark + "]", "", text).replace(",", "."))


def holds_numbers(column: Column, missing: Collection[str]) -> bool:
    """Whether the column is meant as numbers: at least half of its cells are. A stray word then gets an error."""
    if column.holds_floats or column.nominal:
        return column.holds_floats
    cells = filled_sample(column, missing, 2000)
    if sum(bool(re.fullmatch(r"0\d+", cell)) for cell in cells) and all(map(str.isalnum, cells)):
        return False  # codes such as 007
    n_numbers = sum(any(_readings(cell)) or bool(unit_in(cell) or _WITH_UNIT.fullmatch(cell)) for cell in cells)
    return 2 * n_numbers >= max(len(cells), 1)


def filled_sample(column: Column, missing: Collection[str], size: int) -> list[str]:
    """Up to about `size` cells that are no gaps, from all over a column of text."""
    cells = [cell for cell in column.cells[:: 1 + len(column.cells) // size] if not is_missing(cell, missing)]
    return cells or [cell for cell in dict.fromkeys(column.cells) if not is_missing(cell, missing)][:size]


def unit_of(column: Column, missing: Collection[str]) -> str:
    """The sign of percent or of a currency that most of its cells have, if any."""
    cells = [] if column.holds_floats else [cell for cell in filled_sample(column, missing, 25) if cell != "0"]
    unit, count = max(Counter(map(unit_in, cells)).items(), key=lambda pair: pair[1], default=(None, 0))
    return unit if unit and 2 * count > len(cells) else ""


def words_among(column: Column, missing: Collection[str]) -> list[str]:
    """The cells of a column of numbers that are neither those, nor bounds, nor gaps."""
    words = {
        cell
        for cell in set(column.cells)
        if not (is_missing(cell, missing) or any(_readings(cell)) or unit_in(cell) or _BOUND.fullmatch(cell))
    }
    return [cell for cell in column.cells if cell in words] if words else []


def without_bounds(table: Table, column: Column) -> Column:
    """>20 is read as 21 and <1 as 0, so that they differ from 20 and 1. 90+ and <0.05 are read as their bound."""
    if column.holds_floats or not re.search("[<>≤≥+]", "".join(distinct := dict.fromkeys(column.cells))):
        return column
    read = {}
    for match in filter(None, map(_BOUND.fullmatch, distinct)):
        is_beyond = match["side"] and match["number"].lstrip("-").isdecimal()
        read[match[0]] = (
            str(int(match["number"]) + (1 if match["side"] == ">" else -1)) if is_beyond else match["number"]
        )
    if read:
        readings = [f"{quoted(bound)} as {number}" for bound, number in read.items()]
        table.notify(
            f"in column {quoted(column.name)}, read {', '.join(readings[:5])}{' and so on' * (len(read) > 5)}."
        )
    return replace(column, cells=np.array([read.get(cell, cell) for cell in column.cells], dtype=object))


def holds_no_value(column: Column, missing: Collection[str]) -> bool:
    """Whether each cell of a column of numbers is a gap."""
    codes = {parse_number(text) for text in missing} - {None}
    if column.holds_floats:
        return bool((np.isnan(column.cells) | np.isin(column.cells, np.array([*codes], float))).all())
    return all(is_missing(cell, missing) or parse_number(cell) in codes for cell in column.cells)


def read_numbers(
    table: Table, columns: list[Column], missing: Collection[str], way_out: str = _WAY_OUT
) -> list[Floats]:
    """Each column as floats, with NaN for a missing cell. `way_out` is the advice on a cell that is no number.

    91.5% is 0.915, which is what a spreadsheet stores for it.
    """
    units = [unit_of(column, missing) for column in columns]
    columns = [_bare(table, one, unit, missing) if unit else one for one, unit in zip(columns, units, strict=True)]
    marks = {table.decimal} if table.decimal else _marks_in(columns)
    # Only a semicolon or a currency hints at a country where 1.234 may be over a thousand.
    amounts = (one for one, unit in zip(columns, units, strict=True) if unit not in ("", "%", *WITH_DECIMAL_POINT))
    is_hinted = table.separator == ";" or any("." in "".join(one.cells) for one in amounts)
    if not marks and not is_hinted and not any(map(_has_commas, columns)):
        marks = {"."}
    found = [_read_column(table, column, missing, marks, way_out) for column in columns]
    codes = [value for text in missing if (value := parse_number(text)) is not None]
    if codes:  # so -999 covers -999.0
        found = [np.where(np.isin(values, codes), np.nan, values) for values in found]
    found = [_hundredths(values) if unit == "%" else values for values, unit in zip(found, units, strict=True)]
    for column, values in zip(columns, found, strict=True):
        if len(rows := np.flatnonzero(np.abs(values) > 1e150)):
            raise InputError(
                f"{table.place(rows[0], column)}: {values[rows[0]]} is too large to compute with. "
                "Fix the cell or leave it empty."
            )
    return found


def _bare(table: Table, column: Column, unit: str, missing: Collection[str]) -> Column:
    for cell in dict.fromkeys(column.cells) if unit == "%" else ():
        if parse_number(cell) and cell not in missing:
            raise InputError(
                f"{table.place(column.texts().index(cell), column)}: among percentages, {quoted(cell)} may be a "
                "share or a percentage. Give it a % sign."
            )
    return without_unit(column, unit)


def _hundredths(values: Floats) -> Floats:
    """In decimal, so that 91.5% is the very float that 0.915 is."""
    distinct, places = np.unique(values, return_inverse=True)
    return np.array([float(Decimal(repr(value)) / 100) for value in distinct.tolist()])[places]


def _read_column(table: Table, column: Column, missing: Collection[str], marks: set[str], way_out: str) -> Floats:
    if column.holds_floats:
        return column.cells
    cells = column.texts()
    if marks == {"."} and _PLAIN.fullmatch("".join(distinct := set(cells))) and distinct.isdisjoint(missing):
        try:
            return np.fromiter(map(float, cells), dtype=float)
        except ValueError:
            pass  # found again below, with its line
    if not table.decimal and len(own := _marks_in([column])) == 1:
        marks = own
    elif not table.decimal and len(marks) == 1:
        thousands = "." if marks == {","} else ","
        if cell := next((cell for cell in cells if thousands in cell and all(_readings(cell))), None):
            table.notify(
                f"in column {quoted(column.name)}, read {quoted(cell)} as thousands, because other columns have the "
                f'decimal mark "{min(marks)}". If that is wrong, write one mark throughout.'
            )
    values: dict[str, float] = {}
    for row, cell in enumerate(cells):
        if cell not in values:
            place = table.place(row, column)
            values[cell] = np.nan if is_missing(cell, missing) else _read_cell(cell, marks, place, way_out)
    return np.array([values[cell] for cell in cells])


def _read_cell(cell: str, marks: set[str], place: str, way_out: str) -> float:
    readings = {value for mark in marks or _STYLES if (value := parse_number(cell, mark)) is not None}
    if len(readings) > 1:
        low, high = sorted(readings, key=abs)
        raise InputError(f'{place}: {quoted(cell)} may be {low:g} or {high:g}. Set decimal to "." or ",".')
    if readings:
        return readings.pop()
    if any(_readings(cell)):
        raise InputError(
            f'{place}: {quoted(cell)} does not use the decimal mark "{min(marks)}". Fix it, or set decimal.'
        )
    raise InputError(f"{place}: {quoted(cell)} is not a number. {way_out}")


def _marks_in(columns: list[Column]) -> set[str]:
    """The decimal marks of the cells that can be read in one way only."""
    marks = set()
    for column in (column for column in columns if not column.holds_floats):
        has_commas = _has_commas(column)
        for cell in dict.fromkeys(column.cells):
            if ("." in cell or "," in cell) and sum(valid := _readings(cell)) == 1:
                marks.add("." if valid[0] else ",")
                if not has_commas:
                    break
    return marks


def _has_commas(column: Column) -> bool:
    return not column.holds_floats and "," in "".join(set(column.cells))


def _readings(cell: str) -> tuple[bool, bool]:
    return parse_number(cell, ".") is not None, parse_number(cell, ",") is not None


def is_missing(cell: str, missing: Collection[str]) -> bool:
    return not cell or cell in missing or cell.lower() in _MISSING_NUMBERS
