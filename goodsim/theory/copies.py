"""The samples on which a certificate must hold, so that copies of a point never tighten it."""

from typing import Any

import numpy as np
from scipy import sparse

from goodsim.edit.copies import FEW_DISTINCT, copies_of
from goodsim.support.arrays import Ints, one_of_each


def samples_of(X: Any, y: np.ndarray, independent_rows: bool, X_train: Any = None) -> list[tuple[Ints, int]]:
    """All rows, in case equal ones are separate draws, and one of each set of copies. Each with its further failures.

    Leaving out the sets that have a copy in `X_train` would favour small sets. So each set counts if one random row
    of it is held out, which is as likely for any size, and it counts as a failure if another of its rows trained.
    """
    rows = np.arange(len(y))
    if independent_rows:
        return [(rows, 0)]
    sets = copies_of(X if X_train is None else _stacked(X, X_train))
    is_seen = np.isin(sets[rows], sets[len(rows) :])
    drawn = one_of_each(np.arange(len(sets)), sets, seed=0)
    n_failures, sets = int(is_seen[drawn[drawn < len(rows)]].sum()), sets[rows]
    if sets.max() + 1 < FEW_DISTINCT:  # they are settings, such as doses, and only an equal target makes a copy
        sets = sets * len(rows) + np.unique(y, return_inverse=True)[1]
    return [(rows, 0), (one_of_each(rows[~is_seen], sets, seed=0), n_failures)]


def _stacked(first: Any, second: Any) -> Any:
    if sparse.issparse(first):
        return sparse.vstack([first, second])
    return [*first, *second] if isinstance(first, list | tuple) else np.concatenate([first, second])
