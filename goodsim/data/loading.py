"""From a data set's description to its rows."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from goodsim.data.labelled import read_labelled
from goodsim.data.spec import Dataset
from goodsim.edit.notation import parse_tree
from goodsim.edit.trees import Tree
from goodsim.support.arrays import Ints, dense
from goodsim.support.errors import InputError
from goodsim.support.imports import resolve
from goodsim.support.validation import as_items, encode_labels


@dataclass(frozen=True)
class Examples:
    """X is a matrix of numbers or a column of items. The last `n_given_test` rows are a test set given in advance."""

    X: np.ndarray
    y: np.ndarray
    n_given_test: int = 0
    #: The columns of X that mark a category with 0 or 1.
    indicators: tuple[int, ...] = ()
    #: All that reading left out, filled in or retyped.
    notices: tuple[str, ...] = ()

    def as_known_from(self, rows: Ints) -> np.ndarray:
        """X without the categories that these rows lack, so that held-out rows cannot change the dimension."""
        unseen = [index for index in self.indicators if not self.X[rows, index].any()]
        return np.delete(self.X, unseen, axis=1) if unseen else self.X

    @cached_property
    def digest(self) -> str:
        rows = self.X.tobytes() if self.X.ndim == 2 else json.dumps(self.X.tolist(), default=str).encode()
        return hashlib.sha256(rows + json.dumps(self.y.tolist(), default=str).encode()).hexdigest()[:12]


def load(dataset: Dataset, paths: Mapping[str, Path]) -> Examples:
    """`paths` has the local file of each of the data set's sources."""
    if dataset.load:
        return _from_function(dataset.load, dataset, paths)
    found = read_labelled(dataset, paths, dataset.kind)
    # LIBSVM's labels are numbers, and the classes' order should not hang on whether a file writes 1 or +1.
    y = found.y.astype(float).astype(str) if found.format == "libsvm" else found.y
    return Examples(found.X, y, found.n_given_test, found.schema.indicators, tuple(found.notices))


def _from_function(name: str, dataset: Dataset, paths: Mapping[str, Path]) -> Examples:
    try:
        X, y = resolve(name)(**paths, **dataset.params)
        X = np.ascontiguousarray(dense(X), dtype=float) if dataset.kind == "vectors" else as_items(dataset, X)
        if dataset.kind == "trees":
            X = as_items(
                dataset, [item if isinstance(item, Tree) else parse_tree(item, dataset.notation) for item in X]
            )
        classes, codes = encode_labels(dataset, y, len(X))
    except MemoryError:
        raise
    except Exception as error:  # the user's function may raise anything
        cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(
            f"{name}: {cause}\nThe function must return (X, y), with X of kind: {dataset.kind}."
        ) from error
    if dataset.kind == "vectors" and X.ndim != 2:
        raise InputError(f"{name}: X has shape {X.shape}. Return a row of numbers for each example.")
    if dataset.kind == "vectors" and np.isinf(X).any():
        raise InputError(f"{name}: row {np.isinf(X).any(axis=1).argmax()} of X holds infinity. Use NaN for a gap.")
    return Examples(X, classes[codes])
