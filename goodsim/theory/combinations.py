"""Several similarities in [−1, 1], of which some unknown convex combination is (ε, γ, τ)-good.

Balcan, Blum and Srebro (2008): their concatenated map then has a separator of L1 margin γ/4. The constants are ours.
"""

from dataclasses import dataclass
from math import ceil, expm1, log

import numpy as np
from numpy.typing import ArrayLike

from goodsim.support.arrays import Floats
from goodsim.support.errors import InputError
from goodsim.support.validation import require_probabilities
from goodsim.theory.checks import require_above_zero, require_share
from goodsim.theory.sample_sizes import labels_needed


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
    """The landmarks do not grow with the number of similarities, and the labels grow like its logarithm."""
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
