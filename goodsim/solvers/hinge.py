"""min_v (1/n) Σ_i [1 − z_i·v]_+ + penalty·‖v‖²: a linear SVM without intercept, for dense or sparse z.

The method is the augmented Lagrangian with semismooth Newton steps. Coordinate descent stalls on this problem when
the penalty is small, and Newton's method does not. See docs/solvers.md.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dposv
from scipy.sparse.linalg import LinearOperator, cg

from goodsim.solvers.result import Convergence, certify
from goodsim.support.arrays import Floats, Matrix, dense, squared_row_norms
from goodsim.support.compiled import kernel

_LARGEST_DIRECT_SOLVE = 1000


@dataclass(frozen=True)
class HingeSolution:
    vector: Floats
    dual: Floats  # in [0, 1]
    convergence: Convergence


def solve_hinge(
    signed: Matrix, penalty: float, tol: float = 1e-7, max_steps: int = 1000, start: HingeSolution | None = None
) -> HingeSolution:
    n, d = signed.shape
    cost = 1 / (2 * n * penalty)  # the SVM's C: the problem is ½‖v‖² + C Σ hinge
    vector, anchor = (np.zeros(d), np.full(n, 0.5)) if start is None else (start.vector, start.dual)
    residual = 1 - signed @ vector
    # The dual is clip(anchor + sharpness·residual), so 1/sharpness is the width of the smoothed kink.
    sharpness = 0.5 if start is None else 4.0
    best_vector, best_dual, upper, lower = vector, anchor, np.inf, 0.0
    steps = steps_here = 0
    while True:
        shifted = anchor + sharpness * residual
        dual = shifted.clip(0, 1)
        pulled = cost * (dual @ signed)
        gradient = vector - pulled
        objective = 0.5 * (vector @ vector) + cost * np.maximum(residual, 0).sum()
        bound = cost * dual.sum() - 0.5 * (pulled @ pulled)
        if objective < upper:
            best_vector, upper = vector, objective
        if bound > lower:
            best_dual, lower = dual, bound
        if upper - lower <= tol * upper or steps >= max_steps:
            break
        steps += 1
        # The gap is ½‖gradient‖² plus a part that only a new anchor can shrink.
        if steps_here and (gradient @ gradient <= 0.2 * (objective - bound) or steps_here >= 50):
            anchor, sharpness, steps_here = dual, min(3 * sharpness, 1e7), 0
            continue
        steps_here += 1
        direction = -_newton_solve(signed[(shifted > 0) & (shifted < 1)], cost * sharpness, gradient)
        rise = signed @ direction
        length = _line_search(shifted, rise, sharpness, cost, float(vector @ direction), float(direction @ direction))
        vector, residual = vector + length * direction, residual - length * rise
    upper = 0.5 * (best_vector @ best_vector) + cost * np.maximum(1 - signed @ best_vector, 0).sum()
    return HingeSolution(best_vector, best_dual, certify(2 * penalty * upper, 2 * penalty * lower, tol, steps))


def _newton_solve(band: Matrix, curvature: float, gradient: Floats) -> Floats:
    """Solve (I + curvature·bandᵀ band) x = gradient, in the smaller of the band's two dimensions."""
    height, d = band.shape
    if height == 0:
        return gradient
    if min(height, d) <= _LARGEST_DIRECT_SOLVE:
        gram = dense(band.T @ band if d <= height else band @ band.T)
        gram.flat[:: len(gram) + 1] += 1 / curvature
        _, solved, failed = dposv(gram.T, gradient if d <= height else band @ gradient, lower=True, overwrite_a=True)
        if not failed:
            return solved / curvature if d <= height else gradient - solved @ band
    transposed = band.T
    hessian = LinearOperator((d, d), lambda x: x + curvature * (transposed @ (band @ x)), dtype=float)
    # Sparse columns differ widely in norm, which this evens out.
    diagonal = 1 + curvature * squared_row_norms(transposed)
    scaling = LinearOperator((d, d), lambda x: x / diagonal, dtype=float) if d <= height else None
    return cg(hessian, gradient, rtol=0.03, maxiter=300, M=scaling)[0]


@kernel
def _line_search(shifted: Floats, rise: Floats, sharpness: float, cost: float, linear: float, square: float) -> float:
    """The zero of the piecewise linear slope along a direction, by Newton's method inside a bracket."""
    low, high, length = 0.0, np.inf, 1.0
    for _ in range(60):
        pull = bend = 0.0
        for index in range(len(rise)):
            dual = shifted[index] - length * sharpness * rise[index]
            pull += min(max(dual, 0.0), 1.0) * rise[index]
            bend += rise[index] ** 2 * ((dual > 0) & (dual < 1))
        slope = linear + length * square - cost * pull
        if slope == 0:
            break
        low, high = (length, high) if slope < 0 else (low, length)
        move = slope / (square + cost * sharpness * bend)
        if abs(move) <= 1e-4 * length:
            return length - move
        length = length - move if low < length - move < high else (low + high) / 2
    return length
