"""Pairs of items of any kind. X has two columns: the query, and the item that it is compared with."""

from typing import Any

import numpy as np
import pandas as pd

from goodsim.support.arrays import Ints
from goodsim.support.errors import InputError
from goodsim.support.validation import as_pandas


def unzipped(place: str, X: Any) -> tuple[list[Any], int]:
    """The items of pairs or triplets, row by row, and how many each row has."""
    X = as_pandas(X)
    rows = list(X.to_numpy() if hasattr(X, "to_numpy") else X) if np.iterable(X) and not isinstance(X, str) else []
    if not rows:
        raise InputError(f'{place}: X holds no pairs. Give a list such as [("teh", "the"), ("adn", "and")].')
    for number, row in enumerate(rows):
        is_row = isinstance(row, list | tuple | np.ndarray) and len(row) in (2, 3) and len(row) == len(rows[0])
        if not is_row or any(item is None or item is pd.NA or isinstance(item, int | float | np.number) for item in row):
            raise InputError(
                f"{place}: row {number} of X is {row!r:.60}. Give two items in every row, or three in every row, "
                "with none missing. Pairs of vectors have the shape (n, 2, d)."
            )
    return [item for row in rows for item in row], len(rows[0])


def numbered(items: np.ndarray) -> tuple[np.ndarray, Ints]:
    """The distinct items in the order of their first appearance, and each item's place among them."""
    known: dict[Any, int] = {}
    places = np.array([known.setdefault(_identity(item), len(known)) for item in items])
    return items[np.unique(places, return_index=True)[1]], places


def _identity(item: Any) -> Any:
    if isinstance(item, np.ndarray) and item.dtype.kind == "f":
        return item.shape, (item + 0.0).tobytes()
    return tuple(item) if isinstance(item, list | np.ndarray) else item
