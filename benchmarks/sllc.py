"""SLLC against cvxpy on the matrix problem, and against liblinear on the reduced one."""

import warnings
from collections.abc import Iterator
from functools import partial

import cvxpy as cp
import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from benchmarks.inputs import Inputs, grid, label
from benchmarks.rows import Race, no_worse, release
from benchmarks.timing import once, timed, within
from goodsim import SLLC
from goodsim.support.arrays import Floats
from goodsim.support.reuse import shared_work

_GAP = 1e-6
_MOST_PASSES = 100_000
_CAP = 15.0


def one_fit(inputs: Inputs) -> Iterator[Race]:
    X, y = inputs.vectors("ionosphere")
    seconds, fitted = timed(lambda: SLLC().fit(X, y))
    beta = fitted.beta_[0]
    peer_seconds, matrix = timed(lambda: _matrix_problem(X, y, beta), lambda: _matrix_problem(X[:, :3], y, beta))
    ours, theirs = (_objective(A, X, y, beta) for A in (fitted.matrix_, matrix))
    check = no_worse([ours], [theirs], _GAP, fitted.convergence_.gap)
    peer = f"{release('cvxpy')} with Clarabel, d × d"
    yield Race("SLLC, one fit", label("ionosphere", X), peer, seconds, peer_seconds, check)


def search_paths(inputs: Inputs) -> Iterator[Race]:
    for name in ("pima", "splice", "cod-rna"):
        X, y = inputs.vectors(name)
        seconds, models = timed(partial(_search, X, y))
        ours = [_objective(model.matrix_, X, y, model.beta_[0]) for model in models]
        LinearSVC(loss="hinge", tol=1).fit(X, y)
        attempts, capped = within(_CAP, partial(_liblinear, X, y, [model.beta_[0] for model in models], ours))
        last = {index: (spent, objective) for index, spent, objective in attempts}
        peer_seconds = sum(spent for spent, _ in last.values())
        gap = max(model.convergence_.gap for model in models)
        check = no_worse(ours, [objective for _, objective in last.values()], _GAP, gap)
        peer = f"liblinear ({release('scikit-learn')})"
        yield Race(f"SLLC, path of {len(models)} fits", label(name, X), peer, seconds, peer_seconds, check, capped)


def _search(X: Floats, y: Floats) -> list[SLLC]:
    with shared_work():
        return [SLLC(strength=strength, tol=_GAP).fit(X, y) for strength in grid("sllc", "strength")]


def _objective(A: Floats, X: Floats, y: Floats, beta: float) -> float:
    return float(np.maximum(0, 1 - y * (X @ (A @ (y @ X / len(y))))).mean() + beta * (A**2).sum())


def _matrix_problem(X: Floats, y: Floats, beta: float) -> Floats:
    """As the tests' oracle, but at Clarabel's own tolerances, which are looser."""
    A = cp.Variable((X.shape[1], X.shape[1]))
    losses = cp.pos(1 - cp.multiply(y, X @ (A @ (y @ X / len(y)))))
    cp.Problem(cp.Minimize(cp.mean(losses) + beta * cp.sum_squares(A))).solve(solver="CLARABEL")
    return np.asarray(A.value)


def _liblinear(X: Floats, y: Floats, betas: list[float], goals: list[float]) -> Iterator[tuple[int, float, float]]:
    """Tighten liblinear's tolerance until it reaches each goal. Only a fit's last attempt is charged to it."""
    warnings.simplefilter("ignore", ConvergenceWarning)
    centroid = y @ X / len(y)
    size = centroid @ centroid
    for index, (beta, goal) in enumerate(zip(betas, goals, strict=True)):
        for tol in 10.0 ** -np.arange(0, 9, 0.5):
            cost = size / (2 * len(y) * beta)
            svm = LinearSVC(C=cost, loss="hinge", fit_intercept=False, tol=tol, max_iter=_MOST_PASSES, random_state=0)
            seconds, _ = once(partial(svm.fit, X, y))
            objective = _objective(np.outer(svm.coef_[0], centroid / size), X, y, beta)
            yield index, seconds, objective
            if objective <= goal * (1 + _GAP) or svm.n_iter_ >= _MOST_PASSES:
                break
