"""Costs under which each match is cheaper than its rivals, by L-BFGS-B.

    min_{c ≥ 0}  mean over contests of  −log( exp(−e_match) / Σ exp(−e) )  +  β‖c − prior‖²

where e = counts @ c. The penalty makes it strongly convex, so the gradient at any point bounds the optimum from below.
"""

import numpy as np
from scipy.optimize import OptimizeResult, minimize

from goodsim.solvers.result import Convergence, certify, relative_gap
from goodsim.support.arrays import Floats, Ints, Matrix


def solve_ranking(
    counts: Matrix, rows: Ints, starts: Ints, prior: Floats, beta: float, tol: float, max_steps: int
) -> tuple[Floats, Convergence]:
    """Contest g is among `rows[starts[g]:starts[g + 1]]` of the sparse counts, and the first of them should win."""
    heads, contests = starts[:-1], np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    # Counts of common and of rare edits differ a thousandfold, and L-BFGS is slow unless they are levelled.
    unit = 1 / np.sqrt(2 * beta + counts.power(2).T @ np.bincount(rows, minlength=counts.shape[0]) / len(rows))
    best, objective, lower = prior, np.inf, 0.0

    def loss(point: Floats) -> tuple[float, Floats]:
        nonlocal best, objective, lower
        costs = unit * point
        prices = (counts @ costs)[rows]
        least = np.minimum.reduceat(prices, heads)
        chances = np.exp(least[contests] - prices)
        totals = np.add.reduceat(chances, heads)
        slopes = -chances / totals[contests]
        slopes[heads] += 1
        value = np.mean(prices[heads] - least + np.log(totals)) + beta * np.sum((costs - prior) ** 2)
        gradient = counts.T @ np.bincount(rows, slopes, counts.shape[0]) / len(heads) + 2 * beta * (costs - prior)
        step = np.maximum(-gradient / (2 * beta), -costs)
        lower = max(lower, value + gradient @ step + beta * step @ step)
        if value < objective:
            best, objective = costs, value
        return value, unit * gradient

    def stop_if_certain(intermediate_result: OptimizeResult) -> None:
        if relative_gap(intermediate_result.fun, lower) <= tol:
            raise StopIteration

    steps = 0
    if len(prior):
        options = {"maxiter": max_steps, "maxfun": 10 * max_steps, "ftol": 0, "gtol": 0}
        bounds = [(0, None)] * len(prior)
        steps = minimize(
            loss, prior / unit, jac=True, method="L-BFGS-B", bounds=bounds, callback=stop_if_certain, options=options
        ).nit
    else:
        loss(prior)
    return best, certify(objective, lower, tol, steps, 1e-12)
