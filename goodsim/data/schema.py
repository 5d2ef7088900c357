"""What a table's columns mean. It is settled once, on the training file, and then applied to any other by name."""

from collections.abc import Collection
from pathlib import Path

import numpy as np

from goodsim.data.formats.readers import read_table
from goodsim.data.formats.table import Column, Table, folded, quoted
from goodsim.data.kinds import Kind, kind_named, shipped_kinds
from goodsim.data.kinds.layout import Layout, Offer, own_items
from goodsim.data.positions import Positions
from goodsim.data.spec import Dataset, KindName, Reading
from goodsim.support.arrays import Ints
from goodsim.support.errors import InputError
from goodsim.support.likeness import require_as_declared

#: Formats that hold nothing else.
_KIND_OF_FORMAT = {"ts": "series"}
_TOTALS = ("total", "totals", "sum", "mean", "average")


class Schema(Layout):
    """A layout, with the kind that reads by it."""

    kind: KindName
    #: Of a training file with no header.
    positions: Positions | None = None

    @property
    def reader(self) -> Kind:
        return kind_named(self.kind)

    def read(self, path: Path, reading: Reading | None = None, also: Collection[str] = ()) -> Table:
        """A file of further rows, unless its columns are shifted or void. It has `also` beside the schema's."""
        kind, spread = self.reader, self.reader.spread_over(self)
        table = kind.open(path, reading, self) or read_table(
            path, reading, [*also, *(spread or self.names)], items=kind.is_one_column and not (spread or also)
        )
        kind.require_values(table := self.aligned(table), self)
        return table

    def aligned(self, table: Table) -> Table:
        if not self.positions or own_items(table):
            return table
        if table.width != self.positions.width and self.reader.spread_over(self):
            return table
        return self.positions.aligned(table, self.names, self.missing)

    def encode(self, table: Table) -> np.ndarray:
        """X: a matrix of numbers with NaN for gaps, or a column of items."""
        return self.reader.read(table, self)

    def known_from(self, X: np.ndarray, rows: Ints) -> "Schema":
        """The schema of a model that was fitted on these rows of X."""
        return self.changed(**self.reader.known_from(self, X, rows))


def infer_schema(table: Table, target: Column | None, dataset: Dataset, kind: str | None) -> Schema:
    """With no `kind`, it is the first that finds itself in the table."""
    ignored = {table.column(name).name for name in dataset.ignore}
    if table.format == "libsvm" and target is None:  # with a file for each class, its labels would give the class away
        ignored.add(table.columns[-1].name)
        table.notify("each line's first number is a label, and was left out: the files' names are the classes.")
    chosen = table.column(dataset.column) if dataset.column else own_items(table)
    if chosen is not None and chosen is target:
        raise InputError(f"{table.path}: {quoted(chosen.name)} is both the items and their class. Set target.")
    columns = [column for column in table.columns if column is not target and column.name not in ignored]
    offer = Offer(table, columns, dataset, chosen)
    if owner := _KIND_OF_FORMAT.get(table.format):
        if (kind := kind or owner) != owner:
            raise InputError(f"{table.path}: a .{table.format} file holds {owner}, not {kind}. Set kind to {owner}.")
    elif kind is None and offer.holds_only_text:
        offer.chosen = offer.item_column()
    kind = kind or next((one.name for one in shipped_kinds() if one.finds(offer)), "vectors")
    return Schema(kind=kind, **dict(kind_named(kind).layout(offer)))


def open_training(kind: str | None, path: Path, reading: Reading | None, names: list[str], items: bool) -> Table:
    """With `items`, text of no known format is one item a line, if the kind may be one of items."""
    reader = kind_named(kind) if kind else Kind()
    return reader.open(path, reading, None) or read_table(path, reading, names, items=items and reader.is_one_column)


def training_rows(schema: Schema, table: Table, dataset: Dataset) -> np.ndarray:
    X = schema.encode(table)
    if dataset.holds:
        require_as_declared(str(table.path), X, dataset.holds)
    return X


def read_unlabelled(dataset: Dataset, path: Path, kind: str | None = None) -> tuple[np.ndarray, Schema, Table]:
    """The rows of a file that has no classes. With no `kind`, it is found from the columns."""
    table = open_training(kind, path, dataset.file, [*dataset.named_columns, *dataset.ignore], not dataset.column)
    labels = table.columns[-1] if table.format == "libsvm" else None  # that format always has them
    schema, first = infer_schema(table, labels, dataset, kind), table.columns[0]
    if schema.reader.has_spaces and first.name not in schema.names and folded(last := first.texts()[-1]) in _TOTALS:
        raise InputError(f"{table.place(-1, first)}: {quoted(last)} looks like a row of totals. Remove it.")
    return training_rows(schema, table, dataset), schema, table
