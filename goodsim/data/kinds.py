"""Kinds of data. A kind knows how its rows are checked and taken."""

import json
from typing import Any

import numpy as np

from goodsim.data.spec import KINDS, Dataset, Holds
from goodsim.edit.notation import parse_tree
from goodsim.edit.series import as_series
from goodsim.edit.trees import Tree
from goodsim.support.arrays import Floats, Ints, dense
from goodsim.support.errors import InputError
from goodsim.support.validation import as_items


class Kind:
    """A column of any objects. Override what differs."""

    #: Whether a method's `spaces` apply. If not, methods get the rows as they are.
    has_spaces = False

    def validate(self, X: Any, dataset: Dataset) -> np.ndarray:
        """What a data set's function returned, as an array with an entry for each example."""
        return as_items(dataset, X)

    def take(self, X: np.ndarray, rows: Ints, training: Ints) -> np.ndarray:
        """These rows, as a model that is fitted on the rows `training` may see them."""
        return X[rows]

    def content(self, X: np.ndarray) -> bytes:
        """What the data's digest is taken of."""
        return json.dumps(X.tolist(), default=str).encode()


class Strings(Kind):
    """Strings, or lists of tokens."""


class Trees(Kind):
    def validate(self, X: Any, dataset: Dataset) -> np.ndarray:
        items = as_items(dataset, X)
        return as_items(dataset, [one if isinstance(one, Tree) else parse_tree(one, dataset.notation) for one in items])


class Vectors(Kind):
    """Rows of numbers, with NaN for a gap."""

    has_spaces = True

    def validate(self, X: Any, dataset: Dataset) -> np.ndarray:
        rows = np.ascontiguousarray(dense(X), dtype=float)
        if rows.ndim != 2:
            raise InputError(f"X has shape {rows.shape}. Return a row of numbers for each example.")
        if np.isinf(rows).any():
            raise InputError(f"row {np.isinf(rows).any(axis=1).argmax()} of X holds infinity. Use NaN for a gap.")
        return rows

    def content(self, X: np.ndarray) -> bytes:
        return X.tobytes()


class Series(Kind):
    """Arrays of shape (length, channels). They have no spaces, since scaling each time point would bend them."""

    def validate(self, X: Any, dataset: Dataset) -> np.ndarray:
        return as_series(X)

    def content(self, X: np.ndarray) -> bytes:
        return json.dumps([series.shape for series in X]).encode() + b"".join(series.tobytes() for series in X)


class Matrix(Vectors):
    """How alike each pair of items is. A model sees only the columns of its training rows, in their order."""

    has_spaces = False

    def validate(self, X: Any, dataset: Dataset) -> np.ndarray:
        values = np.ascontiguousarray(dense(X), dtype=float)
        if values.ndim != 2 or len(values) != values.shape[1] or not np.isfinite(values).all():
            raise InputError(f"X has shape {values.shape}. Return a square matrix, without NaN or infinity.")
        assert dataset.holds
        return as_likeness(values, dataset.holds)

    def take(self, X: np.ndarray, rows: Ints, training: Ints) -> np.ndarray:
        return X[np.ix_(rows, training)]


def described_series(series: Floats) -> str:
    start = ", ".join(f"{value:.3g}" for value in series[:4, 0]) + ", ..." * (len(series) > 4)
    return f"{len(series)} time points: {start}"


def as_likeness(values: Floats, holds: Holds) -> Floats:
    """Distances are only negated here. Any scale must come from the training rows alone."""
    return 0.0 - values if holds == "distances" else values


def kind_named(name: str) -> Kind:
    return KINDS.subclass(name, Kind)()
