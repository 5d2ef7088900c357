"""The one encoder of columns: from a user's table to a matrix of numbers, and back."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise, starmap
from typing import Any, NamedTuple, Self

import numpy as np

from goodsim.data.columns.numerals import MISSING, holds_no_value, read_numbers
from goodsim.data.columns.spellings import identity, unify
from goodsim.data.formats.frames import table_of
from goodsim.data.formats.table import Column, Table, listed, number_as_text, quoted, require_size
from goodsim.support.arrays import Floats, Ints
from goodsim.support.errors import InputError
from goodsim.support.memory import require_memory

# In fewer rows, or where the training rows make it likelier, a column without one known value is ordinary.
_FEWEST_TO_MISS = 5
_UNLIKELY = 1e-3


class Slot(NamedTuple):
    """What a column of the matrix stands for: a `part` of the user's `column`, and the `category` that it marks."""

    column: str
    part: str = "value"
    category: str | None = None


@dataclass(frozen=True)
class Feature:
    """A column of numbers, or one of categories, which gives a 0/1 slot for each.

    Its *values* are a float for each row: the number or the category's place, and NaN for a gap.
    """

    name: str
    categories: list[str] | None = None
    exact: bool = False
    #: The share of the training rows in which it told nothing: a gap, or a category that no other row has.
    blank_share: float = 0.0

    @property
    def slots(self) -> list[Slot]:
        return [Slot(self.name, "value", one) for one in ([None] if self.categories is None else self.categories)]

    def block(self, values: Floats) -> np.ndarray:
        """Its columns of the matrix."""
        return values[:, None] if self.categories is None else values[:, None] == np.arange(len(self.categories))

    def values(self, block: Floats) -> Floats:
        """The reverse of `block`."""
        if self.categories is None:
            return block[:, 0]
        return np.where(block.any(axis=1), block @ np.arange(block.shape[1]), np.nan)

    def learnt_from(self, values: Floats) -> Self:
        """Without the categories that none of these rows has, and with how often they leave it blank."""
        known = values[~np.isnan(values)]
        if self.categories is None:
            n_telling = len(known) if len(known) and np.ptp(known) else 0  # a constant is no loss
            return replace(self, blank_share=1 - n_telling / len(values))
        sizes = np.bincount(known.astype(int), minlength=len(self.categories))
        seen = [category for category, size in zip(self.categories, sizes, strict=True) if size]
        return replace(self, categories=seen, blank_share=1 - float(sizes[sizes > 1].sum()) / len(values))

    def recoded(self, values: Floats, source: "Feature") -> Floats:
        """From the values of the feature that this one was learnt from."""
        if self.categories is None or source.categories is None:
            return values
        return np.append(self.places(source.categories), np.nan)[np.nan_to_num(values, nan=-1).astype(int)]

    def phrase(self, block: Floats) -> str:
        if self.categories is None:
            return f"near {block[0]:.4g}"
        place = block.argmax() if len(block) == 2 else np.abs(block).argmax()
        return f"is {'not ' * bool(block[place] < 0 and len(block) != 2)}{self.categories[place]}"

    def places(self, cells: Iterable[str]) -> Floats:
        places = {category: place for place, category in enumerate(self.categories or ())}
        return np.array([places.get(cell, np.nan) for cell in cells], dtype=float)


@dataclass(frozen=True)
class ColumnEncoder:
    """It has a feature for each of the user's columns, and each feature has a span of the matrix."""

    features: list[Feature]
    missing: list[str] = field(default_factory=lambda: list(MISSING))
    #: Whether the columns had no names, and are known by their numbers from 0.
    is_numbered: bool = False
    #: Whether an array is a matrix that it has made, as in a model of `goodsim fit`, and not the user's columns.
    takes_encoded: bool = False

    @property
    def names(self) -> list[Any]:
        return list(range(len(self.features))) if self.is_numbered else [feature.name for feature in self.features]

    @property
    def categories(self) -> list[list[str] | None]:
        return [feature.categories for feature in self.features]

    @property
    def slots(self) -> list[Slot]:
        return [slot for feature in self.features for slot in feature.slots]

    @property
    def spans(self) -> list[slice]:
        return list(starmap(slice, pairwise(accumulate((len(one.slots) for one in self.features), initial=0))))

    @property
    def indicators(self) -> tuple[int, ...]:
        """The columns of the matrix that mark something with 0 or 1."""
        return tuple(place for place, slot in enumerate(self.slots) if slot.category is not None)

    @property
    def is_plain(self) -> bool:
        """Whether the matrix has the user's columns as they are."""
        return all(feature.categories is None for feature in self.features)

    def encode(self, table: Table | np.ndarray) -> Floats:
        """The matrix, in the user's units, with NaN for the gaps among numbers. Columns are matched by name."""
        if isinstance(table, np.ndarray):
            if not (self.takes_encoded or self.is_plain):
                return self.encode(table_of(table, [feature.name for feature in self.features]))
            if (is_infinite := np.isinf(matrix := np.asarray(table, dtype=float))).any():
                row, place = np.argwhere(is_infinite)[0]
                raise InputError(f"X, row {row}, column {place}: it holds infinity. Use NaN for a gap.")
            return matrix
        if table.is_file:
            require_size(table.path, len(table), len(self.slots), bytes_per_cell=24)
        else:
            require_memory(8 * len(table) * len(self.slots), "Encoding X", "Keep fewer rows or columns.")
            self.require_values(table)
        return self._matrix(self._values(table), len(table))

    def learnt_from(self, rows: Table | Floats) -> Self:
        """With only what these training rows tell. They are a table, or a matrix that this encoder made."""
        return replace(self, features=list(map(Feature.learnt_from, self.features, self._values(rows))))

    def recode(self, X: Floats, source: "ColumnEncoder") -> Floats:
        """Its own matrix, from one that was made by the encoder that it was learnt from."""
        if self.slots == source.slots:
            return X
        return self._matrix(map(Feature.recoded, self.features, source._values(X), source.features), len(X))

    def places_in(self, other: "ColumnEncoder") -> Ints | None:
        """Where the other's matrix has the columns of this one's, if it has them all."""
        places = {slot: place for place, slot in enumerate(other.slots)}
        return np.array([places[slot] for slot in self.slots], int) if places.keys() >= set(self.slots) else None

    def values(self, matrix: Floats) -> np.ndarray:
        """Rows of the user's table: numbers as they are, and the category whose slot is highest."""
        if self.is_plain:
            return matrix
        rows = np.empty((len(matrix), len(self.features)), dtype=object)
        for k, (categories, span) in enumerate(zip(self.categories, self.spans, strict=True)):
            if categories is None:
                rows[:, k] = matrix[:, span.start]
            elif categories:
                rows[:, k] = [categories[best] for best in matrix[:, span].argmax(axis=1)]
        return rows

    def phrases(self, row: Floats) -> dict[Any, str]:
        """A point in words, by column. In the place of a category, the row has how far it is favoured or shunned."""
        return {
            name: f"{name} {feature.phrase(row[span])}"
            for name, feature, span in zip(self.names, self.features, self.spans, strict=True)
            if span.stop > span.start
        }

    def described(self, row: Floats) -> str:
        """A row of the matrix in a line of text."""
        return ", ".join(
            f"{slot.column}={(number_as_text(value) or '?') if slot.category is None else slot.category}"
            for slot, value in zip(self.slots, row.tolist(), strict=True)
            if slot.category is None or value
        )

    def require_values(self, table: Table) -> None:
        """Refuse a column that is wholly empty or wholly unseen, since every answer would rest on a guess."""
        for feature in self.features:
            if (column := table.find(feature.name)) and feature.blank_share ** len(table) <= _UNLIKELY:
                _refuse(table, column, _why_void(column, feature, self.missing))

    def _matrix(self, values: Iterable[Floats], n_rows: int) -> Floats:
        matrix = np.empty((n_rows, len(self.slots)))
        for feature, span, its_values in zip(self.features, self.spans, values, strict=True):
            matrix[:, span] = feature.block(its_values)
        return matrix

    def _values(self, rows: Table | Floats) -> Iterable[Floats]:
        if isinstance(rows, Table):
            return self._read(rows)
        return (feature.values(rows[:, span]) for feature, span in zip(self.features, self.spans, strict=True))

    def _read(self, table: Table) -> Iterator[Floats]:
        columns = {feature.name: table.named(feature.name) for feature in self.features}
        if absent := [name for name, column in columns.items() if column.name != name and column.name in columns]:
            raise InputError(f"{table.path}: there is no column {quoted(absent[0])}, only one in another case. Add it.")
        if table.format == "libsvm" and (extra := [c.name for c in table.columns[:-1] if c.name not in columns]):
            table.notify(f"the indices {listed(extra)} are not features of the training file, and were left out.")
        names = [feature.name for feature in self.features if feature.categories is None]
        numbers = dict(zip(names, read_numbers(table, [columns[name] for name in names], self.missing), strict=True))
        if gaps := {name: count for name, values in numbers.items() if (count := int(np.isnan(values).sum()))}:
            table.notify(f"{sum(gaps.values())} missing cell(s) in {listed(list(gaps))} get the training rows' median.")
        for one in self.features:
            yield numbers[one.name] if one.name in numbers else _places(table, columns[one.name], one, self.missing)


def _places(table: Table, column: Column, feature: Feature, missing: Collection[str]) -> Floats:
    if not (categories := feature.categories):
        return np.full(len(table), np.nan)
    cells = unify(table, column, missing, feature.exact, categories)
    if unknown := sorted(set(cells) - {"", *categories}):
        table.notify(f"in column {quoted(column.name)}, {listed(unknown)} count as missing: not seen in training.")
    if n_gaps := cells.count(""):
        table.notify(f"{n_gaps} missing cell(s) in {quoted(column.name)} count as none of its categories.")
    return feature.places(cells)


def require_text(table: Table, column: Column | None) -> None:
    """As `require_values`, for a column of strings."""
    if column and not any(column.texts()):
        _refuse(table, column, "is empty")


def _refuse(table: Table, column: Column, cause: str | None) -> None:
    if cause and len(table) >= _FEWEST_TO_MISS:
        raise InputError(
            f"{table.path}: the model uses column {quoted(column.name)}, which in all {len(table)} rows "
            f"{cause}. Give it values like those of the training rows, or fit again "
            f"{'with it under --ignore' if table.is_file else 'without it'}."
        )


def _why_void(column: Column, feature: Feature, missing: Collection[str]) -> str | None:
    if feature.categories is None:
        return "is empty" if holds_no_value(column, missing) else None
    cells, known = set(column.texts()), {identity(category, feature.exact) for category in feature.categories}
    if any(identity(cell, feature.exact) in known for cell in cells):
        return None
    if not (filled := sorted(cells - {"", *missing})):
        return "is empty"
    return f"holds none of the categories {listed(feature.categories)}, but {listed(filled)}"
