"""The ways to name a set of reasonable points."""

import numbers
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from goodsim.support.arrays import Ints
from goodsim.support.errors import InputError


def choose_reasonable(owner: Any, n: int) -> Ints:
    """The rows that `owner.reasonable` selects: all (None), a random share, row indices, or a Boolean mask."""
    reasonable = owner.reasonable
    if reasonable is None:
        return np.arange(n)
    if isinstance(reasonable, numbers.Real) and 0 < float(reasonable) <= 1:
        count = max(1, round(float(reasonable) * n))
        return np.sort(check_random_state(owner.random_state).choice(n, count, replace=False))
    chosen = np.zeros(0) if is_own_sample(reasonable) else np.asarray(reasonable)
    if chosen.dtype == bool and chosen.shape == (n,):
        chosen = np.flatnonzero(chosen)
    if chosen.ndim != 1 or chosen.dtype.kind not in "iu" or not len(chosen) or chosen.min() < 0 or chosen.max() >= n:
        raise InputError(
            f"{type(owner).__name__}: reasonable={reasonable!r:.60} does not select among the {n} training rows. "
            "Give a share in (0, 1], row indices, or a Boolean mask."
        )
    return chosen.astype(np.int64)


def is_own_sample(reasonable: Any) -> bool:
    """Whether the reasonable points come as a pair (rows, labels), apart from the training set."""
    return isinstance(reasonable, tuple | list) and len(reasonable) == 2 and np.ndim(reasonable[0]) == 2
