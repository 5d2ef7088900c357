"""The one encoder of columns: from a user's table to a matrix of numbers, and back."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise, starmap
from typing import Any, Self

import numpy as np

from goodsim.data.columns.features import OTHER, Feature, Slot
from goodsim.data.columns.numerals import MISSING, holds_no_value, is_missing, read_numbers, unit_of, without_bounds
from goodsim.data.columns.spellings import identity, unify, untyped
from goodsim.data.columns.times import read_dates, read_durations
from goodsim.data.formats.frames import table_of
from goodsim.data.formats.table import Column, Table, listed, quoted, require_size
from goodsim.support.arrays import Floats, Ints
from goodsim.support.errors import InputError
from goodsim.support.memory import require_memory

# In fewer rows, or where the training rows make it likelier, a column without one known value is ordinary.
_FEWEST_TO_MISS = 5
_UNLIKELY = 1e-3
_TRUTHS = {"true": 1.0, "false": 0.0}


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
        return all(one.categories is None and one.form == "number" and not one.marks for one in self.features)

    def encode(self, table: Table | np.ndarray) -> Floats:
        """The matrix, in the user's units, with NaN for the gaps among numbers. Columns are matched by name."""
        if isinstance(table, np.ndarray):
            if not self.takes_encoded and any(
                one.categories is not None or one.form != "number" for one in self.features
            ):
                return self.encode(table_of(table, [feature.name for feature in self.features]))
            if (is_infinite := np.isinf(matrix := np.asarray(table, dtype=float))).any():
                row, place = np.argwhere(is_infinite)[0]
                raise InputError(f"X, row {row}, column {place}: it holds infinity. Use NaN for a gap.")
            return matrix if self.takes_encoded or self.is_plain else self._matrix(matrix.T, len(matrix))
        if table.is_file:
            require_size(table.path, len(table), len(self.slots), bytes_per_cell=24)
        else:
            require_memory(8 * len(table) * len(self.slots), "Encoding X", "Keep fewer rows or columns.")
            self.require_values(table)
        return self._matrix(self._values(table), len(table))

    def learnt_from(self, rows: Table | Floats) -> Self:
        """With only what these training rows tell. They are a table, or a matrix that this encoder made."""
        return replace(self, features=list(map(Feature.learnt_from, self.features, self._values(rows))))

    def seen_in(self, X: Floats) -> Self:
        """Without the categories that no row of its matrix X has, but with all else still to be learnt."""
        return replace(self, features=list(map(Feature.seen_in, self.features, self._values(X))))

    def recode(self, X: Floats, source: "ColumnEncoder") -> Floats:
        """Its own matrix, from one that was made by the encoder that it was learnt from."""
        if self.is_plain and source.is_plain:
            return X
        return self._matrix(map(Feature.recoded, self.features, source._values(X), source.features), len(X))

    def places_in(self, other: "ColumnEncoder") -> Ints | None:
        """Where the other's matrix has the columns of this one's, if it has them all."""
        places = {slot: place for place, slot in enumerate(other.slots)}
        pairs = zip(self.features, other.features, strict=True)
        if places.keys() >= set(self.slots) and all(a.categories == b.categories for a, b in pairs if a.pools):
            return np.array([places[slot] for slot in self.slots], int)
        return None

    def values(self, matrix: Floats) -> np.ndarray:
        """Rows of the user's table: numbers as they are, times as text, and the category whose slot is highest."""
        if all(one.categories is None and one.form == "number" for one in self.features):
            return matrix[:, [span.start for span in self.spans]]
        rows = np.empty((len(matrix), len(self.features)), dtype=object)
        for k, (feature, span) in enumerate(zip(self.features, self.spans, strict=True)):
            if feature.form != "number":
                rows[:, k] = list(map(feature.shown, matrix[:, span.start].tolist()))
            elif feature.categories is None:
                rows[:, k] = matrix[:, span.start]
            elif feature.categories:
                rows[:, k] = [feature.categories[best] for best in matrix[:, span].argmax(axis=1)]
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
        pairs = zip(self.features, (float(values[0]) for values in self._values(row[None])), strict=True)
        return ", ".join(
            f"{one.name}={one.shown(value)}" for one, value in pairs if one.categories is None or value >= 0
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
        numeric = [one for one in self.features if one.categories is None]
        numbers = _numbers(table, [(one, columns[one.name]) for one in numeric], self.missing)
        if gaps := {one.name: count for one in numeric if (count := int(np.isnan(numbers[one.name]).sum()))}:
            learns = any(one.is_open or one.marks for one in numeric if one.name in gaps)
            table.notify(
                f"{sum(gaps.values())} missing cell(s) in {listed(list(gaps))} get the training rows' median, "
                "unless the model has its own rule for gaps."
                + " Where training has several gaps, a model also learns from a cell's being missing."
                * learns
            )
        blanks, pooling = {}, []
        for one in self.features:
            values = numbers[one.name] if one.name in numbers else _places(table, columns[one.name], one, self.missing)
            if one.categories:
                blanks[one.name] = int(np.isnan(values).sum())
                pooling += [one.name] * (one.is_open and one.learnt_from(values).pools)
            yield values
        if names := [name for name, count in blanks.items() if count]:
            whose = "their" if names[1:] else "its"
            table.notify(
                f"{sum(blanks.values())} missing cell(s) in {listed(names)} count as none of {whose} categories."
            )
        if pooling:
            table.notify(f"in {listed(pooling)}, categories that are rare in training count as one, {quoted(OTHER)}.")


def _numbers(table: Table, pairs: list[tuple[Feature, Column]], missing: Collection[str]) -> dict[str, Floats]:
    """Plain numbers are read together, since one column can settle the decimal mark of another."""
    plain = [(feature, _without_truths(column, missing)) for feature, column in pairs if feature.form == "number"]
    found = read_numbers(table, [without_bounds(table, column) for _, column in plain], missing)
    numbers = {feature.name: values for (feature, _), values in zip(plain, found, strict=True)}
    for feature, column in pairs:
        if feature.form == "date":
            numbers[feature.name] = read_dates(table, column, missing, feature.day_first)
        elif feature.form == "duration":
            numbers[feature.name] = read_durations(table, column, missing)
        else:
            _require_unit(table, column, feature.unit, unit_of(column, missing), numbers[feature.name])
    return numbers


def _without_truths(column: Column, missing: Collection[str]) -> Column:
    """A column of True and False as one of 1 and 0."""
    if column.holds_floats or not all(cell.lower() in _TRUTHS or is_missing(cell, missing) for cell in column.cells):
        return column
    return replace(column, cells=np.array([_TRUTHS.get(cell.lower(), np.nan) for cell in column.cells]))


def _require_unit(table: Table, column: Column, trained: str, given: str, values: Floats) -> None:
    """A bare number may stand for money, and a share for a percentage. Any other change of unit is a guess."""
    if trained == given:
        return
    if (trained and given) or given == "%" or (trained == "%" and (np.abs(values) > 1).any()):
        then, now = (f"in {quoted(unit)}" if unit else "bare numbers" for unit in (trained, given))
        raise InputError(
            f"{table.path}, column {quoted(column.name)}: its cells are {now}, and those in training were {then}. "
            "Write them as in training."
        )


def _places(table: Table, column: Column, feature: Feature, missing: Collection[str]) -> Floats:
    if not (categories := feature.categories):
        return np.full(len(table), np.nan)
    cells = unify(table, column, missing, feature.exact, categories)
    if retyped := _retyped(feature, set(cells)):
        cells = [retyped.get(cell, cell) for cell in cells]
    if unknown := sorted(set(cells) - {"", *categories}):
        fate = f"{quoted(OTHER)}: rare or" if feature.pools else "missing:"
        table.notify(f"in column {quoted(column.name)}, {listed(unknown)} count as {fate} not seen in training.")
    return feature.places(cells)


def _retyped(feature: Feature, cells: set[str]) -> dict[str, str]:
    """The category of each cell that is none, but is just one of them in another type."""
    if not feature.any_type or not (unknown := cells - {"", *(feature.categories or ())}):
        return {}
    alike = defaultdict(list)
    for category in feature.categories or ():
        alike[untyped(category)].append(category)
    return {cell: alike[untyped(cell)][0] for cell in unknown if len(alike[untyped(cell)]) == 1}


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
    if any(identity(cell, feature.exact) in known for cell in cells) or _retyped(feature, cells):
        return None
    if not (filled := sorted(cells - {"", *missing})):
        return "is empty"
    return f"holds none of the categories {listed(feature.categories)}, but {listed(filled)}"
