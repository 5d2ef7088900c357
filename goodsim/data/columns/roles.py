"""Which columns of a table are numbers or categories, and which are left out."""

import re
from collections import Counter
from dataclasses import replace
from typing import Literal

import numpy as np

from goodsim.data.columns.counters import (
    FEW_VALUES,
    are_ids,
    counts_rows,
    is_named_as_id,
    is_named_as_quantity,
    seldom_repeat,
)
from goodsim.data.columns.features import Feature
from goodsim.data.columns.numerals import MISSING, holds_numbers, is_missing, unit_of, words_among
from goodsim.data.columns.spellings import MAX_VALUES, codes_like_gaps, identity, unify
from goodsim.data.columns.times import form_of, is_day_first
from goodsim.data.formats.table import Column, Table, folded, listed, quoted
from goodsim.data.spec import Columns
from goodsim.support.arrays import Floats
from goodsim.support.errors import Caution, TooLargeError

Role = Literal["number", "time", "category", "text", "id", "counter", "row names", "empty"]
USED: tuple[Role, ...] = ("number", "time", "category")
_FEWEST_TO_BE_MEANT = 5
_MOST_NOTICES = 3
_REASONS = {
    "id": "which numbers or names the rows. List it as numeric or categorical to keep it. If rows that share a value "
    "belong together, set groups to it",
    "counter": "which numbers the rows. List it as numeric or categorical to keep it",
    "row names": "which holds the row names. List it as numeric or categorical to keep it",
    "empty": "which is empty or the same text throughout",
}


def roles_of(table: Table, candidates: list[Column], options: Columns, missing: list[str]) -> dict[str, Role]:
    """The role of each candidate, by its name."""
    forced: dict[str, Role] = {table.column(name).name: "category" for name in options.categorical}
    forced |= {table.column(name).name: "number" for name in options.numeric}
    for column in candidates:
        table.find(column.name)  # refuses a name that two columns share
    # Row names that stand alone may well be the words to learn from.
    row_names: dict[str, Role] = {column.name: "row names" for column in candidates if column.names_rows}
    given = forced if len(row_names) == len(candidates) else row_names | forced
    return {column.name: given.get(column.name) or _role(table, column, missing) for column in candidates}


def features_of(table: Table, roles: dict[str, Role], missing: list[str], match_case: bool) -> list[Feature]:
    """The columns that are used. The others are named in notices."""
    for name, role in roles.items():
        if role in _REASONS:
            table.notify(f"left out column {quoted(name)}, {_REASONS[role]}.")
        elif role == "text":
            table.notices.append(
                Caution(
                    f"{table.path}: left out column {quoted(name)}, whose text seldom repeats, like remarks, names or "
                    f"codes such as 08. To learn from its text alone, pass --column {quoted(name)} (in a config, "
                    "column). To keep it beside the others, pass --categorical or --numeric."
                )
            )
    features = [
        _categorical(table, table.named(name), missing, match_case)
        if role == "category"
        else _numeric(table, table.named(name), missing)
        for name, role in roles.items()
        if role in USED
    ]
    if len(found := {one.name: one.categories for one in features if one.categories is not None}) > _MOST_NOTICES:
        table.notify(
            f"{len(found)} columns hold categories; each category gets a 0/1 feature: {listed(list(found), 50)}."
        )
    else:
        for name, categories in found.items():
            table.notify(f"column {quoted(name)} holds categories; each gets a 0/1 feature: {listed(categories)}.")
    return features


def _role(table: Table, column: Column, missing: list[str]) -> Role:
    if table.format == "libsvm":
        return "number"
    if column.holds_floats:
        known = column.cells[~np.isnan(column.cells)]
        are_whole = np.isfinite(known).all() and (known == np.floor(known)).all()
        return "empty" if not len(known) else _of_whole_numbers(table, column, known) if are_whole else "number"
    if not (cells := [cell for cell in column.texts() if cell and cell not in missing]):
        return "empty"
    if form_of(column, missing):
        return "time"
    distinct = set(cells)
    if holds_numbers(column, missing):
        if all(cell.removeprefix("-").removesuffix(".0").isdecimal() or is_missing(cell, missing) for cell in distinct):
            numbers = {cell: float(cell) for cell in distinct if not is_missing(cell, missing)}
            return _of_whole_numbers(table, column, np.array([numbers[cell] for cell in cells if cell in numbers]))
        return "category" if len(distinct) <= 2 * FEW_VALUES and _are_levels(column, distinct, missing) else "number"
    if is_named_as_id(column.name) and len(distinct) > min(len(cells) / 2, np.inf if column.nominal else FEW_VALUES):
        return "id"
    if column.nominal:
        return "category"
    n_values = len({identity(cell, exact=False) for cell in distinct})
    if n_values > len(cells) * (0.5 if n_values > FEW_VALUES else 0.8):
        return "text"
    varies = n_values > 1 or len(cells) < len(table) or len(_categories(table, column, missing, exact=False)) > 1
    return "category" if varies else "empty"


def _of_whole_numbers(table: Table, column: Column, numbers: Floats) -> Role:
    """A few ids that repeat, such as those of shops, are categories. An array has neither names nor row numbers."""
    if table.format == "array":
        return "number"
    if are_ids(column.name, numbers):
        return "id" if len(np.unique(numbers)) > min(FEW_VALUES, len(numbers) / 2) else "category"
    if is_named_as_quantity(column.name):
        return "number"
    is_first = column is table.columns[0]
    if (is_first or len(numbers) >= FEW_VALUES) and counts_rows(numbers):
        return "id" if is_first else "counter"  # among the time points of series, that is chance
    is_long = len(numbers) >= FEW_VALUES or (len(numbers) > 4 and numbers.min() >= 10_000)
    if is_long and (is_first or (np.diff(numbers) > 0).all()) and seldom_repeat(numbers):
        table.notify(f"column {quoted(column.name)} is used as a number. If it is an id, list it under ignore.")
    return "number"


def _are_levels(column: Column, distinct: set[str], missing: list[str]) -> bool:
    """Whether a few numbers are versions, or stand beside words that are too common to be slips, such as "never"."""
    sizes = Counter(words_among(column, missing)).values()
    return min(sizes, default=0) >= _FEWEST_TO_BE_MEANT or _are_versions(distinct)


def _are_versions(cells: set[str]) -> bool:
    """Whether 3.10 has a neighbour such as 3.9 or 3.11, and its zero is no padding, since other cells are shorter."""
    found = [re.fullmatch(r"(\d+)\.([1-9]\d*0)", cell) for cell in cells]
    return any(
        not cells.isdisjoint(f"{major}.{int(minor) + step}" for step in (-1, 1))
        and any(re.fullmatch(rf"{major}\.\d{{{len(minor) - 1}}}", cell) for cell in cells)
        for major, minor in (match.groups() for match in found if match)
    )


def is_free_text(column: Column) -> bool:
    """Whether a lone column of text has so many values that they are words, though they repeat."""
    return not column.nominal and len(set(column.texts())) > FEW_VALUES


def _numeric(table: Table, column: Column, missing: list[str]) -> Feature:
    feature, name = Feature(column.name, is_open=True), quoted(column.name)
    if (form := form_of(column, missing)) == "date":
        table.notify(f"column {name} holds dates. They count as numbers, and by weekday and month where those vary.")
        return replace(feature, form="date", day_first=is_day_first(table, column))
    if form == "duration":
        table.notify(f"column {name} holds durations or times of day, which count as seconds.")
        return replace(feature, form="duration")
    if unit := unit_of(column, missing):
        table.notify(f"column {name} holds {'percentages: 50% is 0.5' if unit == '%' else f'amounts in {unit}'}.")
    return replace(feature, unit=unit)


def _categorical(table: Table, column: Column, missing: list[str], match_case: bool) -> Feature:
    categories = _categories(table, column, missing, exact := match_case or column.nominal)
    if len(categories) > MAX_VALUES and table.is_file:  # a file is encoded in full before the rare ones are known
        raise TooLargeError(
            f"{table.path}, column {quoted(column.name)}: {len(categories)} categories are past the limit of "
            f"{MAX_VALUES}. List it under ignore, or set column to learn from its text."
        )
    # A model that knows AA but has not seen Aa must not take the one for the other.
    exact = exact or (_have_namesakes(categories) and set(column.texts()) <= {"", *missing, *categories})
    return Feature(column.name, categories, exact, any_type=not match_case, is_open=True)


def _have_namesakes(categories: list[str]) -> bool:
    return len({identity(category, exact=False) for category in categories}) < len(categories)


def _categories(table: Table, column: Column, missing: list[str], exact: bool) -> list[str]:
    quiet = Table(table.path, table.format, [], table.lines)  # `encode` reports the merged spellings
    codes = codes_like_gaps(set(column.texts()), missing) if missing == list(MISSING) else ()
    found = set(unify(quiet, column, () if column.nominal else missing, exact, codes)) - {""}
    return sorted(found, key=lambda text: (folded(text), text))
