"""Checks on the arguments of the bounds. A bound computed outside its assumptions would be a false promise."""

from math import inf

import numpy as np
from numpy.typing import ArrayLike

from goodsim.support.arrays import Floats, squared_row_norms
from goodsim.support.errors import InputError


def require_above_zero(**values: float) -> None:
    for name, value in values.items():
        if not 0 < value < inf:
            raise InputError(f"{name}={value!r} is not allowed in a bound. Give a number above 0.")


def require_share(tau: float) -> None:
    if not 0 < tau <= 1:
        raise InputError(f"tau={tau!r} is not a share of the points. Give a number above 0 and at most 1.")


def require_unit_ball(place: str, X: ArrayLike) -> Floats:
    rows = np.asarray(X, dtype=float)
    if rows.ndim != 2 or not rows.size or not (squared_row_norms(rows) <= 1 + 1e-9).all():
        raise InputError(f"{place}: X is not a table of rows with ‖x‖ ≤ 1. Scale them by a rule fixed in advance.")
    return rows
