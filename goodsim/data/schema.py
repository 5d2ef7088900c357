"""What a table's columns mean. It is settled once, on the training file, and then applied to any other by name."""

import re
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np

from goodsim.data.formats.readers import read_table
from goodsim.data.formats.table import Column, Table, folded, listed, quoted, require_size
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
from goodsim.data.numerals import MISSING, holds_no_value, holds_numbers, read_numbers
from goodsim.data.positions import Positions
from goodsim.data.series import SeriesLayout, layout_of_cells, layout_of_columns, read_series
from goodsim.data.spec import Columns, Kind, Notation, Reading
from goodsim.data.spellings import MAX_VALUES, identity, unify
from goodsim.support.arrays import Floats, Ints
from goodsim.support.errors import InputError, TooLargeError
from goodsim.support.model import Strict

Role = Literal["number", "category", "text", "id", "row names", "empty"]
_FEW_VALUES = 20
# In fewer rows, or where the training rows make it likelier, a column without one known value is ordinary.
_FEWEST_TO_MISS = 5
_UNLIKELY = 1e-3
_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|uuid)|id[\W_].*|index|row|#)|.*[a-z]I[dD]"
    # What pandas and R call row names that have been through a file.
    r"|(?i:unnamed: [\d.]+|__index_level_\d+__|level_0|row[._ ]?names?|\.\.\.1)"
)


class Feature(Strict):
    """A column of numbers, or one of categories, which gives a 0/1 feature for each."""

    name: str
    categories: list[str] | None = None
    exact: bool = False
    #: The share of the training rows in which it told nothing: a gap, or a category that no other row has.
    blank_share: float = 0.0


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
        return [
            (feature.name, category)
            for feature in self.features
            for category in ([None] if feature.categories is None else feature.categories)
        ]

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
        if len(table) < _FEWEST_TO_MISS or self.kind not in ("vectors", "strings"):
            return
        missing = self.missing if self.kind == "vectors" else []
        for feature in self.features:
            column = own_items(table) or table.find(feature.name)
            if column is None or feature.blank_share ** len(table) > _UNLIKELY:
                continue
            if self.kind == "vectors" and feature.categories is None:
                cause = "is empty" if holds_no_value(column, missing) else None
            else:
                cause = _why_void(column, feature, missing)
            if cause:
                raise InputError(
                    f"{table.path}: the model uses column {quoted(column.name)}, which in all {len(table)} rows "
                    f"{cause}. Give it values like those of the training file, or fit again with it under --ignore."
                )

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
        require_size(table.path, len(table), len(self.expanded), bytes_per_cell=24)
        columns = {name: table.named(name) for name in self.names}
        if absent := [name for name, column in columns.items() if column.name != name and column.name in columns]:
            raise InputError(f"{table.path}: there is no column {quoted(absent[0])}, only one in another case. Add it.")
        if table.format == "libsvm" and (extra := [c.name for c in table.columns[:-1] if c.name not in columns]):
            table.notify(f"the indices {listed(extra)} are not features of the training file, and were left out.")
        numeric = [feature.name for feature in self.features if feature.categories is None]
        blocks = dict(zip(numeric, read_numbers(table, [columns[name] for name in numeric], self.missing), strict=True))
        if gaps := {name: count for name, values in blocks.items() if (count := int(np.isnan(values).sum()))}:
            table.notify(f"{sum(gaps.values())} missing cell(s) in {listed(list(gaps))} get the training rows' median.")
        for feature in self.features:
            if feature.categories is not None:
                blocks[feature.name] = self._indicators(table, columns[feature.name], feature)
        return np.ascontiguousarray(np.column_stack([blocks[name] for name in self.names]))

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
        ends = np.cumsum([1 if one.categories is None else len(one.categories) for one in self.features])
        return self.model_copy(update={"features": list(map(_seen_in, self.features, np.split(X, ends[:-1], axis=1)))})

    def _indicators(self, table: Table, column: Column, feature: Feature) -> Floats:
        categories = feature.categories or []
        cells = unify(table, column, self.missing, feature.exact, categories)
        if unknown := sorted(set(cells) - {"", *categories}):
            table.notify(f"in column {quoted(column.name)}, {listed(unknown)} count as missing: not seen in training.")
        if n_gaps := cells.count(""):
            table.notify(f"{n_gaps} missing cell(s) in {quoted(column.name)} count as none of its categories.")
        codes = {category: code for code, category in enumerate(categories)}
        return (np.array([codes.get(cell, -1) for cell in cells])[:, None] == np.arange(len(categories))).astype(float)


def _seen_in(feature: Feature, values: Floats) -> Feature:
    if feature.categories is None:
        known = values[~np.isnan(values)]
        n_telling = len(known) if len(known) and np.ptp(known) else 0  # a constant is no loss
        return feature.model_copy(update={"blank_share": 1 - n_telling / len(values)})
    sizes = values.sum(axis=0)
    seen = [category for category, size in zip(feature.categories, sizes, strict=True) if size]
    share = 1 - float(sizes[sizes > 1].sum()) / len(values)
    return feature.model_copy(update={"categories": seen, "blank_share": share})


def _why_void(column: Column, feature: Feature, missing: Collection[str]) -> str | None:
    cells = set(column.texts())
    if feature.categories is not None:
        known = {identity(category, feature.exact) for category in feature.categories}
        if any(identity(cell, feature.exact) in known for cell in cells):
            return None
    if not (filled := sorted(cells - {"", *missing})):
        return "is empty"
    if feature.categories is None:
        return None
    return f"holds none of the categories {listed(feature.categories)}, but {listed(filled)}"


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
    forced: dict[str, Role] = {table.column(name).name: "category" for name in options.categorical}
    forced |= {table.column(name).name: "number" for name in options.numeric}
    for column in candidates:
        table.find(column.name)  # refuses a name that two columns share
    # Row names that stand alone may well be the words to learn from.
    row_names: dict[str, Role] = {column.name: "row names" for column in candidates if column.names_rows}
    given = forced if len(row_names) == len(candidates) else row_names | forced
    roles = {column.name: given.get(column.name) or _role(table, column, missing) for column in candidates}
    used = [column for column in candidates if roles[column.name] in ("number", "category")]
    texts = [column for column in candidates if roles[column.name] == "text"]
    if table.format == "ts" and kind not in (None, "series"):
        raise InputError(f"{table.path}: a .ts file holds series, not {kind}. Set kind to series.")
    if kind == "series" or table.format == "ts":
        numeric = [column for column in candidates if roles[column.name] in ("number", "empty")]
        return _of_series(table, candidates, chosen, numeric, missing)
    lone = used[0] if len(used) == 1 and roles[used[0].name] == "category" and not forced else None
    if lone and kind in (None, "trees") and share_of_trees(lone) > 0.5:
        chosen = chosen or lone  # trees are no categories, however often they repeat
    holds_items = chosen or (not used if texts else lone and _is_free_text(lone))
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
    reasons = {
        "id": "which numbers the rows. List it as numeric or categorical to keep it",
        "row names": "which holds the row names. List it as numeric or categorical to keep it",
        "text": "whose text seldom repeats, like names or codes such as 08. Set column to learn from it alone, "
        "or list it as categorical or numeric",
        "empty": "which is empty or the same text throughout",
    }
    for name, role in roles.items():
        if role in reasons:
            table.notify(f"left out column {quoted(name)}, {reasons[role]}.")
    features = [
        _categorical(table, column, missing, options.match_case or column.nominal)
        if roles[column.name] == "category"
        else Feature(name=column.name)
        for column in used
    ]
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


def _role(table: Table, column: Column, missing: list[str]) -> Role:
    if table.format == "libsvm":
        return "number"
    if column.holds_floats and column is not table.columns[0] and not _ID_NAME.fullmatch(column.name):
        return "empty" if np.isnan(column.cells).all() else "number"
    whole = cache(lambda cell: cell.removesuffix(".0"))  # equal cells keep sharing one string
    cells = [whole(cell) for cell in column.texts() if cell and cell not in missing]
    if not cells:
        return "empty"
    share_distinct, is_first = len(set(cells)) / len(cells), column is table.columns[0]
    are_numbers = holds_numbers(column, missing)
    are_whole = are_numbers and all(map(str.isdigit, cells))
    if _ID_NAME.fullmatch(column.name) and share_distinct > 0.5 and (are_whole or not are_numbers):
        return "id"
    if is_first and are_whole and len(cells) > 4:
        if cells in ([str(first + row) for row in range(len(cells))] for first in (0, 1)):
            return "id"
        numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 19] or [0]
        if share_distinct == 1 and len(numbers) >= _FEW_VALUES and max(numbers) - min(numbers) < 1.5 * len(numbers):
            return "id"
        if share_distinct > 0.9 and (len(cells) >= _FEW_VALUES or min(map(len, cells)) > 4):
            table.notify(f"column {quoted(column.name)} is used as a number. If it is an id, list it under ignore.")
    if are_numbers or column.nominal:
        return "number" if are_numbers else "category"
    n_values = len({identity(cell, exact=False) for cell in set(cells)})
    if n_values > len(cells) * (0.5 if n_values > _FEW_VALUES else 0.8):
        return "text"
    return "category" if n_values > 1 or len(cells) < len(table) else "empty"


def _is_free_text(column: Column) -> bool:
    """Whether a lone column of text has so many values that they are words, though they repeat."""
    return not column.nominal and len(set(column.texts())) > _FEW_VALUES


def _categorical(table: Table, column: Column, missing: list[str], exact: bool) -> Feature:
    quiet = Table(table.path, table.format, [], table.lines)  # `encode` reports the merged spellings
    categories = sorted(
        set(unify(quiet, column, () if column.nominal else missing, exact)) - {""},
        key=lambda text: (folded(text), text),
    )
    if len(categories) > MAX_VALUES:
        raise TooLargeError(
            f"{table.path}, column {quoted(column.name)}: {len(categories)} categories are past the limit of "
            f"{MAX_VALUES}. List it under ignore, or set column to learn from its text."
        )
    table.notify(f"column {quoted(column.name)} holds categories; each gets a 0/1 feature: {listed(categories)}.")
    return Feature(name=column.name, categories=categories, exact=exact)


def _only(table: Table, columns: list[Column]) -> Column:
    if len(columns) != 1:
        names = listed([column.name for column in columns or table.columns])
        raise InputError(f"{table.path}: it is not clear which of {names} holds the items. Set column to its name.")
    return columns[0]
