"""Which columns of a table are numbers or categories, and which are left out."""

import re
from functools import cache
from typing import Literal

import numpy as np

from goodsim.data.columns.encoding import Feature
from goodsim.data.columns.numerals import holds_numbers
from goodsim.data.columns.spellings import MAX_VALUES, identity, unify
from goodsim.data.formats.table import Column, Table, folded, listed, quoted
from goodsim.data.spec import Columns
from goodsim.support.errors import TooLargeError

Role = Literal["number", "category", "text", "id", "row names", "empty"]
_FEW_VALUES = 20
_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|uuid)|id[\W_].*|index|row|#)|.*[a-z]I[dD]"
    # What pandas and R call row names that have been through a file.
    r"|(?i:unnamed: [\d.]+|__index_level_\d+__|level_0|row[._ ]?names?|\.\.\.1)"
)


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
    used = [table.named(name) for name, role in roles.items() if role in ("number", "category")]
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
    return [
        _categorical(table, column, missing, match_case or column.nominal)
        if roles[column.name] == "category"
        else Feature(name=column.name)
        for column in used
    ]


def _role(table: Table, column: Column, missing: list[str]) -> Role:
    if table.format == "libsvm":
        return "number"
    is_first = column is table.columns[0] and table.format != "array"
    if column.holds_floats and not (
        (is_first or _ID_NAME.fullmatch(column.name)) and not (column.cells > np.floor(column.cells)).any()
    ):
        return "empty" if np.isnan(column.cells).all() else "number"
    whole = cache(lambda cell: cell.removesuffix(".0"))  # equal cells keep sharing one string
    cells = [whole(cell) for cell in column.texts() if cell and cell not in missing]
    if not cells:
        return "empty"
    share_distinct = len(set(cells)) / len(cells)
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


def is_free_text(column: Column) -> bool:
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
