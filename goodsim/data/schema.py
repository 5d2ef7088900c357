"""What a table's columns mean. It is settled once, on the training file, and then applied to any other by name."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from goodsim.data.columns import encoding
from goodsim.data.columns.encoding import Feature
from goodsim.data.columns.roles import features_of, is_free_text, roles_of
from goodsim.data.formats.readers import read_table
from goodsim.data.formats.table import Column, Table, listed, quoted
from goodsim.data.items import (
    LetterCase,
    case_of_sequences,
    in_case,
    kind_of_items,
    own_items,
    read_items,
    share_of_trees,
)
from goodsim.data.kinds import described_series
from goodsim.data.matrices import MatrixLayout, read_matrix, read_matrix_table
from goodsim.data.numerals import MISSING
from goodsim.data.positions import Positions
from goodsim.data.series import SeriesLayout, layout_of_cells, layout_of_columns, read_series
from goodsim.data.spec import Columns, Kind, Notation, Reading
from goodsim.support.arrays import Ints
from goodsim.support.errors import InputError
from goodsim.support.model import Strict


class Schema(Strict):
    kind: Kind
    features: list[Feature]
    notation: Notation = "auto"
    missing: list[str] = list(MISSING)
    #: Whether trees keep their labels as written. Models of format 1 were fitted on such trees.
    verbatim: bool = False
    #: The case that the training sequences were all in, and that further ones are put in.
    letter_case: LetterCase | None = None
    series: SeriesLayout | None = None
    matrix: MatrixLayout | None = None
    #: Of a training file with no header.
    positions: Positions | None = None

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @property
    def expanded(self) -> list[tuple[str, str | None]]:
        """For each column of X, its name in the file and the category that it marks, if any."""
        return encoding.expanded(self.features)

    @property
    def indicators(self) -> tuple[int, ...]:
        return tuple(index for index, (_, category) in enumerate(self.expanded) if category is not None)

    def read(self, path: Path, reading: Reading | None = None, also: Iterable[str] = ()) -> Table:
        """A file of further rows, unless its columns are shifted or void. It has `also` beside the schema's."""
        if self.matrix:
            table = read_matrix_table(path, reading, self.matrix.names if self.matrix.has_header else ())
        elif self.series and self.series.channels:
            table = read_table(path, reading, [*also, *self.series.channels[0], *self.series.left_out])
        else:
            table = read_table(path, reading, [*also, *self.names], items=self.kind != "vectors" and not also)
        self.require_values(table := self.aligned(table))
        return table

    def aligned(self, table: Table) -> Table:
        if not self.positions or own_items(table):
            return table
        # Matrices and wide series have rules of their own for other widths, since series may differ in length.
        if (self.matrix or (self.series and self.series.channels)) and table.width != self.positions.width:
            return table
        return self.positions.aligned(table, self.names, self.missing)

    def require_values(self, table: Table) -> None:
        """Refuse a column that is wholly empty or wholly unseen, since every answer would rest on a guess."""
        if self.kind == "vectors":
            encoding.require_values(table, self.features, self.missing)
        elif self.kind == "strings":
            encoding.require_text(table, own_items(table) or table.find(self.names[0]))

    def described(self, row: Any) -> str:
        """One item in a line of text."""
        if self.kind == "series":
            return described_series(row)
        return "a row of the matrix" if self.kind == "matrix" else str(row)

    def encode(self, table: Table) -> np.ndarray:
        """X: a matrix of numbers with NaN for gaps, or a column of strings, trees or series."""
        if self.matrix:
            return read_matrix(table, self.matrix, self.missing)
        if self.series:
            return read_series(table, self.series, self.names[0], self.missing)
        if self.kind != "vectors":
            column = own_items(table) or table.named(self.names[0])
            items = read_items(table, column, self.kind, self.notation, self.verbatim)
            return in_case(table, items, self.letter_case) if self.letter_case and self.kind == "strings" else items
        return encoding.encode(table, self.features, self.missing)

    def known_from(self, X: np.ndarray, rows: Ints) -> "Schema":
        """The schema of a model that was fitted on these rows of X."""
        if self.matrix:
            used = [self.matrix.used[row] for row in rows]
            return self.model_copy(update={"matrix": self.matrix.model_copy(update={"used": used})})
        return self.seen_in(X[rows])

    def seen_in(self, X: np.ndarray) -> "Schema":
        """Without the categories that none of these rows has, and with how often they leave each column blank."""
        if self.kind != "vectors":
            return self
        return self.model_copy(update={"features": encoding.seen_in(self.features, X)})


def infer_schema(
    table: Table, target: Column | None, options: Columns, kind: Kind | None, notation: Notation
) -> Schema:
    """With no `kind`, a table whose one usable column is free text holds strings or trees."""
    missing = list(MISSING) if options.missing is None else options.missing
    ignored = {table.column(name).name for name in options.ignore}
    if table.format == "libsvm" and target is None:  # with a file for each class, its labels would give the class away
        ignored.add(table.columns[-1].name)
        table.notify("each line's first number is a label, and was left out: the files' names are the classes.")
    candidates = [column for column in table.columns if column is not target and column.name not in ignored]
    chosen = table.column(options.column) if options.column else own_items(table)
    if chosen is not None and chosen is target:
        raise InputError(f"{table.path}: {quoted(chosen.name)} is both the items and their class. Set target.")
    roles = roles_of(table, candidates, options, missing)
    used = [column for column in candidates if roles[column.name] in ("number", "category")]
    texts = [column for column in candidates if roles[column.name] == "text"]
    if table.format == "ts" and kind not in (None, "series"):
        raise InputError(f"{table.path}: a .ts file holds series, not {kind}. Set kind to series.")
    if kind == "series" or table.format == "ts":
        numeric = [column for column in candidates if roles[column.name] in ("number", "empty")]
        return _of_series(table, candidates, chosen, numeric, missing)
    lone = (
        used[0]
        if len(used) == 1 and roles[used[0].name] == "category" and not (options.categorical or options.numeric)
        else None
    )
    if lone and kind in (None, "trees") and share_of_trees(lone) > 0.5:
        chosen = chosen or lone  # trees are no categories, however often they repeat
    holds_items = chosen or (not used if texts else lone and is_free_text(lone))
    if kind in ("strings", "trees") or (kind is None and holds_items):
        chosen = chosen or _only(table, texts or used or candidates)
        if (kind := kind or kind_of_items(table, chosen, notation)) == "series":
            return _of_series(table, candidates, chosen, [], missing)
        if others := [column.name for column in candidates if column is not chosen and not own_items(table)]:
            table.notify(f"learning from column {quoted(chosen.name)} alone; left out {listed(others)}.")
        case = case_of_sequences(table, chosen, options.match_case) if kind == "strings" else None
        features = [Feature(name=chosen.name)]
        return Schema(kind=kind, features=features, notation=notation, missing=missing, letter_case=case)
    if not used or chosen:
        way_out = "Set kind to strings or trees." if texts or chosen else "Check the separator, target and ignore."
        raise InputError(f"{table.path}: beside the class it has no column of numbers or categories to use. {way_out}")
    features = features_of(table, roles, missing, options.match_case)
    return Schema(kind="vectors", features=features, missing=missing)


def _of_series(
    table: Table, candidates: list[Column], chosen: Column | None, numeric: list[Column], missing: list[str]
) -> Schema:
    if chosen or len(numeric) < 2:
        listing = [column for column in candidates if re.search(r"\d[,; ]+[-+.\d]", column.texts()[0])]
        chosen = chosen or _only(table, listing or candidates)
        layout, name = layout_of_cells(table, chosen, missing), chosen.name
    else:
        layout = layout_of_columns(table, numeric)
        name = f"{layout.channels[0][0]} to {layout.channels[-1][-1]}"
    if others := [column.name for column in candidates if column.name in layout.left_out]:
        table.notify(f"left out {listed(others)}, beside the series.")
    return Schema(kind="series", features=[Feature(name=name)], missing=missing, series=layout)


def _only(table: Table, columns: list[Column]) -> Column:
    if len(columns) != 1:
        names = listed([column.name for column in columns or table.columns])
        raise InputError(f"{table.path}: it is not clear which of {names} holds the items. Set column to its name.")
    return columns[0]
