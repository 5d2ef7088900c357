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

# The bytes of a value, by Parquet's name for its type. Text is measured as it is read.
_WIDTHS = {"BOOLEAN": 1, "INT32": 4, "INT64": 8, "INT96": 12, "FLOAT": 4, "DOUBLE": 8, "BYTE_ARRAY": 0}
_FEW_ROWS = 64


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
        hidden = "" if book[title].sheet_state == "visible" else "hidden "
        table.notify(f"read the {hidden}sheet {quoted(title)}. Set sheet to read another.")
    return replace(table, decimal=None if has_commas else ".")


def read_parquet(path: Path, content: bytes) -> Table:
    from pyarrow import BaseExtensionType, BufferReader, parquet, types

    with _failing_as(path, "Parquet"):
        file = parquet.ParquetFile(BufferReader(content), arrow_extensions_enabled=False)
        fields, n_rows = file.schema_arrow, file.metadata.num_rows
        require_size(path, n_rows, file.metadata.num_columns)
        for field in fields:
            stored = field.type.storage_type if isinstance(field.type, BaseExtensionType) else field.type
            inner = stored.field(0).type if stored.num_fields and hasattr(stored, "value_type") else stored
            if types.is_nested(stored) and not (types.is_floating(inner) or types.is_integer(inner)):
                raise InputError(
                    f"{path}, column {quoted(field.name)}: it holds lists or records, and not plain numbers. "
                    "Flatten or remove it."
                )
        index_names = (fields.pandas_metadata or {}).get("index_columns", [])
        columns, spread = [], []
        for field, cells in zip(fields, _parquet_cells(path, content, file), strict=True):
            if cells.ndim == 1:
                columns.append(
                    Column(cleaned(field.name), cells, types.is_dictionary(field.type), field.name in index_names)
                )
            else:  # the length is in each name, so that a model takes no lists of another length
                spread += [
                    Column(f"{cleaned(field.name)} {at} of {len(cells.T)}", one) for at, one in enumerate(cells.T, 1)
                ]
        if any(len(column.cells) != n_rows for column in columns + spread):
            raise ValueError("its columns differ in length")
    # pandas stores its index last, where the class is looked for. No list holds the class either.
    columns = sorted(spread + columns, key=lambda column: not column.names_rows)
    return Table(path, "parquet", columns, np.arange(1, n_rows + 1), decimal=".")


def _parquet_cells(path: Path, content: bytes, file: Any) -> Iterator[np.ndarray]:
    """Each column's cells. A text that is stored once is counted for each of its rows, but is never copied for them."""
    from pyarrow import BufferReader, compute, float64, parquet, types

    groups = [file.metadata.row_group(index) for index in range(file.num_row_groups)]
    require_within(path, sum(group.total_byte_size for group in groups))
    stored = [file.schema.column(index) for index in range(file.metadata.num_columns)]
    counts = [sum(group.column(index).num_values for group in groups) for index in range(len(stored))]
    require_size(path, file.metadata.num_rows, sum(counts) // max(file.metadata.num_rows, 1))
    n_bytes = sum(count * _WIDTHS.get(one.physical_type, one.length) for count, one in zip(counts, stored, strict=True))
    require_within(path, n_bytes)
    texts = {index for index, one in enumerate(stored) if one.physical_type == "BYTE_ARRAY"}
    # pyarrow cannot keep these encodings as a dictionary, so they are unpacked and counted a few rows at a time.
    deltas = {index for index in texts if any("DELTA" in "".join(group.column(index).encodings) for group in groups)}
    reader = parquet.ParquetFile(
        BufferReader(content), read_dictionary=sorted(texts - deltas), arrow_extensions_enabled=False
    ).reader
    for index in range(len(stored)):
        if stored[index].max_repetition_level:
            yield _rows_of_lists(path, file.schema_arrow.names[index], reader.read_column(index).combine_chunks())
            continue
        pieces = []
        size = _FEW_ROWS if index in deltas else max(file.metadata.num_rows, 1)
        for batch in reader.iter_batches(size, range(len(groups)), [index], use_threads=False):
            values = batch.column(0)
            if types.is_floating(values.type):
                pieces.append(values.cast(float64()).to_numpy(zero_copy_only=False))
                continue
            # Whole numbers are text too, since a float would round a long code or label.
            if types.is_dictionary(values.type):
                distinct = [*values.dictionary.to_pylist(), None]
                codes = compute.fill_null(values.indices.cast("int64"), len(distinct) - 1).to_numpy()
            else:
                distinct, codes = values.to_pylist(), np.arange(len(values))
            cells = text_column("", map(_as_text, distinct)).cells
            if index in texts:
                n_bytes += int(np.array([len(cell.encode()) for cell in cells])[codes].sum())
                require_within(path, n_bytes)
            pieces.append(cells[codes])
        yield np.concatenate(pieces) if pieces else np.empty(0)


def _rows_of_lists(path: Path, name: str, lists: Any) -> np.ndarray:
    """Equally long lists of numbers, as embeddings are saved. One that is missing is a row of gaps."""
    lists = getattr(lists, "storage", lists)
    known = lists.drop_null()
    if len(lengths := sorted(known.value_lengths().unique().to_pylist())) > 1:
        raise InputError(
            f"{path}, column {quoted(name)}: its lists hold from {lengths[0]} to {lengths[-1]} numbers. "
            "Fill them up to one length with NaN, or remove the column."
        )
    require_size(path, len(lists), width := sum(lengths))
    rows = np.full((len(lists), width), np.nan)
    values = known.flatten().to_numpy(zero_copy_only=False)
    rows[lists.is_valid().to_numpy(zero_copy_only=False)] = values.reshape(len(known), width)
    return rows


@contextmanager
def _failing_as(path: Path, format: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # these libraries raise many kinds for a damaged file
        raise InputError(f"{path}: it cannot be read as {format} ({error}). Unpack it, or save it as CSV.") from None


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
    candidates = named or filled or list(tops)[:1]
    candidates = [title for title in candidates if book[title].sheet_state == "visible"] or candidates
    if len(candidates) > 1:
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
