"""A matrix of similarities or distances: a square one to learn from, and new items' rows against its columns."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from goodsim.data.formats.arrays import ARRAY_FORMATS, array_format, read_matrix_arrays, read_vector_arrays
from goodsim.data.formats.content import read_unpacked
from goodsim.data.formats.readers import read_table
from goodsim.data.formats.table import Column, Table, are_unnamed, quoted, text_column
from goodsim.data.kinds.matrix import as_likeness
from goodsim.data.numerals import holds_numbers, read_numbers
from goodsim.data.spec import Holds, Reading
from goodsim.support.arrays import Floats
from goodsim.support.errors import InputError
from goodsim.support.model import Strict


class MatrixLayout(Strict):
    holds: Holds
    #: The training file's columns, in the order of its rows. Those of a file with no header are named by position.
    names: list[str]
    has_header: bool
    #: Which of them X has, in its order.
    used: list[int]
    #: The training file's other columns.
    left_out: list[str] = []


def read_matrix_table(path: Path, reading: Reading | None = None, names: Sequence[str] = ()) -> Table:
    """`names` are the columns that the caller expects."""
    reading = reading or Reading()
    content, packing = read_unpacked(path)
    if array_format(content):
        return replace(read_matrix_arrays(path, content, reading.sheet), packing=packing)
    table = read_table(path, reading, names)
    if reading.header is not None:
        return table
    # Items are often named by numbers, and 0, 1, 2, ... may be the first item's distances.
    top = [column.texts()[0] for column in table.columns] if are_unnamed(table.columns) else None
    if top and (not top[0] or top == list(names)):
        return read_table(path, reading.model_copy(update={"header": True}), names)
    if not names and [column.name for column in table.columns] == list(map(str, range(len(table) + 1))):
        return read_table(path, reading.model_copy(update={"header": False}))
    return table


def read_labels_table(path: Path, reading: Reading, matrix: Table, names: Collection[str]) -> Table:
    """A row for each of the matrix's. If both files name their rows, those are matched."""
    content, n = read_unpacked(path)[0], len(matrix)
    if array_format(content):
        return read_vector_arrays(path, content, n)
    table = read_table(path, reading.model_copy(update={"format": reading.format or "lines", "header": False}))
    if table.format == "lines" and len(table) == 1:  # as MATLAB writes a row
        (line,) = table.columns[0].texts()
        cells = re.split("[,;\t]" if re.search("[,;\t]", line) else " +", line)
        table = replace(table, columns=[text_column("item", cells)], lines=np.repeat(table.lines, len(cells)))
    else:
        # The count tells whether there is a header, unless the first line comes again and so is a label.
        first, *rest = table.columns[-1].texts()
        header = len(table) > n and first not in rest if reading.header is None else reading.header
        table = read_table(path, reading.model_copy(update={"header": header}), names)
    if len(table) != n:
        raise InputError(
            f"{path}: it has {len(table)} labels, and {matrix.path} has {n} rows. Give one for each row, in their "
            "order, with ? for an item that has none."
        )
    items = row_names(matrix)
    if not items or len(table.columns) == 1:
        return table
    for column in table.columns:
        places = {name: place for place, name in enumerate(column.texts())}
        if len(places) == n and set(places) == set(items.texts()):
            columns = [replace(one, names_rows=one is column) for one in table.columns]
            return replace(table, columns=columns).only(np.array([places[name] for name in items.texts()]))
    for column in table.columns:
        if lost := _unmatched(items.texts(), column.texts()):
            raise InputError(
                f"{path}: it names the items in another order than {matrix.path}, and lacks {quoted(lost[0])}. "
                "Give each item the same name in both files."
            )
    return table


def _unmatched(rows: list[str], others: list[str]) -> list[str]:
    """The rows' names that `others` lacks, if it has most of the rest in other places: then order is no guide."""
    known = set(others)
    is_count = any(names == list(map(str, range(len(names)))) for names in (rows, others))  # as pandas writes
    if is_count or 2 * len(known.intersection(rows)) <= len(rows):
        return []
    has_moved = any(row != other for row, other in zip(rows, others, strict=True) if row in known)
    return [row for row in rows if row not in known] if has_moved else []


def row_names(table: Table) -> Column | None:
    first, *others = table.columns
    names_columns = {column.name for column in others} >= set(first.texts()) and not are_unnamed(table.columns)
    is_text = not holds_numbers(first, ()) and len(set(first.texts())) == len(table)
    return first if first.names_rows or is_text or (names_columns and len(others) >= len(table)) else None


def value_columns(table: Table, left_out: Collection[str]) -> list[Column]:
    if table.format in ARRAY_FORMATS:
        return [column for column in table.columns if column.holds_floats and column.name not in left_out]
    items = row_names(table)
    return [column for column in table.columns if column is not items and column.name not in left_out]


def layout_of(table: Table, holds: Holds, left_out: Collection[str]) -> MatrixLayout:
    names, items = [column.name for column in value_columns(table, left_out)], row_names(table)
    if len(names) != len(table):
        raise InputError(
            f"{table.path}: the matrix has {len(table)} rows and {len(names)} columns. Give a square one. If a row or "
            "a column holds names or classes, set header, ignore or target."
        )
    has_header = table.format not in ARRAY_FORMATS and not are_unnamed(table.columns)
    if has_header and items and items.texts() != names and sorted(items.texts()) == sorted(names):
        names = items.texts()
        table.notify("its columns were put in the order of its rows, by their names.")
    elif has_header and items and (lost := _unmatched(items.texts(), names)):
        raise InputError(
            f"{table.path}: its columns are in another order than its rows, and none is named {quoted(lost[0])}. "
            "Give each item's row and column the same name."
        )
    taken = set(names)
    others = [column.name for column in table.columns if column.name not in taken]
    return MatrixLayout(holds=holds, names=names, has_header=has_header, used=list(range(len(names))), left_out=others)


def read_matrix(table: Table, layout: MatrixLayout, missing: Collection[str]) -> Floats:
    """The columns that are used, with greater values for more alike items."""
    if layout.has_header and table.format not in ARRAY_FORMATS and not are_unnamed(table.columns):
        columns = [table.named(layout.names[index]) for index in layout.used]
    else:
        options = (value_columns(table, ()), value_columns(table, layout.left_out))
        if not (every := next((one for one in options if len(one) == len(layout.names)), None)):
            raise InputError(
                f"{table.path}: it has {len(options[0])} columns. Give a row for each new item, with its "
                f"{layout.holds} to all {len(layout.names)} items of the training file, in their order."
            )
        columns = [every[index] for index in layout.used]
    values = np.column_stack(read_numbers(table, columns, missing))
    if len(gaps := np.argwhere(np.isnan(values))):
        row, column = gaps[0]
        raise InputError(f"{table.place(row, columns[column])}: the value is missing. Fill in the whole matrix.")
    return as_likeness(values, layout.holds)
