"""min_α Σ_i w_i [1 − (Mα)_i]_+ + λ‖α‖₁, solved to a vertex and certified by its duality gap."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from goodsim.solvers.margin_matrix import MarginMatrix
from goodsim.solvers.result import Convergence, certify
from goodsim.solvers.simplex_path import SimplexPath
from goodsim.support.arrays import Floats, Ints

SOLVERS = ("fast", "highs", "cvxpy")
TOLERANCE = 1e-6
_MOST_SOLVES = 100
_TARGET_GAP = TOLERANCE / 10


@dataclass(frozen=True)
class L1Solution:
    columns: Ints
    weights: Floats
    convergence: Convergence
    solver: str


class L1HingePath:
    """Solves for one λ after another, each from the last solution. Large λ first is quickest.

    `fast` is our simplex method, and hands over to HiGHS whenever the gap does not certify its answer.
    """

    def __init__(self, matrix: MarginMatrix, solver: str = "fast") -> None:
        # The solvers' tolerances are absolute, so they get the same problem with weights that average 1.
        self._unit = float(matrix.row_weights.mean())
        self._matrix = replace(matrix, importance=matrix.row_weights / self._unit)
        self._solver = solver
        self._simplex: SimplexPath | None = None
        self._highs: object | None = None

    def solve(self, lam: float) -> L1Solution:
        lam = float(lam) / self._unit
        if self._solver == "cvxpy":
            from goodsim.solvers import reference

            answer = reference.l1_hinge(self._matrix.whole(), lam, self._matrix.row_weights)
            return self._certify(lam, "cvxpy", np.arange(len(answer.value)), answer.value, answer.dual, 0)
        attempts = []
        if self._solver == "fast":
            simplex, self._simplex = self._simplex or SimplexPath(self._matrix), None
            with suppress(np.linalg.LinAlgError):
                attempts.append(self._certify(lam, "simplex", *simplex.solve(lam)))
                if attempts[0].convergence.converged:
                    self._simplex = simplex
                    return attempts[0]
        from goodsim.solvers.highs import HighsPath

        if not isinstance(self._highs, HighsPath):
            self._highs = HighsPath(self._matrix)
        attempts.append(self._certify(lam, "highs", *self._highs.solve(lam)))
        return min(attempts, key=lambda attempt: attempt.convergence.gap)

    def _certify(
        self, lam: float, solver: str, columns: Ints, weights: Floats, dual: Floats, pivots: int
    ) -> L1Solution:
        # A degenerate vertex holds weights that are zero up to rounding.
        kept = np.flatnonzero(np.abs(weights) > 1e-11 * np.abs(weights).max(initial=0))
        kept = kept[np.argsort(columns[kept])]
        columns, weights = columns[kept], weights[kept]
        objective = self._matrix.loss(columns, weights) + lam * np.abs(weights).sum()
        dual = np.clip(dual, 0, self._matrix.row_weights)
        lower_bound = dual.sum() * lam / max(lam, np.abs(self._matrix.prices(dual)).max())
        convergence = certify(self._unit * objective, self._unit * lower_bound, TOLERANCE, pivots)
        return L1Solution(columns, weights, convergence, solver)


@dataclass(frozen=True)
class _Point:
    alpha: Floats
    loss: float
    norm: float

    @classmethod
    def at(cls, matrix: MarginMatrix, alpha: Floats) -> "_Point":
        used = np.flatnonzero(alpha)
        return cls(alpha, matrix.loss(used, alpha[used]), float(np.abs(alpha).sum()))


def solve_l1_ball(matrix: MarginMatrix, budget: float, solver: str = "fast") -> L1Solution:
    """The least loss subject to ‖α‖₁ ≤ budget, through the penalised program.

    The least loss is convex and piecewise linear in the budget, and each λ finds the corner where its slope passes −λ.
    So two corners that enclose the budget are drawn together until they are neighbours, and the answer lies between.
    The gap is relative to the summed loss, or to the mean weight if that is more: the optimum may be 0.
    """
    unit = float(matrix.row_weights.mean())
    if solver == "cvxpy":
        from goodsim.solvers import reference

        answer = reference.l1_ball(matrix.whole(), budget, matrix.row_weights / unit)
        used = np.flatnonzero(answer.value)
        return L1Solution(
            used, answer.value[used], replace(answer.convergence, objective=unit * answer.objective), solver
        )
    path, lower_bound, pivots = L1HingePath(matrix, solver), 0.0, 0
    solvers: set[str] = set()
    inside = best = _Point.at(matrix, np.zeros(matrix.shape[1]))
    outside: _Point | None = None
    lam = inside.loss / budget
    for _ in range(_MOST_SOLVES):
        solution, alpha = path.solve(lam), np.zeros(matrix.shape[1])
        alpha[solution.columns] = solution.weights
        report, corner = solution.convergence, _Point.at(matrix, alpha)
        pivots, solvers = pivots + report.iterations, solvers | {solution.solver}
        lower_bound = max(lower_bound, report.objective * (1 - report.gap) - lam * budget)  # weak duality
        inside, outside = (corner, outside) if corner.norm <= budget else (inside, corner)
        if outside is None:
            best, next_lam = inside, lam / 4
        else:
            share = (budget - inside.norm) / (outside.norm - inside.norm)
            best = _Point.at(matrix, inside.alpha + share * (outside.alpha - inside.alpha))
            next_lam = (inside.loss - outside.loss) / (outside.norm - inside.norm)
        gap = max(0.0, best.loss - lower_bound) / max(best.loss, unit)
        if gap <= _TARGET_GAP or next_lam <= 0 or next_lam == lam:
            break
        lam = next_lam
    used = np.flatnonzero(best.alpha)
    convergence = Convergence(best.loss, gap, gap <= TOLERANCE, pivots)
    return L1Solution(used, best.alpha[used], convergence, "+".join(sorted(solvers)))
