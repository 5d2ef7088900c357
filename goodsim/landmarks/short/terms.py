"""What a condition can be about: each of the user's columns, and the weekday and month of a date."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from goodsim.data.columns.encoding import ColumnEncoder
from goodsim.data.columns.features import OTHER, Feature
from goodsim.data.columns.times import MONTHS, WEEKDAYS, calendar
from goodsim.support.arrays import Floats

_CALENDAR = {"weekday": WEEKDAYS, "month": MONTHS}


class Term(NamedTuple):
    name: Any
    #: The categories by their codes, or None for a number.
    labels: Sequence[Any] | None = None
    #: The place of the user's column that it comes from, and which part of that it is.
    column: int = 0
    part: str = "value"
    #: How a number is written, if not as a plain one.
    shown: Callable[[float], str] | None = None
    #: The label that stands for all categories without one. With None, those count as gaps.
    pool: str | None = None
    #: A date has no natural zero, and so no log scale.
    is_date: bool = False


def terms_of(columns: ColumnEncoder) -> list[Term]:
    terms = []
    for k, (name, one) in enumerate(zip(columns.names, columns.features, strict=True)):
        shown = one.shown if one.form != "number" or one.unit == "%" else None
        terms.append(Term(name, one.categories, k, "value", shown, OTHER if one.pools else None, one.form == "date"))
        terms += [Term(name, _CALENDAR[part], k, part) for part in _calendar_parts(one)]
    return terms


def term_values(columns: ColumnEncoder, matrix: Floats) -> Floats:
    """Rows × terms, from the encoder's matrix: a number or a category's code, and NaN for a gap."""
    if columns.is_plain:
        return matrix
    found = []
    for one, span in zip(columns.features, columns.spans, strict=True):
        found.append(values := one.values(matrix[:, span]))
        for part in _calendar_parts(one):
            found.append(np.where(np.isnan(values), np.nan, calendar(values)[list(_CALENDAR).index(part)]))
    return np.column_stack(found)


def _calendar_parts(feature: Feature) -> list[str]:
    return [part for part in _CALENDAR if any(slot.part == part for slot in feature.slots)]
