"""How many landmarks and labels Balcan, Blum and Srebro's theorems ask for, with constants, for K in [−1, 1].

Each count is enough, with probability 1 − δ, to add at most `excess` to the error. docs/theory.md derives them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil, expm1, inf, log

import numpy as np
from numpy.typing import ArrayLike

from goodsim.support.arrays import Floats
from goodsim.support.errors import InputError
from goodsim.support.validation import require_probabilities
from goodsim.theory.checks import require_above_zero, require_share


def averaging_points_needed(gap: float, excess: float, delta: float = 0.05, *, n_classes: int = 2) -> int:
    """Reasonable points of each class for the averaging classifier.

    `gap` is Balcan's γ, and must hold against each other class, as in `class_gaps(..., nearest=True)`.
    """
    require_above_zero(gap=gap)
    require_probabilities(excess=excess, delta=delta)
    if not 2 <= n_classes < inf:
        raise InputError(f"averaging_points_needed: n_classes={n_classes!r} is not allowed. Give 2 or more.")
    return ceil(-4 * log(delta * excess / (n_classes - 1)) / gap**2)


def landmarks_needed(gamma: float, tau: float, excess: float, delta: float = 0.05) -> int:
    """Unlabelled landmarks whose map has a separator of L1 margin γ/2. `gamma` is Bellet's γ, as in `margins`."""
    require_above_zero(gamma=gamma)
    require_share(tau)
    require_probabilities(excess=excess, delta=delta)
    return ceil(log(delta * excess) / (tau * expm1(-(gamma**2) / 8)))


def separable_error_bound(margin: float, n_labels: int, n_columns: int, delta: float = 0.05) -> float:
    """The true error of any α that gives every labelled point an L1 margin of `margin`, fixed in advance."""
    require_above_zero(margin=margin, n_labels=n_labels, n_columns=n_columns)
    require_probabilities(delta=delta)
    n_drawn = ceil(8 * log(2 * n_labels) / margin**2)
    return (n_drawn * log(2 * n_columns) + log(1 / delta) + 1) / n_labels


def labels_needed(margin: float, n_columns: int, excess: float, delta: float = 0.05) -> int:
    """Labels at which `separable_error_bound` reaches `excess`. r similarities on d landmarks give r·d columns."""
    require_probabilities(excess=excess)
    return least_size(lambda n: separable_error_bound(margin, n, n_columns, delta) <= excess)


def least_size(is_enough: Callable[[int], bool]) -> int:
    """A size that is enough while the one before it is not, by doubling and bisection. Some size must be enough."""
    low, high = 0, 1
    while not is_enough(high):
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if is_enough(middle) else (middle, high)
    return high


@dataclass(frozen=True)
class CombinationSizes:
    """With probability 1 − δ over so many `landmarks`, some α misses `margin` on at most ε + excess of the points.

    `labels` is `labels_needed` for the map's `columns`, and so is for an α that has the margin on every labelled row.
    """

    margin: float
    landmarks: int
    columns: int
    labels: int


def combination_sizes(
    gamma: float, tau: float, n_similarities: int, excess: float, delta: float = 0.05
) -> CombinationSizes:
    """For several similarities in [−1, 1], of which some unknown convex combination is (ε, γ, τ)-good.

    Their concatenated map then has a separator of L1 margin γ/4. The landmarks do not grow with the number of
    similarities, and the labels grow like its logarithm.
    """
    require_above_zero(gamma=gamma, n_similarities=n_similarities)
    if gamma > 1 or n_similarities % 1:
        raise InputError(
            f"combination_sizes: {n_similarities!r} similarities in [−1, 1] cannot have the margin {gamma!r}. "
            "Give a whole number of them, and a gamma of at most 1."
        )
    require_share(tau)
    require_probabilities(excess=excess, delta=delta)
    landmarks = ceil(log(delta * excess) / (tau * expm1(-9 * gamma**2 / 32)))
    columns = n_similarities * landmarks
    return CombinationSizes(gamma / 4, landmarks, columns, labels_needed(gamma / 4, columns, excess, delta))


def combination_separator(mixture: ArrayLike, votes: ArrayLike) -> Floats:
    """That α, with ‖α‖₁ = 1, in the column order of `Concatenated`.

    `mixture` weighs the similarities. `votes` is each landmark's class as ±1 if it is reasonable, and else 0.
    """
    weights, signs = np.asarray(mixture, dtype=float), np.asarray(votes, dtype=float)
    if weights.ndim != 1 or not ((weights >= 0).all() and 0 < weights.sum() < np.inf):
        raise InputError("combination_separator: mixture is not usable. Give weights of 0 or more, not all 0.")
    if signs.ndim != 1 or not (np.isin(signs, (-1, 0, 1)).all() and signs.any()):
        raise InputError("combination_separator: votes are not usable. Give −1, 0 or 1 for each landmark, not all 0.")
    return np.kron(weights / weights.sum(), signs / np.abs(signs).sum())
