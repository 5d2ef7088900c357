"""The rows of a data set that a function returns."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from goodsim.data.examples import Examples
from goodsim.data.kinds import kind_named
from goodsim.data.spec import Dataset
from goodsim.data.tasks import task_of
from goodsim.support.arrays import Ints, natural_order
from goodsim.support.errors import InputError
from goodsim.support.imports import resolve
from goodsim.support.likeness import require_as_declared


def load(dataset: Dataset, paths: Mapping[str, Path]) -> Examples:
    """With `test_files`, the function is called again on those, for the test set."""
    given = [{key: paths[role] for key, role, _ in roles} for roles in (dataset.training_roles, dataset.test_roles)]
    X, y, groups = _called(dataset, given[0])
    n_training = len(y)
    if "task" not in dataset.model_fields_set:
        task_of(dataset).require_presumable(f"{dataset.load}, y", y)
    if dataset.holds:
        require_as_declared(f"{dataset.load}, X", X, dataset.holds)
    if dataset.test_files:
        test = _called(dataset, given[1])
        if test[0].shape[1:] != X.shape[1:]:
            raise InputError(f"{dataset.load}: X has other columns for test_files than for files. Return the same.")
        X, y, groups = (np.concatenate(pair) for pair in zip((X, y, groups), test, strict=True))
    codes = _codes(groups) if dataset.split.groups else None
    examples = Examples(X, y, len(y) - n_training, groups=codes, kind_name=dataset.kind, task_name=dataset.task)
    return examples.task.arranged(examples.with_positive(dataset.positive))


def _called(dataset: Dataset, paths: Mapping[str, Path]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    assert dataset.load
    task, column = task_of(dataset), dataset.split.groups
    kind = task.kind_for(kind_named(dataset.kind))
    try:
        X, y, *third = resolve(dataset.load)(**paths, **dataset.params)
        if column and not third and isinstance(X, pd.DataFrame) and column in X.columns:
            X, third = X.drop(columns=column), [X[column]]
        X = kind.validate(X, dataset)
        y, groups = task.validate(y, len(X), dataset), _groups(third, column, len(X))
    except MemoryError:
        raise
    except Exception as error:  # the user's function may raise anything
        cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(
            f"{dataset.load}: {cause}\nThe function must return (X, y{', groups' if column else ''}), "
            f"with X of kind: {dataset.kind}."
        ) from error
    return X, y, groups


def _groups(third: list[Any], column: str | None, n_rows: int) -> np.ndarray:
    if len(third) != bool(column):
        raise InputError(
            f'split.groups is "{column}", and neither a column of X nor a third value holds them.'
            if column
            else "it returned more than two values. If the third holds groups, give them a name in split.groups."
        )
    if not column:
        return np.empty(0)
    groups = np.asarray(third[0], dtype=object)
    if groups.shape != (n_rows,) or pd.isna(groups).any():
        raise InputError(f"{pd.notna(groups).sum()} of {n_rows} rows have a group. Give each row one.")
    return groups


def _codes(groups: np.ndarray) -> Ints:
    codes, values = pd.factorize(groups)
    return np.argsort(natural_order(values))[codes]  # sorted, since scikit-learn's folds depend on it
