"""Edit costs that rank each match above its rivals."""

import numpy as np
from scipy import sparse

from goodsim.edit.scripts import Scripts
from goodsim.solvers.ranking import solve_ranking
from goodsim.solvers.result import Convergence, combined
from goodsim.support.arrays import Floats, Ints

_BETA_OF_KINDS = 1e-5


def contests(triplets: Ints) -> tuple[Ints, Ints, Ints]:
    """The distinct pairs, and the `rows` and `starts` of `solve_ranking`: a contest for each match."""
    matches, which = np.unique(triplets[:, :2], axis=0, return_inverse=True)
    numbers = np.append(np.arange(len(matches)), which)
    entrants = np.vstack([matches, triplets[:, ::2]])[np.argsort(numbers, kind="stable")]
    pairs, rows = np.unique(entrants, axis=0, return_inverse=True)
    return pairs, rows.ravel(), np.append(0, np.cumsum(np.bincount(numbers)))


def ranked_costs(
    scripts: Scripts, rows: Ints, starts: Ints, beta: float, tol: float, max_steps: int
) -> tuple[Floats, Convergence]:
    """A matrix of costs for each layer of the scripts, scaled so that a match costs ln 2 on average.

    First all deletions of a layer share one cost, as do its insertions and its substitutions. Then each edit may leave
    that cost, at the price β. So an edit that training never saw costs what its kind does.
    """
    layers, olds, news = np.indices((scripts.n_layers, scripts.width, scripts.width)).reshape(3, -1)
    kinds, counts = 3 * layers + (olds == 0) + 2 * (news == 0), scripts.counts()
    used = np.intersect1d(counts.indices, np.flatnonzero(olds != news))
    counts, n_kinds = counts[:, used], 3 * scripts.n_layers
    by_kind = counts @ sparse.eye_array(n_kinds, format="csr")[kinds[used]]
    shared, first = solve_ranking(by_kind, rows, starts, np.ones(n_kinds), _BETA_OF_KINDS, tol, max_steps)
    costs = np.where(olds != news, shared[np.minimum(kinds, n_kinds - 1)], 0.0)
    costs[used], second = solve_ranking(counts, rows, starts, costs[used], beta, tol, max_steps)
    usual = float((counts @ costs[used])[rows[starts[:-1]]].mean())
    both = combined([first, second])
    report = Convergence(second.objective, both.gap, both.converged, both.iterations)
    return costs.reshape(scripts.n_layers, scripts.width, -1) * (np.log(2) / usual if usual else 1.0), report
