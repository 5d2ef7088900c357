"""Bounds on the true error of any classifier, from points that it has never seen."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from goodsim.support.errors import InputError
from goodsim.theory.checks import require_probabilities
from goodsim.theory.copies import samples_of


def error_certificate(
    fitted: Any,
    X_held_out: Any,
    y_held_out: ArrayLike,
    delta: float = 0.05,
    *,
    X_train: Any = None,
    independent_rows: bool = False,
) -> float:
    """With probability 1 − δ over the held-out points, the true error of `fitted` is at most this.

    The points must be drawn independently from the distribution of interest, and have had no part in scaling,
    tuning or fitting. Copies of a point are no new draws, so they never tighten the bound: it is the larger of the
    bounds on all points and on one of each set of copies. Give `X_train` if a copy may be among the training rows:
    such sets are then left out of the second bound. Set `independent_rows` if equal points are separate draws.
    """
    labels = np.asarray(y_held_out)
    if labels.ndim != 1 or not len(labels):
        raise InputError(f"error_certificate: y_held_out has shape {labels.shape}. Give a label for each of some rows.")
    predicted = np.asarray(fitted.predict(X_held_out))
    if predicted.shape != labels.shape:
        raise InputError(
            f"error_certificate: {len(predicted)} held-out rows have {len(labels)} labels. Give one label a row."
        )
    wrong = predicted != labels
    samples = samples_of(X_held_out, labels, independent_rows, X_train)
    return max(binomial_bound(int(wrong[rows].sum()), len(rows), delta) if len(rows) else 1.0 for rows in samples)


def binomial_bound(n_errors: int, n: int, delta: float = 0.05) -> float:
    """Clopper and Pearson's limit: the error rate at which so few errors in n trials have probability δ."""
    require_probabilities(delta=delta)
    if not 0 <= n_errors <= n or n < 1:
        raise InputError(f"binomial_bound: {n_errors} errors in {n} trials cannot be. Give 0 ≤ n_errors ≤ n, n ≥ 1.")
    return 1.0 if n_errors == n else float(special.betainccinv(n_errors + 1, n - n_errors, delta))
