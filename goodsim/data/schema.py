"""What a table's columns mean. It is settled once, on the training file, and then applied to any other by name."""

from collections.abc import Collection
from pathlib import Path

import numpy as np

from goodsim.data.columns.features import Feature
from goodsim.data.columns.numerals import holds_numbers
from goodsim.data.formats.arrays import ARRAY_FORMATS
from goodsim.data.formats.readers import read_table
from goodsim.data.formats.table import Column, Table, folded, listed, quoted
from goodsim.data.kinds import Kind, kind_named, shipped_kinds
from goodsim.data.kinds.layout import Layout, Offer, own_items
from goodsim.data.kinds.pairs import Pairs
from goodsim.data.positions import Positions
from goodsim.data.spec import Dataset, KindName, Reading
from goodsim.support.arrays import Ints
from goodsim.support.errors import InputError
from goodsim.support.likeness import require_as_declared

#: Formats that hold nothing else.
_KIND_OF_FORMAT = {"ts": "series", "relational": "series"}
_TOTALS = ("total", "totals", "sum", "mean", "average")


class Schema(Layout):
    """A layout, with the kind that reads by it."""

    kind: KindName
    #: Of a training file with no header.
    positions: Positions | None = None
    #: Whether an example is two items of the kind.
    is_paired: bool = False

    @property
    def reader(self) -> Kind:
        return Pairs(kind_named(self.kind)) if self.is_paired else kind_named(self.kind)

    def read(self, path: Path, reading: Reading | None = None, also: Collection[str] = ()) -> Table:
        """A file of further rows, unless its columns are shifted or void. It has `also` beside the schema's."""
        kind, spread = self.reader, self.reader.spread_over(self)
        table = kind.open(path, reading, self) or read_table(
            path, reading, [*also, *(spread or self.names)], items=kind.is_one_column and not (spread or also)
        )
        kind.require_values(table := self.aligned(table), self)
        return table

    def read_items(
        self, path: Path, reading: Reading | None, side: int, name: str | None = None
    ) -> tuple[Table, "Schema"]:
        """A file of queries (side 0) or a list (side 1), and the schema of its items. `name` is their column."""
        single = self.changed(is_paired=False)
        if not single.reader.is_one_column or single.reader.spread_over(self):
            return self.read(path, reading), self
        table = read_table(path, reading, [name] if name else self.names, items=not name)
        columns = [column for column in table.columns if not column.names_rows]
        usual = own_items(table) or table.find(self.names[-side]) or (columns[0] if len(columns) == 1 else None)
        if not (column := table.column(name) if name else usual):
            flag = "--list-column" if side else "--column"
            names = listed([column.name for column in columns])
            way_out = f"Head it {quoted(self.names[-side])}, or name it with search's {flag}."
            raise InputError(f"{path}: it is not clear which of {names} holds the items. {way_out}")
        if table.separator and table.width is None and not name and not any(map(table.find, self.names)):
            table.notify(f"{quoted(column.name)} was read as the header. If it is an item, put a header above it.")
        return table, single.changed(features=[Feature(name=column.name)], positions=None)

    def aligned(self, table: Table) -> Table:
        table = self.reader.gathered_alike(table, self)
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
            raise InputError(f"{table.path}: its format holds {owner}, not {kind}. Set kind to {owner}.")
    elif kind is None and offer.holds_only_text:
        offer.chosen = offer.item_column()
    kind = kind or next((one.name for one in shipped_kinds() if one.finds(offer)), "vectors")
    return Schema(kind=kind, **dict(kind_named(kind).layout(offer)))


def open_training(
    kind: str | None, path: Path, reading: Reading | None, dataset: Dataset, items: bool, also: Collection[str] = ()
) -> Table:
    """With `items`, text of no known format is one item a line, if the kind may be one of items."""
    reader = kind_named(kind) if kind else Kind()
    if table := reader.open(path, reading, None):
        return table
    table = read_table(path, reading, [*dataset.named_columns, *also], items=items and reader.is_one_column)
    if dataset.labels or table.format in ARRAY_FORMATS:
        _require_no_matrix(table, is_told=kind is not None)
    return reader.gathered(table, dataset)


def _require_no_matrix(table: Table, is_told: bool) -> None:
    """A square may be a matrix. If the kind is given, as a config's always is, only an even diagonal says so."""
    columns = [column for column in table.columns if not column.names_rows and holds_numbers(column, ())]
    if len(columns) == len(table) and not (is_told and len({one.cells[at] for at, one in enumerate(columns)}) > 1):
        raise InputError(
            f"{table.path}: it is square. If it is a matrix, set kind to matrix, and set holds to distances or "
            "similarities. If its columns are features, set kind to vectors."
        )


def training_rows(schema: Schema, table: Table, dataset: Dataset) -> np.ndarray:
    X = schema.encode(table)
    if dataset.holds:
        require_as_declared(str(table.path), X, dataset.holds)
    return X


def read_unlabelled(dataset: Dataset, path: Path, kind: str | None = None) -> tuple[np.ndarray, Schema, Table]:
    """The rows of a file that has no classes. With no `kind`, it is found from the columns."""
    table = open_training(kind, path, dataset.file, dataset, not dataset.column, dataset.ignore)
    labels = table.columns[-1] if table.format == "libsvm" else None  # that format always has them
    schema, first = infer_schema(table, labels, dataset, kind), table.columns[0]
    if schema.reader.has_spaces and first.name not in schema.names and folded(last := first.texts()[-1]) in _TOTALS:
        raise InputError(f"{table.place(-1, first)}: {quoted(last)} looks like a row of totals. Remove it.")
    return training_rows(schema, table, dataset), schema, table
