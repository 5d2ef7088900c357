"""What a condition can be about: each of the user's columns, and the weekday and month of a date."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from goodsim.data.columns.encoding import ColumnEncoder
from goodsim.support.arrays import Floats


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
    return [
        Term(name, labels, k) for k, (name, labels) in enumerate(zip(columns.names, columns.categories, strict=True))
    ]


def term_values(columns: ColumnEncoder, matrix: Floats) -> Floats:
    """Rows × terms, from the encoder's matrix: a number or a category's code, and NaN for a gap."""
    if columns.is_plain:
        return matrix
    pairs = zip(columns.features, columns.spans, strict=True)
    return np.column_stack([one.values(matrix[:, span]) for one, span in pairs])
