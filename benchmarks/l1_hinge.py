"""The sparse linear classifier's λ path against SciPy's HiGHS, cold at each λ."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from benchmarks.inputs import CONFIG, LAMS, Inputs, label
from benchmarks.rows import Race, no_worse, release
from benchmarks.timing import once, timed, within
from goodsim import Cosine, Levenshtein, SparseLinearClassifier
from goodsim.support.arrays import Floats

_CAP = 20.0


def low_rank(inputs: Inputs) -> Iterator[Race]:
    for name in ("pima", "svmguide1"):
        X, y = inputs.vectors(name)
        left, right = Cosine().fit(X).factors(X, X)
        race = partial(
            _race, "L1 hinge path, low rank", f"KI on {label(name, X)}", Cosine(), X, y, left @ right.T, LAMS
        )
        yield race("linprog on K", partial(_on_whole, y[:, None] * left @ right.T))
        yield race("linprog on K's factors", partial(_on_factors, y[:, None] * left, right))


def full_rank(inputs: Inputs) -> Iterator[Race]:
    words, y = inputs.words("fit")
    K = Levenshtein().fit(words).pairwise(words, words)
    lams, described = CONFIG["methods"]["levenshtein"]["lams"], f"Levenshtein on words, {len(K)} landmarks"
    solve = partial(_on_whole, y[:, None] * K)
    yield _race("L1 hinge path, full rank", described, "precomputed", K, y, K, lams, "linprog on K", solve)


def _race(
    step: str, described: str, similarity: Any, X: Floats, y: Floats, K: Floats, lams: Sequence[float],
    peer: str, solve: Any,
) -> Race:  # fmt: skip
    def objective(lam: float, columns: Any, weights: Floats) -> float:
        return float(np.maximum(0, 1 - y * (K[:, columns] @ weights)).sum() + lam * np.abs(weights).sum())

    seconds, models = timed(lambda: list(SparseLinearClassifier(similarity).path(X, y, lams)))
    _on_whole(K[:20, :20], 1.0)
    solved, capped = within(_CAP, lambda: (once(partial(solve, lam)) for lam in lams))
    ours = [objective(model.lam, model.landmark_indices_, model.coef_) for model in models]
    theirs = [objective(lam, slice(None), weights) for lam, (_, weights) in zip(lams, solved, strict=False)]
    check = no_worse(ours, theirs, 1e-6, max(model.convergence_.gap for model in models))
    peer_seconds = _CAP if capped else sum(spent for spent, _ in solved)
    return Race(step, described, f"{peer} ({release('scipy')})", seconds, peer_seconds, check, capped)


def _on_whole(signed: Floats, lam: float) -> Floats:
    """The primal program, with α split into two non-negative parts."""
    n, m = signed.shape
    entries = sparse.csc_array(signed)
    constraints = sparse.hstack([-entries, entries, -sparse.eye_array(n)], format="csc")
    answer = linprog(np.append(np.full(2 * m, lam), np.ones(n)), constraints, -np.ones(n), method="highs")
    return np.asarray(answer.x[:m] - answer.x[m : 2 * m])


def _on_factors(left: Floats, right: Floats, lam: float) -> Floats:
    """The same program with free variables w = rightᵀα, so that HiGHS also gains from the low rank."""
    (n, rank), m = left.shape, len(right)
    hinges = sparse.hstack([sparse.csc_array((n, 2 * m)), -sparse.eye_array(n), sparse.csc_array(-left)])
    links = sparse.csc_array(np.hstack([right.T, -right.T, np.zeros((rank, n)), -np.eye(rank)]))
    costs = np.concatenate([np.full(2 * m, lam), np.ones(n), np.zeros(rank)])
    bounds = [(0, None)] * (2 * m + n) + [(None, None)] * rank
    answer = linprog(costs, hinges, -np.ones(n), links, np.zeros(rank), bounds, method="highs")
    return np.asarray(answer.x[:m] - answer.x[m : 2 * m])
