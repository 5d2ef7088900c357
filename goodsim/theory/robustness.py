"""Robustness bounds for SLLC and for distances, after Bellet and Habrard (2015). They need no strong convexity.

With d² the squared distance, a pair loses d² within a class and [2 − d²]_+ across classes. A triplet of x, x′ from
its class and x″ from another loses [1 + d²(x, x′) − d²(x, x″)]_+, and any other triplet loses 0.
"""

from math import log, sqrt

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from goodsim.support.arrays import Floats, Ints, dense
from goodsim.support.errors import InputError
from goodsim.support.validation import encode_labels, require_probabilities
from goodsim.theory.checks import require_above_zero, require_unit_ball
from goodsim.theory.terms import Terms

_DIAMETERS = np.geomspace(1e-4, 2, 100)
_ROWS_IN = {"pairs": 2, "triplets": 3}
_SLLC_DIAMETERS = np.geomspace(1e-6, 2, 400)


def metric_robustness_bound(
    components: ArrayLike, X: ArrayLike, y: ArrayLike, loss: str = "pairs", delta: float = 0.05
) -> Terms:
    """The true loss of d(x, x′) = ‖components (x − x′)‖, such as LMNN's or ITML's, on "pairs" or "triplets".

    It holds for all matrices at once, so X and y may have chosen this one in any way. All rows, future ones too,
    must be in the unit ball and in one of the classes of y.
    """
    require_probabilities(delta=delta)
    if loss not in _ROWS_IN:
        raise InputError(f"metric_robustness_bound: loss={loss!r} is unknown. Choose pairs or triplets.")
    if hasattr(components, "fit"):
        raise InputError(f"metric_robustness_bound: components is a {type(components).__name__}. Give its components_.")
    rows, matrix = require_unit_ball("metric_robustness_bound", dense(X)), np.asarray(components, dtype=float)
    (n, dimension), order = rows.shape, _ROWS_IN[loss]
    if matrix.ndim != 2 or matrix.shape[1] != dimension or not np.isfinite(matrix).all():
        raise InputError(
            f"metric_robustness_bound: components is not usable. Give a finite matrix of {dimension} columns."
        )
    classes, codes = encode_labels("metric_robustness_bound", y, n)
    norm = float(np.linalg.norm(matrix, 2)) ** 2
    largest_loss = max(2, 4 * norm) if loss == "pairs" else 1 + 4 * norm
    # Within cells of diameter ρ, each squared distance in the loss moves by at most 8ρ‖M‖.
    variations = 8 * (order - 1) * norm * _DIAMETERS
    log_cells = log(len(classes)) + np.append(dimension * np.log1p(4 / _DIAMETERS[:-1]), 0)
    # The best diameter depends on the learned norm, so δ is shared among them.
    log_square = np.logaddexp(log_cells + log(2 * log(2)), log(2 * log(len(_DIAMETERS) / delta))) - log(n)
    with np.errstate(over="ignore"):
        deviations = order * largest_loss * np.exp(log_square / 2)
    best = (variations + deviations).argmin()
    return Terms(
        {
            f"loss on the sample's {loss}": _mean_loss(rows @ matrix.T, codes, loss),
            "variation within cells": float(variations[best]),
            "frequencies of the cells": float(deviations[best]),
        }
    )


def _mean_loss(mapped: Floats, codes: Ints, loss: str) -> float:
    """Over all n² pairs or n³ triplets, with repeats."""
    total = 0.0
    for row, code in zip(mapped, codes, strict=True):
        squares = cdist(row[None], mapped, "sqeuclidean")[0]
        own, others = squares[codes == code], squares[codes != code]
        if loss == "pairs":
            total += own.sum() + np.maximum(0, 2 - others).sum()
        else:
            others.sort()
            n_nearer = np.searchsorted(others, 1 + own)
            total += (n_nearer * (1 + own) - np.append(0, others.cumsum())[n_nearer]).sum()
    return float(total / len(codes) ** _ROWS_IN[loss])


def sllc_robustness_bound(
    loss: float, n: int, dimension: int, beta: float, gamma: float, regularizer: str = "frobenius", delta: float = 0.05
) -> float:
    """SLLC's true hinge loss, for points and reasonable points in the unit ball and β, γ fixed in advance."""
    require_above_zero(n=n, dimension=dimension, beta=beta, gamma=gamma)
    require_probabilities(delta=delta)
    if regularizer not in ("frobenius", "l21", "l1"):
        raise InputError(f"sllc_robustness_bound: regularizer={regularizer!r} is unknown. Choose frobenius, l21 or l1.")
    # A = 0 has objective 1, so the penalty is at most 1; and either unsquared norm is at least Frobenius's.
    lipschitz = 1 / (gamma * (sqrt(beta) if regularizer == "frobenius" else beta))
    # The number of cells overflows in high dimension, so it is kept as a logarithm.
    log_cells = log(2) + np.append(dimension * np.log1p(4 / _SLLC_DIAMETERS[:-1]), 0)
    log_square = np.logaddexp(log_cells + log(2 * log(2)), log(2 * log(1 / delta))) - log(n)
    with np.errstate(over="ignore"):
        # The best diameter depends on no data, so choosing it costs no union.
        return loss + float(np.min(lipschitz * _SLLC_DIAMETERS + (1 + lipschitz) * np.exp(log_square / 2)))
