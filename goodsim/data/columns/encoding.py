"""From the columns of a table to a matrix of numbers."""

from collections.abc import Collection

import numpy as np

from goodsim.data.formats.table import Column, Table, listed, quoted, require_size
from goodsim.data.numerals import holds_no_value, read_numbers
from goodsim.data.spellings import identity, unify
from goodsim.support.arrays import Floats
from goodsim.support.errors import InputError
from goodsim.support.model import Strict

# In fewer rows, or where the training rows make it likelier, a column without one known value is ordinary.
_FEWEST_TO_MISS = 5
_UNLIKELY = 1e-3


class Feature(Strict):
    """A column of numbers, or one of categories, which gives a 0/1 feature for each."""

    name: str
    categories: list[str] | None = None
    exact: bool = False
    #: The share of the training rows in which it told nothing: a gap, or a category that no other row has.
    blank_share: float = 0.0


def expanded(features: list[Feature]) -> list[tuple[str, str | None]]:
    """For each column of X, its name in the file and the category that it marks, if any."""
    return [
        (one.name, category) for one in features for category in ([None] if one.categories is None else one.categories)
    ]


def encode(table: Table, features: list[Feature], missing: Collection[str]) -> Floats:
    """A matrix of numbers with NaN for gaps."""
    names = [feature.name for feature in features]
    require_size(table.path, len(table), len(expanded(features)), bytes_per_cell=24)
    columns = {name: table.named(name) for name in names}
    if absent := [name for name, column in columns.items() if column.name != name and column.name in columns]:
        raise InputError(f"{table.path}: there is no column {quoted(absent[0])}, only one in another case. Add it.")
    if table.format == "libsvm" and (extra := [c.name for c in table.columns[:-1] if c.name not in columns]):
        table.notify(f"the indices {listed(extra)} are not features of the training file, and were left out.")
    numeric = [feature.name for feature in features if feature.categories is None]
    blocks = dict(zip(numeric, read_numbers(table, [columns[name] for name in numeric], missing), strict=True))
    if gaps := {name: count for name, values in blocks.items() if (count := int(np.isnan(values).sum()))}:
        table.notify(f"{sum(gaps.values())} missing cell(s) in {listed(list(gaps))} get the training rows' median.")
    for feature in features:
        if feature.categories is not None:
            blocks[feature.name] = _indicators(table, columns[feature.name], feature, missing)
    return np.ascontiguousarray(np.column_stack([blocks[name] for name in names]))


def _indicators(table: Table, column: Column, feature: Feature, missing: Collection[str]) -> Floats:
    categories = feature.categories or []
    cells = unify(table, column, missing, feature.exact, categories)
    if unknown := sorted(set(cells) - {"", *categories}):
        table.notify(f"in column {quoted(column.name)}, {listed(unknown)} count as missing: not seen in training.")
    if n_gaps := cells.count(""):
        table.notify(f"{n_gaps} missing cell(s) in {quoted(column.name)} count as none of its categories.")
    codes = {category: code for code, category in enumerate(categories)}
    return (np.array([codes.get(cell, -1) for cell in cells])[:, None] == np.arange(len(categories))).astype(float)


def seen_in(features: list[Feature], X: Floats) -> list[Feature]:
    """Without the categories that none of these rows has, and with how often they leave each column blank."""
    ends = np.cumsum([1 if one.categories is None else len(one.categories) for one in features])
    return list(map(_seen_in, features, np.split(X, ends[:-1], axis=1)))


def _seen_in(feature: Feature, values: Floats) -> Feature:
    if feature.categories is None:
        known = values[~np.isnan(values)]
        n_telling = len(known) if len(known) and np.ptp(known) else 0  # a constant is no loss
        return feature.model_copy(update={"blank_share": 1 - n_telling / len(values)})
    sizes = values.sum(axis=0)
    seen = [category for category, size in zip(feature.categories, sizes, strict=True) if size]
    share = 1 - float(sizes[sizes > 1].sum()) / len(values)
    return feature.model_copy(update={"categories": seen, "blank_share": share})


def require_values(table: Table, features: list[Feature], missing: Collection[str]) -> None:
    """Refuse a column that is wholly empty or wholly unseen, since every answer would rest on a guess."""
    for feature in features:
        if (column := table.find(feature.name)) and feature.blank_share ** len(table) <= _UNLIKELY:
            _refuse(table, column, _why_void(column, feature, missing))


def require_text(table: Table, column: Column | None) -> None:
    """As `require_values`, for a column of strings."""
    if column and not any(column.texts()):
        _refuse(table, column, "is empty")


def _refuse(table: Table, column: Column, cause: str | None) -> None:
    if cause and len(table) >= _FEWEST_TO_MISS:
        raise InputError(
            f"{table.path}: the model uses column {quoted(column.name)}, which in all {len(table)} rows "
            f"{cause}. Give it values like those of the training file, or fit again with it under --ignore."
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
