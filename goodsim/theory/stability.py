"""Uniform-stability bounds on the true loss of SLLC and GESL. Only `sllc_bound` is a guarantee, at level 1 − δ.

Stability κ means that replacing one of n training points moves no loss by more than κ/n. The parameters must be
fixed in advance, and for SLLC every ‖x‖ must be at most 1. τ is the share of reasonable points.
"""

from math import inf, log, sqrt

from goodsim.support.validation import require_probabilities
from goodsim.theory.checks import require_above_zero, require_share
from goodsim.theory.sample_sizes import least_size


def sllc_kappa(beta: float, gamma: float, tau: float = 1.0) -> float:
    """A sound κ. Unlike the published one, it covers the whole effect of a replaced point on μ."""
    require_above_zero(beta=beta, gamma=gamma)
    require_share(tau)
    return (tau + 2) / (tau * beta * gamma**2)


def sllc_published_kappa(beta: float, gamma: float, tau: float = 1.0) -> float:
    """Too small when βγ < 1: docs/theory.md has a counter-example."""
    require_above_zero(beta=beta, gamma=gamma)
    require_share(tau)
    return (tau + 2 * beta * gamma) / (tau * beta * gamma**2)


def sllc_bound(loss: float, n: int, beta: float, gamma: float, tau: float = 1.0, delta: float = 0.05) -> float:
    kappa = sllc_kappa(beta, gamma, tau)
    largest_loss = 1 + min(1 / (gamma * sqrt(beta)), 1 / (2 * beta * gamma**2))
    return loss + kappa / n + (2 * kappa + largest_loss) * _deviation(n, delta)


def sllc_published_bound(
    loss: float, n: int, beta: float, gamma: float, tau: float = 1.0, delta: float = 0.05
) -> float:
    """The published form, for comparison. It is no guarantee: it also takes the loss to be at most 1."""
    kappa = sllc_published_kappa(beta, gamma, tau)
    return loss + kappa / n + (2 * kappa + 1) * _deviation(n, delta)


def sllc_published_size(loss: float, beta: float, gamma: float, tau: float = 1.0, delta: float = 0.05) -> float:
    """The training size at which the published bound would fall below 1, if the empirical loss stayed as it is."""
    if not loss < 1:
        return inf
    return float(least_size(lambda n: sllc_published_bound(loss, n, beta, gamma, tau, delta) < 1))


def gesl_kappa(beta: float, alpha: float, count_norm: float) -> float:
    """`alpha` is N_L/N_T, and `count_norm` (W) bounds the Frobenius norm of every count matrix."""
    require_above_zero(beta=beta, alpha=alpha)
    return 2 * (2 + alpha) * count_norm**2 / (beta * alpha)


def gesl_bound(
    loss: float, n: int, beta: float, eta: float, alpha: float, count_norm: float, delta: float = 0.05
) -> float:
    """The published form, for comparison. It is no guarantee for `GESL`.

    Its proof treats the pairs and the thresholds B₁, B₂ as fixed, but `GESL` chooses partners by their labels and
    learns B₂. For a guarantee, use `error_certificate` or `gesl_chain`.
    """
    kappa, margin = gesl_kappa(beta, alpha, count_norm), max(eta, log(2))
    largest_loss = (2 * count_norm / sqrt(beta * margin) + 3) * margin
    return loss + 2 * kappa / n + (2 * kappa + largest_loss) * _deviation(n, delta, sides=2)


def _deviation(n: int, delta: float, sides: int = 1) -> float:
    require_probabilities(delta=delta)
    require_above_zero(n=n)
    return sqrt(log(sides / delta) / (2 * n))
