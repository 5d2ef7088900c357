"""The robustness bound for SLLC, after Bellet and Habrard (2015). It needs no strong convexity."""

from math import log, sqrt

import numpy as np

from goodsim.support.errors import InputError
from goodsim.support.validation import require_probabilities
from goodsim.theory.checks import require_above_zero

_DIAMETERS = np.geomspace(1e-6, 2, 400)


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
    log_cells = log(2) + np.append(dimension * np.log1p(4 / _DIAMETERS[:-1]), 0)
    log_square = np.logaddexp(log_cells + log(2 * log(2)), log(2 * log(1 / delta))) - log(n)
    with np.errstate(over="ignore"):
        # The best diameter depends on no data, so choosing it costs no union.
        return loss + float(np.min(lipschitz * _DIAMETERS + (1 + lipschitz) * np.exp(log_square / 2)))
