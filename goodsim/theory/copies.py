"""The samples on which a certificate must hold, so that copies of a point never tighten it."""

from typing import Any

import numpy as np
from scipy import sparse

from goodsim.edit.copies import FEW_DISTINCT, copies_of
from goodsim.support.arrays import Ints, one_of_each


def samples_of(X: Any, y: np.ndarray, independent_rows: bool, X_train: Any = None) -> list[Ints]:
    """All rows, in case equal ones are separate draws, and one of each set of copies that `X_train` has none of."""
    rows = np.arange(len(y))
    if independent_rows:
        return [rows]
    sets = copies_of(X if X_train is None else _stacked(X, X_train))
    new, sets = rows[~np.isin(sets[rows], sets[len(rows) :])], sets[rows]
    if sets.max() + 1 < FEW_DISTINCT:  # they are settings, such as doses, and only an equal target makes a copy
        sets = sets * len(rows) + np.unique(y, return_inverse=True)[1]
    return [rows, one_of_each(new, sets, seed=0)]


def _stacked(first: Any, second: Any) -> Any:
    if sparse.issparse(first):
        return sparse.vstack([first, second])
    return [*first, *second] if isinstance(first, list | tuple) else np.concatenate([first, second])
