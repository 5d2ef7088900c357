"""Pairs of items of any kind. X has two columns: the query, and the item that it is compared with."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from goodsim.data.formats.table import Table
from goodsim.data.kinds.base import Kind
from goodsim.data.kinds.layout import Layout
from goodsim.data.spec import Dataset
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
        if not is_row or any(
            item is None or item is pd.NA or isinstance(item, int | float | np.number) for item in row
        ):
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


class Pairs(Kind):
    """Each example is two items of another kind, which this one asks to read them."""

    is_one_column = False

    def __init__(self, of: Kind) -> None:
        self.of, self.name = of, of.name

    @property
    def title(self) -> str:
        return f"pairs of {self.of.title}"

    def validate(self, X: Any, dataset: Dataset) -> np.ndarray:
        """A pair whose query is None only adds its item to the list."""
        rows = list(X.to_numpy() if isinstance(X := as_pandas(X), pd.DataFrame) else X)
        is_asked = np.array([row[0] is not None for row in rows])
        flat, size = unzipped("X", [row if asked else (row[1],) * 2 for row, asked in zip(rows, is_asked, strict=True)])
        if size != 2:
            raise InputError(
                "X holds triplets, and an experiment takes pairs. Return two pairs for each, with y of 1 and 0."
            )
        pairs = np.fromiter(self.of.validate(flat, dataset), object).reshape(-1, 2)
        pairs[~is_asked, 0] = None
        return pairs

    def content(self, X: np.ndarray) -> bytes:
        return json.dumps(
            X.tolist(), default=lambda item: np.asarray(item).tolist() if np.ndim(item) else str(item)
        ).encode()

    def comparable(self, X: np.ndarray) -> np.ndarray:
        return numbered(X.ravel())[1].reshape(-1, 2)

    def described(self, item: Any) -> str:
        return " and ".join(map(self.of.described, item))

    def made_up(self, X: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
        items = self.of.made_up(X.ravel(), 2 * count, rng)
        return items[: len(items) // 2 * 2].reshape(-1, 2)

    def read(self, table: Table, layout: Layout) -> np.ndarray:
        return np.column_stack([self.of.read(table, side) for side in _sides(layout)])

    def require_values(self, table: Table, layout: Layout) -> None:
        for side in _sides(layout):
            self.of.require_values(table, side)

    def faults(self, layout: Layout, X: np.ndarray) -> Iterator[str]:
        if len(layout.names) != 2:
            yield f"its schema has {len(layout.names)} columns of pairs"
        for side in _sides(layout):
            yield from self.of.faults(side, X.ravel())


def _sides(layout: Layout) -> list[Layout]:
    return [layout.changed(features=[feature]) for feature in layout.features]
