"""From a data set's description to its rows."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from goodsim.data.readers import read_examples
from goodsim.data.spec import Dataset
from goodsim.edit.notation import parse_tree
from goodsim.edit.trees import Tree
from goodsim.support.arrays import dense
from goodsim.support.errors import InputError
from goodsim.support.imports import resolve
from goodsim.support.validation import as_items, encode_labels


@dataclass(frozen=True)
class Examples:
    """X is a matrix of numbers or a column of items. The last `n_given_test` rows are a test set given in advance."""

    X: np.ndarray
    y: np.ndarray
    n_given_test: int = 0

    @cached_property
    def digest(self) -> str:
        rows = self.X.tobytes() if self.X.ndim == 2 else json.dumps(self.X.tolist(), default=str).encode()
        return hashlib.sha256(rows + json.dumps(self.y.tolist(), default=str).encode()).hexdigest()[:12]


def load(dataset: Dataset, paths: Mapping[str, Path]) -> Examples:
    """`paths` has the local file of each of the data set's sources."""
    if dataset.load:
        return _from_function(dataset.load, dataset, paths)
    parts = [read_examples(paths[role], source.format, dataset.target) for role, source in dataset.sources.items()]
    if len({X.shape[1] for X, _ in parts}) > 1:
        raise InputError(f"{paths['test_file']}: its columns differ from those of {paths['file']}. Make them agree.")
    n_given_test = len(parts[1][1]) if dataset.test_file else 0
    return Examples(np.concatenate([X for X, _ in parts]), np.concatenate([y for _, y in parts]), n_given_test)


def _from_function(name: str, dataset: Dataset, paths: Mapping[str, Path]) -> Examples:
    try:
        X, y = resolve(name)(**paths, **dataset.params)
        X = np.ascontiguousarray(dense(X), dtype=float) if dataset.kind == "vectors" else as_items(dataset, X)
        if dataset.kind == "trees":
            X = as_items(
                dataset, [item if isinstance(item, Tree) else parse_tree(item, dataset.notation) for item in X]
            )
        classes, codes = encode_labels(dataset, y, len(X))
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{name}: {error}\nThe function must return (X, y), with X of kind: {dataset.kind}."
        ) from error
    if dataset.kind == "vectors" and X.ndim != 2:
        raise InputError(f"{name}: X has shape {X.shape}. Return a row of numbers for each example.")
    return Examples(X, classes[codes])
