"""Split-conformal intervals for any regressor (Papadopoulos et al., ECML 2002; Lei et al., JASA 2018)."""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from goodsim.support.errors import InputError
from goodsim.support.targets import numeric_targets
from goodsim.theory.checks import require_probabilities
from goodsim.theory.copies import samples_of


def conformal_certificate(
    fitted: Any,
    X_held_out: Any,
    y_held_out: ArrayLike,
    delta: float = 0.05,
    *,
    X_train: Any = None,
    independent_rows: bool = False,
) -> float:
    """A new point's target lies within this distance of its prediction, with probability at least 1 − δ.

    The probability is over the held-out points and the new one together, so it is an average, and holds for no one
    region of X. The points must be independent draws that had no part in scaling, tuning or fitting. Copies of a point
    never narrow the interval; `X_train` and `independent_rows` are as in `error_certificate`.
    """
    predicted = np.asarray(fitted.predict(X_held_out), dtype=float).ravel()
    y = numeric_targets("conformal_certificate", y_held_out, len(predicted))
    errors = y - predicted
    return max(conformal_radius(errors[rows], delta) for rows in samples_of(X_held_out, y, independent_rows, X_train))


def conformal_radius(errors: ArrayLike, delta: float = 0.05) -> float:
    """The ⌈(n + 1)(1 − δ)⌉-th smallest of n absolute errors. With fewer than 1/δ − 1 of them, it is infinite."""
    require_probabilities(delta=delta)
    sizes = np.sort(np.abs(np.asarray(errors, dtype=float)), axis=None)
    if np.isnan(sizes).any():
        raise InputError("conformal_radius: an error is NaN. Give a number for each held-out row.")
    rank = math.ceil((len(sizes) + 1) * (1 - Fraction(str(float(delta)))))  # in floats, 20 × 0.95 may pass 19
    return float(sizes[rank - 1]) if rank <= len(sizes) else math.inf
