"""What points that a model has never seen prove of it. The bounds are the tasks' own, as in `goodsim fit`.

The intervals are split-conformal (Papadopoulos et al., ECML 2002; Lei et al., JASA 2018).
"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from goodsim.data.tasks import Task, widest
from goodsim.data.tasks.classification import Classification
from goodsim.data.tasks.regression import Regression
from goodsim.edit.copies import FEW_DISTINCT, copies_of
from goodsim.support.arrays import Ints, one_of_each
from goodsim.support.errors import InputError
from goodsim.support.targets import numeric_targets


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
    a fair share of such sets then count as errors. Set `independent_rows` if equal points are separate draws.
    """
    labels = np.asarray(y_held_out)
    if labels.ndim != 1 or not len(labels):
        raise InputError(f"error_certificate: y_held_out has shape {labels.shape}. Give a label for each of some rows.")
    predicted = np.asarray(fitted.predict(X_held_out))
    if predicted.shape != labels.shape:
        raise InputError(
            f"error_certificate: {len(predicted)} held-out rows have {len(labels)} labels. Give one label a row."
        )
    samples = samples_of(X_held_out, labels, independent_rows, X_train)
    return _certificate(Classification(), labels, predicted, samples, delta, otherwise=1.0)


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
    samples = samples_of(X_held_out, y, independent_rows, X_train)
    return _certificate(Regression(), y, predicted, samples, delta, otherwise=math.inf)


def _certificate(
    task: Task, y: np.ndarray, predicted: np.ndarray, samples: list[tuple[Ints, int]], delta: float, otherwise: float
) -> float:
    losses = task.losses(y, predicted)
    bound = widest([task.bound(np.append(losses[rows], [task.worst_loss] * n), delta) for rows, n in samples])
    return otherwise if bound is None else bound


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
