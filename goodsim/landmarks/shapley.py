"""Exact Shapley values of a weighted sum of products, each with one factor for each of some columns.

Let a be a factor at the row, and b its mean. With the columns taken as independent, column k's share of a product is
(a_k − b_k) · ∫₀¹ Π_{l≠k} (t·a_l + (1 − t)·b_l) dt (Owen, 1972; for product kernels, Mohammadi et al., 2025).
"""

import math
from functools import cache

import numpy as np
from scipy.special import roots_legendre

from goodsim.support.arrays import Floats
from goodsim.support.compiled import kernel

_DIGITS = 12


def shares(factors: Floats, means: Floats) -> Floats:
    """Factors × rows, all between 0 and 1. A row's shares add up to its product less that of the means."""
    nodes, masses = _rule(len(means), math.ceil(_change(factors, means)))
    return _integrate(factors, means, nodes, masses)


@cache
def _rule(n_factors: int, change: int) -> tuple[Floats, Floats]:
    """Gauss–Legendre on [0, 1]. Half as many nodes as factors are exact, and far fewer may leave only rounding.

    On the Bernstein ellipse of radius exp(s), the integrand is at most exp(change · (cosh s − 1) / 2), and the error
    of q nodes is of the order of exp(−2qs) times that (Trefethen, SIAM Review, 2008, theorem 4.5).
    """
    s = np.geomspace(0.01, 5, 50)
    enough = ((change * (np.cosh(s) - 1) / 2 + _DIGITS * math.log(10)) / (2 * s)).min()
    nodes, masses = roots_legendre(math.ceil(min(max(n_factors, 1) / 2, enough + 1)))
    return (nodes + 1) / 2, masses / 2


@kernel
def _change(factors: Floats, means: Floats) -> float:
    """The most, over the rows, that the factors differ from their means in all, each relative to the larger."""
    total = np.zeros(factors.shape[1])
    for k in range(len(means)):
        a, b = factors[k], means[k]
        for i in range(len(total)):
            total[i] += abs(a[i] - b) / max(a[i], b, 1e-300)
    return float(total.max())


@kernel
def _integrate(factors: Floats, means: Floats, nodes: Floats, masses: Floats) -> Floats:
    """The product of the others is that of the factors before times that of those after, so a 0 does no harm."""
    d, n = factors.shape
    found, before, running = np.zeros((d, n)), np.empty((d, n)), np.empty(n)
    for q in range(len(nodes)):
        t = nodes[q]
        running[:] = masses[q]
        for k in range(d):
            a, rest, earlier = factors[k], (1 - t) * means[k], before[k]
            for i in range(n):
                earlier[i] = running[i]
                running[i] *= t * a[i] + rest
        running[:] = 1
        for k in range(d - 1, -1, -1):
            a, b, earlier, share = factors[k], means[k], before[k], found[k]
            for i in range(n):
                share[i] += (a[i] - b) * earlier[i] * running[i]
                running[i] *= b + t * (a[i] - b)
    return found
