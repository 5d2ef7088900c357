"""Each problem in cvxpy, as literally as it is published. These are the tests' oracles: slow, and free of shortcuts."""

from dataclasses import dataclass, field
from typing import Any

import cvxpy as cp
import numpy as np

from goodsim.solvers.result import Convergence
from goodsim.support.arrays import Bools, Floats, Ints, Matrix

_TIGHT: dict[str, Any] = {"tol_gap_abs": 1e-10, "tol_gap_rel": 1e-10, "tol_feas": 1e-10}
_SIMPLEX = {"method": "highs-ds", "primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}


@dataclass(frozen=True)
class Answer:
    value: Floats
    objective: float
    optimal: bool
    dual: Floats = field(default_factory=lambda: np.zeros(0))
    threshold: float = float("nan")

    @property
    def convergence(self) -> Convergence:
        """cvxpy gives a status and no gap."""
        return Convergence(self.objective, float("nan"), self.optimal, 0)


def _solve(objective: Any, constraints: list[Any], solver: str = "CLARABEL", **options: Any) -> tuple[float, bool]:
    problem = cp.Problem(cp.Minimize(objective), constraints)
    problem.solve(solver=solver, **options)
    if problem.status not in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE):
        raise RuntimeError(f"cvxpy ended with the status {problem.status!r}")
    return float(problem.value), problem.status == cp.OPTIMAL


def l1_hinge(signed_similarities: Floats, lam: float, row_weights: Floats | float = 1.0) -> Answer:
    """The sparse linear classifier, from the matrix y_i K(x_i, x_j). A simplex solver makes the answer a vertex."""
    n, n_landmarks = signed_similarities.shape
    alpha, loss = cp.Variable(n_landmarks), cp.Variable(n, nonneg=True)
    hinge = loss >= 1 - signed_similarities @ alpha
    objective, optimal = _solve(
        cp.sum(cp.multiply(row_weights, loss)) + lam * cp.norm1(alpha), [hinge], "SCIPY", scipy_options=dict(_SIMPLEX)
    )
    return Answer(np.asarray(alpha.value), objective, optimal, dual=np.asarray(hinge.dual_value))


def l1_ball(signed_similarities: Floats, budget: float, row_weights: Floats | float = 1.0) -> Answer:
    """The constrained program on Balcan's last slide, with budget = 1/γ."""
    n, n_landmarks = signed_similarities.shape
    alpha, loss = cp.Variable(n_landmarks), cp.Variable(n, nonneg=True)
    constraints = [loss >= 1 - signed_similarities @ alpha, cp.norm1(alpha) <= budget]
    objective, optimal = _solve(
        cp.sum(cp.multiply(row_weights, loss)), constraints, "SCIPY", scipy_options=dict(_SIMPLEX)
    )
    return Answer(np.asarray(alpha.value), objective, optimal)


def sllc(
    X: Floats,
    y: Floats,
    beta: float,
    gamma: float,
    reasonable: Ints | tuple[Floats, Floats] | None = None,
    regularizer: str = "frobenius",
) -> Answer:
    """SLLC over the whole matrix; `y` is ±1. The reasonable points are row indices, or rows with their labels."""
    if not isinstance(reasonable, tuple):
        reasonable = (X, y) if reasonable is None else (X[reasonable], y[reasonable])
    rows, labels = reasonable
    A = cp.Variable((X.shape[1], rows.shape[1]))
    norms = {"frobenius": cp.sum_squares(A), "l21": cp.sum(cp.norm(A, 2, axis=1)), "l1": cp.sum(cp.abs(A))}
    # Σ_k y_k K_A(x_i, x_k), with the sum taken first because K_A is linear in x_k.
    similarity_sums = X @ (A @ (labels @ rows))
    losses = cp.pos(1 - cp.multiply(y, similarity_sums) / (gamma * len(labels)))
    objective, optimal = _solve(
        cp.mean(losses) + beta * norms[regularizer], [], **(_TIGHT if regularizer != "l21" else {})
    )
    return Answer(np.asarray(A.value), objective, optimal)


def gesl(counts: Matrix, same: Bools, beta: float, eta: float, **options: Any) -> Answer:
    """GESL, from a row of operation counts for each pair. The value is the flattened cost matrix."""
    C, B1, B2 = cp.Variable(counts.shape[1]), cp.Variable(), cp.Variable()
    loss: Any = 0
    if (~same).any():
        loss += cp.sum(cp.pos(B1 - counts[~same] @ C))
    if same.any():
        loss += cp.sum(cp.pos(counts[same] @ C - B2))
    constraints = [-np.log(0.5) <= B1, B2 >= 0, -np.log(0.5) >= B2, eta == B1 - B2, C >= 0]
    objective, optimal = _solve(loss / len(same) + beta * cp.sum_squares(C), constraints, **options)
    return Answer(np.maximum(np.asarray(C.value), 0), objective, optimal, threshold=float(np.asarray(B2.value)))
