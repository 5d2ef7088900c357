"""GESL's quadratic program by Mehrotra's interior-point method, whose step count hardly depends on β.

With x = (C, B₂), pair p's hinge is [margin_p − a_p·x]_+. Each step solves one system of the size of x.
"""

import numpy as np
from scipy import sparse
from scipy.linalg import cho_factor, cho_solve

from goodsim.support.arrays import Floats, Ints
from goodsim.support.compiled import kernel

_MAX_STEPS = 300


def solve_interior(
    counts: sparse.csr_array, signs: Floats, beta: float, eta: float, low: float, high: float, tol: float
) -> tuple[Floats, Floats, float, float, int]:
    """Returns x, the duals, the objective, a lower bound on it, and the number of steps."""
    n, d = counts.shape
    A = sparse.hstack([sparse.diags_array(signs) @ counts, sparse.csr_array(-signs[:, None])], format="csr")
    A.sum_duplicates()
    transposed, margin = A.T.tocsr(), eta * (signs > 0)
    curvature = np.append(np.full(d, 2 * beta * n), 0)
    # The bounds C ≥ 0, B₂ ≥ low and −B₂ ≥ −high, as G x ≥ floor.
    G = sparse.csr_array((np.append(np.ones(d + 1), -1), (np.arange(d + 2), np.append(np.arange(d + 1), d))))
    floor = np.append(np.zeros(d), [low, -high])
    # Start with the mean price at the threshold, and multipliers as large as the pairs' pull on each cost.
    x = np.append(np.full(d, high * n / counts.sum()), (low + high) / 2)
    loss = np.maximum(margin - A @ x, 0) + 0.5
    # Complementary variables: the hinge's slack, the loss and the bounds' slack, against their multipliers.
    primal = np.concatenate([loss - margin + A @ x, loss, np.maximum(G @ x - floor, 1e-3)])
    dual = np.concatenate([np.full(2 * n, 0.5), 1 + abs(G) @ abs(transposed).sum(axis=1) / 100])
    for steps in range(_MAX_STEPS + 1):
        point = np.append(np.maximum(x[:d], 0), np.clip(x[d], low, high))
        u = dual[:n].clip(0, 1)
        pull = transposed @ u
        objective = np.maximum(margin - A @ point, 0).mean() + beta * point[:d] @ point[:d]
        lower = (
            u @ margin - max(low * pull[d], high * pull[d]) - (np.maximum(pull[:d], 0) ** 2).sum() / (4 * beta * n)
        ) / n
        if objective - lower <= tol * objective or steps == _MAX_STEPS:
            break
        ratio = primal / dual
        weight = 1 / (ratio[:n] + ratio[n : 2 * n])
        system = _weighted_gram(A.indptr, A.indices, A.data, weight, d + 1)
        system.flat[:: d + 2] += curvature + abs(G.T) @ (1 / ratio[2 * n :])
        try:
            factor = cho_factor(system.T, lower=False, overwrite_a=True, check_finite=False)
        except np.linalg.LinAlgError:
            break
        imbalance = pull + G.T @ dual[2 * n :] - curvature * x
        shortfall = G @ x - floor - primal[2 * n :]
        aim = -primal
        for is_corrector in (False, True):
            hinge_aim, bound_aim = weight * (aim[:n] - aim[n : 2 * n]), (aim[2 * n :] - shortfall) / ratio[2 * n :]
            move = cho_solve(factor, imbalance + transposed @ hinge_aim + G.T @ bound_aim, check_finite=False)
            u_move = hinge_aim - weight * (A @ move)
            dual_move = np.concatenate([u_move, -u_move, bound_aim - (G @ move) / ratio[2 * n :]])
            primal_move = aim - ratio * dual_move
            length = 1 / max(1.0, -(primal_move / primal).min() / 0.995, -(dual_move / dual).min() / 0.995)
            if not is_corrector:
                now, then = primal @ dual, (primal + length * primal_move) @ (dual + length * dual_move)
                aim = ((then / now) ** 2 * now / len(primal) - primal_move * dual_move) / dual - primal
        x, primal, dual = x + length * move, primal + length * primal_move, dual + length * dual_move
    return point, u, objective, lower, steps


@kernel
def _weighted_gram(starts: Ints, columns: Ints, values: Floats, weight: Floats, size: int) -> Floats:
    """The lower triangle of Aᵀ diag(weight) A, for rows with sorted, distinct columns."""
    gram = np.zeros((size, size))
    for row in range(len(weight)):
        held, entries = columns[starts[row] : starts[row + 1]], values[starts[row] : starts[row + 1]]
        for one in range(len(held)):
            line, scaled = gram[held[one]], weight[row] * entries[one]
            for other in range(one + 1):
                line[np.uint64(held[other])] += scaled * entries[other]  # unsigned, so not checked for wrapping
    return gram
