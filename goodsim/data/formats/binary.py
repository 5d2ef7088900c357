"""Excel workbooks and Parquet files."""

import io
import re
import warnings
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from goodsim.data.formats.content import require_within
from goodsim.data.formats.grid import HEADER_SEARCH_ROWS, NUMBER_LIKE, Row, tabulate
from goodsim.data.formats.table import (
    Column,
    Table,
    cleaned,
    folded,
    listed,
    number_as_text,
    quoted,
    require_size,
    text_column,
)
from goodsim.support.errors import InputError


class _StoredNumber(str):
    """The text of a cell that holds a number, and not text that looks like one."""

    def unambiguous(self) -> str:
        return self + "0" if re.fullmatch(r"-?\d+\.\d{3}", self) else self  # 6.472 could pass for thousands


def read_workbook(path: Path, content: bytes, names: Collection[str], sheet: str | None, header: bool | None) -> Table:
    import openpyxl

    with _failing_as(path, "an xlsx workbook"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which hold no values
        require_within(path, sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist()))
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        title = _choose_sheet(path, book, names, sheet)
        rows = _rows(path, book[title])
        if any("" in row.cells for row in rows):
            _require_values(path, rows, openpyxl.load_workbook(io.BytesIO(content), read_only=True)[title])
    # Numbers stored as text may use either mark, and then the cells must settle it.
    has_commas = any("," in cell and NUMBER_LIKE.fullmatch(cell) for row in rows for cell in row.cells)
    for row in rows if has_commas else ():
        row.cells[:] = [cell.unambiguous() if isinstance(cell, _StoredNumber) else cell for cell in row.cells]
    width = max((len(row.cells) for row in rows), default=0)
    require_size(path, len(rows), width)
    table = tabulate(
        path, "xlsx", [Row(line, [*cells, *[""] * (width - len(cells))]) for line, cells in rows], names, header
    )
    if len(book.worksheets) > 1 and not sheet:
        table.notify(f"read the sheet {quoted(title)}. Set sheet to read another.")
    return replace(table, decimal=None if has_commas else ".")


def read_parquet(path: Path, content: bytes) -> Table:
    import pyarrow as arrow
    from pyarrow import parquet, types

    columns = []
    with _failing_as(path, "Parquet"):
        file = parquet.ParquetFile(arrow.BufferReader(content))
        require_size(path, file.metadata.num_rows, file.metadata.num_columns)
        require_within(
            path, sum(file.metadata.row_group(index).total_byte_size for index in range(file.num_row_groups))
        )
        stored = file.read(use_threads=False)
        index_names = (stored.schema.pandas_metadata or {}).get("index_columns", [])
        for name, values in zip(stored.column_names, stored.columns, strict=True):
            if types.is_nested(values.type):
                raise InputError(f"{path}, column {quoted(name)}: it holds lists or records. Flatten or remove it.")
            if types.is_floating(values.type):
                columns.append(Column(cleaned(name), values.cast(arrow.float64()).to_numpy()))
            else:  # whole numbers too, since a float would round a long code or label
                columns.append(
                    text_column(name, map(_as_text, values.to_pylist()), nominal=types.is_dictionary(values.type))
                )
    # pandas stores its index last, where the class is looked for.
    columns.sort(key=lambda column: column.name not in index_names)
    return Table(path, "parquet", columns, np.arange(1, stored.num_rows + 1), decimal=".")


@contextmanager
def _failing_as(path: Path, format: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # these libraries raise many kinds for a damaged file
        raise InputError(f"{path}: it cannot be read as {format} ({error}). Save it again, or as CSV.") from None


def _choose_sheet(path: Path, book: Any, names: Collection[str], wanted: str | None) -> str:
    if wanted:
        titles = [sheet.title for sheet in book.worksheets]
        for title in titles:
            if folded(title) == folded(wanted):
                return title
        raise InputError(f"{path}: there is no sheet {quoted(wanted)}. Set sheet to one of {listed(titles)}.")
    tops = {sheet.title: _rows(path, sheet, HEADER_SEARCH_ROWS) for sheet in book.worksheets}
    filled = [title for title, rows in tops.items() if any(row.n_filled for row in rows)]
    named = [title for title in filled if any(row.count_names(names) for row in tops[title])]
    if len(candidates := named or filled or list(tops)[:1]) > 1:
        raise InputError(f"{path}: the sheets {listed(candidates)} could each be the table. Set sheet to one of them.")
    return candidates[0]


def _rows(path: Path, sheet: Any, most: int | None = None) -> list[Row]:
    sheet.reset_dimensions()  # some programs write a wrong extent, and the rest would be lost
    rows, width = [], 0
    for line, values in enumerate(sheet.iter_rows(max_row=most, values_only=True), 1):
        rows.append(Row(line, list(map(_as_text, values))))
        if len(values) > width or not line % 1000:
            require_size(path, line, width := max(width, len(values)))
    return rows


def _require_values(path: Path, rows: list[Row], formulas: Any) -> None:
    """A formula that no spreadsheet program has computed reads as an empty cell."""
    formulas.reset_dimensions()
    for row, cells in zip(rows, formulas.iter_rows(), strict=False):
        for text, cell in zip(row.cells, cells, strict=False):
            if not text and cell.data_type == "f" and '""' not in str(cell.value):
                raise InputError(
                    f"{path}, cell {cell.coordinate}: its formula has no stored value. "
                    "Open the workbook in a spreadsheet program and save it."
                )


def _as_text(value: Any) -> str:
    if isinstance(value, float):
        return _StoredNumber(number_as_text(value))
    return "" if value is None else value.decode() if isinstance(value, bytes) else str(value)
