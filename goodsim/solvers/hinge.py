"""min_v (1/n) Σ_i [1 − z_i·v]_+ + penalty·‖v‖²: a linear SVM without intercept, for dense or sparse z.

The method is the augmented Lagrangian with semismooth Newton steps. Coordinate descent stalls on this problem when
the penalty is small, and Newton's method does not. See docs/solvers.md.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg.lapack import dposv
from scipy.sparse.linalg import LinearOperator, cg

from goodsim.solvers.result import Convergence, certify
from goodsim.support.arrays import Floats, Matrix, dense, squared_row_norms
from goodsim.support.compiled import kernel

_LARGEST_DIRECT_SOLVE = 1000
_WORKING_SET_FROM = 2_000_000  # entries, about where the rows outgrow the processor's cache
_SHARE = 8  # a sample, and the first working set, hold one row in this many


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
    if n * d >= _WORKING_SET_FROM and n >= _SHARE**3 * d:
        vector, dual, lower, steps = _on_working_sets(signed, cost, tol, max_steps, start)
    else:
        vector, dual = (np.zeros(d), np.full(n, 0.5)) if start is None else (start.vector, start.dual)
        vector, dual, lower, steps = _newton(signed, cost, tol, max_steps, vector, dual, 0.5 if start is None else 4.0)
    upper = 0.5 * (vector @ vector) + cost * np.maximum(1 - signed @ vector, 0).sum()
    return HingeSolution(vector, dual, certify(2 * penalty * upper, 2 * penalty * lower, tol, steps))


def _on_working_sets(
    signed: Matrix, cost: float, tol: float, max_steps: int, start: HingeSolution | None
) -> tuple[Floats, Floats, float, int]:
    """Come close on a sample, then solve on the rows near the margin, with the others' duals fixed at 0 or 1.

    That problem is a relaxation, so its bound holds for the whole, and it is exact once no fixed row has changed side.
    """
    n = signed.shape[0]
    sample = np.sort(np.random.default_rng(0).choice(n, n // _SHARE, replace=False))
    warm = start and replace(start, dual=start.dual[sample])
    rough = solve_hinge(signed[sample], 1 / (2 * n * cost), 1e-3, max_steps, warm)
    vector, steps, size = rough.vector, rough.convergence.iterations, len(sample)
    residual = 1 - signed @ vector
    by_nearness, is_losing = np.abs(residual), residual > 0
    while True:
        is_free = by_nearness <= np.partition(by_nearness, size - 1)[size - 1]
        rows, dual = np.flatnonzero(is_free), (is_losing & ~is_free).astype(float)
        found, dual[rows], lower, taken = _newton(
            signed[rows], cost, tol, max_steps - steps, vector, is_losing[rows].astype(float), 4.0,
            dual @ signed, dual.sum(),
        )  # fmt: skip
        steps += taken
        strayed = ((signed @ found < 1) != is_losing) & ~is_free
        if not strayed.any() or steps >= max_steps:
            return found, dual, lower, steps
        if strayed.sum() <= size // 4:
            by_nearness[strayed], size, vector = 0, min(n, len(rows) + int(strayed.sum()) + size // 8), found
        else:  # the relaxation was too loose to learn from
            size = min(n, 2 * len(rows))


def _newton(
    signed: Matrix, cost: float, tol: float, max_steps: int, vector: Floats, anchor: Floats, sharpness: float,
    fixed_sum: Floats | None = None, n_fixed: float = 0,
) -> tuple[Floats, Floats, float, int]:  # fmt: skip
    """The best vector and dual, a lower bound and the step count. `n_fixed` further rows have the loss 1 − z·v.

    The dual is clip(anchor + sharpness·residual), so 1/sharpness is the width of the smoothed kink.
    """
    fixed_sum = np.zeros(len(vector)) if fixed_sum is None else fixed_sum
    residual = 1 - signed @ vector
    best_vector, best_dual, upper, lower = vector, anchor, np.inf, -np.inf
    steps = steps_here = 0
    while True:
        shifted = anchor + sharpness * residual
        dual = shifted.clip(0, 1)
        pulled = cost * (dual @ signed + fixed_sum)
        gradient = vector - pulled
        objective = 0.5 * (vector @ vector) + cost * (np.maximum(residual, 0).sum() + n_fixed - fixed_sum @ vector)
        bound = cost * (dual.sum() + n_fixed) - 0.5 * (pulled @ pulled)
        if objective < upper:
            best_vector, upper = vector, objective
        if bound > lower:
            best_dual, lower = dual, bound
        if upper - lower <= tol * abs(upper) or steps >= max_steps:
            return best_vector, best_dual, lower, steps
        steps += 1
        # The gap is ½‖gradient‖² plus a part that only a new anchor can shrink.
        if steps_here and (gradient @ gradient <= 0.2 * (objective - bound) or steps_here >= 50):
            anchor, sharpness, steps_here = dual, min(3 * sharpness, 1e7), 0
            continue
        steps_here += 1
        direction = -_newton_solve(signed[(shifted > 0) & (shifted < 1)], cost * sharpness, gradient)
        rise = signed @ direction
        linear, square = float((vector - cost * fixed_sum) @ direction), float(direction @ direction)
        length = _line_search(shifted, rise, sharpness, cost, linear, square)
        vector, residual = vector + length * direction, residual - length * rise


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
