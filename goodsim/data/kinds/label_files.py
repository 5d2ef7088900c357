"""A file of labels beside a matrix or a table. It is matched by the rows' names, or else by their order."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from goodsim.data.columns.numerals import holds_numbers
from goodsim.data.formats.arrays import array_format, read_vector_arrays
from goodsim.data.formats.content import decode, read_unpacked
from goodsim.data.formats.delimited import read_delimited
from goodsim.data.formats.readers import read_table
from goodsim.data.formats.table import Column, Table, are_unnamed, folded, quoted, text_column
from goodsim.data.spec import Dataset, Reading
from goodsim.support.errors import InputError


def with_labels(table: Table, dataset: Dataset, path: Path) -> tuple[Table, str]:
    """The table with the groups and the targets of the file of labels as its last columns, and the targets' name."""
    assert dataset.labels
    labels = read_labels(path, dataset.labels, table, dataset.named_columns)
    target, groups = target_among(labels, dataset), dataset.split.groups
    # A table with no header goes on counting its columns.
    name = str(table.width + 1) if table.width else "label" if target.name.isdecimal() else target.name
    while table.find(name):
        name += " (label)"
    added = [labels.column(groups)] if groups and not table.find(groups) else []
    columns = [*table.columns, *added, replace(target, name=name)]
    return replace(table, columns=columns, notices=table.notices + labels.notices), name


def target_among(labels: Table, dataset: Dataset, left_out: Collection[str] = ()) -> Column:
    if dataset.target:
        return labels.column(dataset.target)
    spare = [one for one in labels.columns if not one.names_rows and one.name not in (dataset.split.groups, *left_out)]
    target = (spare or labels.columns)[-1]
    if len(labels.columns) > 1:
        labels.notify(f"the targets are taken from {quoted(target.name)}. Set target to change that.")
    return target


def read_labels(path: Path, reading: Reading, matrix: Table, names: Collection[str]) -> Table:
    """A row for each of the matrix's. If both files name their rows, those are matched."""
    content, n = read_unpacked(path)[0], len(matrix)
    if array_format(content):
        return read_vector_arrays(path, content, n)
    items = row_names(matrix)
    for table in _readings(path, content, reading, names) if items else ():
        if items and (matched := _by_name(table, items.texts())):
            return matched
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
        for column in table.columns if items else ():
            if items and 0 < len(lost := sorted(set(items.texts()) - set(column.texts()))) < n / 2:
                raise InputError(
                    f"{path}: it lacks {quoted(lost[0])} of {matrix.path}. Add it, with ? if it has no label."
                )
        raise InputError(
            f"{path}: it has {len(table)} labels, and {matrix.path} has {n} rows. Give one for each row, in their "
            "order, with ? for an item that has none."
        )
    if not items or len(table.columns) == 1:
        return table
    for column in table.columns:
        if lost := unmatched(items.texts(), column.texts()):
            raise InputError(
                f"{path}: it names the items in another order than {matrix.path}, and lacks {quoted(lost[0])}. "
                "Give each item the same name in both files."
            )
    return table


def _readings(path: Path, content: bytes, reading: Reading, names: Collection[str]) -> Iterator[Table]:
    """With a header and without. QIIME puts comments among the rows, and mothur may part the cells with spaces."""
    for header in (True, False) if reading.header is None else (reading.header,):
        with suppress(InputError):
            yield read_table(path, reading.model_copy(update={"header": header}), names)
        with suppress(InputError):
            text = decode(path, content, reading.encoding, [])
            text = re.sub(r'(?im)^"?#(?! ?(?:sample|otu) ?id\b).*', "", text)
            separator = reading.separator or next((mark for mark in "\t;," if mark in text), " ")
            yield read_delimited(path, text, set(map(folded, names)), separator, header)


def _by_name(table: Table, items: list[str]) -> Table | None:
    """The items' rows, if a column names each item once. It may name others too."""
    for column in table.columns if len(table.columns) > 1 and len(set(items)) == len(items) else ():
        counts, places = Counter(column.texts()), {name: place for place, name in enumerate(column.texts())}
        if all(counts[name] == 1 for name in items):
            if spare := [name for name in places.keys() - set(items) if not name.startswith("#")]:
                table.notify(f"passed over {len(spare)} item(s) that the data lack, such as {quoted(min(spare))}.")
            columns = [replace(one, names_rows=one is column) for one in table.columns]
            return replace(table, columns=columns).only(np.array([places[name] for name in items]))
    return None


def unmatched(rows: list[str], others: list[str]) -> list[str]:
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
