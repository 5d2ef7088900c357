"""How many landmarks and labels Balcan, Blum and Srebro's theorems ask for, with constants, for K in [−1, 1].

Each count is enough, with probability 1 − δ, to add at most `excess` to the error. docs/theory.md derives them.
"""

from collections.abc import Callable
from math import ceil, expm1, inf, log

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
