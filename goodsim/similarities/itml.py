"""ITML: Information-Theoretic Metric Learning (Davis, Kulis, Jain, Sra and Dhillon, 2007)."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.spatial.distance import pdist
from sklearn.utils import check_random_state

from goodsim.similarities.constraints import Constraints
from goodsim.similarities.mahalanobis import MahalanobisSimilarity
from goodsim.solvers.itml import solve_itml
from goodsim.support.arrays import Bools, Floats, Ints
from goodsim.support.errors import InputError
from goodsim.support.memory import memory_limit, require_memory
from goodsim.support.reuse import remembered
from goodsim.support.validation import encode_labels, require_positive

_ROWS_FOR_PERCENTILES = 2000


@dataclass
class _Constraints:
    pairs: Ints
    bounds: tuple[float, float]
    last_components: Floats | None = None


class ITML(MahalanobisSimilarity):
    """The metric nearest to the Euclidean one that brings pairs of one class close and keeps other pairs apart.

    K = 1 − 2d²/max d², with the maximum over training pairs.

    Parameters
    ----------
    slack : the price of a broken bound (the paper's γ). Small values stay near the Euclidean metric.
    n_pairs : how many random pairs to draw; None draws as many as there are rows. Pairs of equal rows are left out.
    bounds : (upper for similar pairs, lower for dissimilar ones), on squared distances. None takes the 5th and 95th
        percentile of those between distinct training rows (at most 2,000 rows, drawn at random).
    tol, max_iter : the relative duality gap at which to stop, and the most Newton steps.
    random_state : seeds the pairs, and the rows for the percentiles.

    Attributes
    ----------
    components_ : the linear map, which `transform` applies.
    pairs_, bounds_ : the pairs and bounds that were used.
    convergence_ : objective, relative gap and whether it converged.

    Examples
    --------
    >>> X, y = [[0, 0], [0, 4], [0, 9], [1, 1], [1, 5], [1, 8]], list("aaabbb")  # only the first column tells
    >>> first, second = (ITML(n_pairs=30).fit(X, y).components_ ** 2).sum(axis=0)
    >>> bool(first > 10 * second)
    True

    References
    ----------
    Davis, Kulis, Jain, Sra and Dhillon, "Information-theoretic metric learning", ICML 2007.
    """

    def __init__(
        self,
        slack: float = 1.0,
        *,
        n_pairs: int | None = None,
        bounds: tuple[float, float] | None = None,
        tol: float = 1e-6,
        max_iter: int = 1000,
        random_state: Any = 0,
    ) -> None:
        self.slack = slack
        self.n_pairs = n_pairs
        self.bounds = bounds
        self.tol = tol
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        self._check_parameters()
        X = self._check(X, fitting=True)
        self.classes_, codes = encode_labels(self, y, len(X))
        self._require_room_for_metric(X.shape[1])
        n_pairs, per_pair = self.n_pairs or len(X), 64 * X.shape[1] + 100
        way_out = f"Draw fewer: n_pairs={max(1, int(memory_limit() / 2 / per_pair))} would fit."
        require_memory(n_pairs * per_pair, f"ITML on {n_pairs} pairs", way_out)
        seed = int(check_random_state(self.random_state).randint(2**31))
        key = ("itml", X, codes, seed, self.n_pairs, repr(self.bounds))
        constraints = remembered(key, lambda: self._draw(X, np.random.default_rng(seed)))
        first, second = constraints.pairs.T
        return self._solve(X, constraints, codes[first] == codes[second])

    def fit_constraints(self, known: Constraints) -> Self:
        """Learn from given pairs, or from those in triplets. `Matcher` calls this."""
        self._check_parameters()
        X = self._check(known.items, fitting=True)
        self._require_room_for_metric(X.shape[1])
        pairs, same = known.as_pairs(self._euclidean(X), 1)
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31))
        differ = pairs[:, 0] != pairs[:, 1]
        return self._solve(X, _Constraints(pairs[differ], self._bounds(X, rng)), same[differ])

    def _solve(self, X: Floats, constraints: _Constraints, same: Bools) -> Self:
        self.pairs_, self.bounds_ = constraints.pairs, constraints.bounds
        first, second = self.pairs_.T
        solution = solve_itml(
            X[first] - X[second], np.where(same, 1.0, -1.0), np.where(same, *self.bounds_), float(self.slack),
            self.tol, self.max_iter, constraints.last_components,
        )  # fmt: skip
        constraints.last_components = solution.components
        self._finish(X, solution.components, solution.convergence)
        return self

    def _draw(self, X: Floats, rng: np.random.Generator) -> _Constraints:
        first = rng.integers(len(X), size=self.n_pairs or len(X))
        second = (first + rng.integers(1, len(X), size=len(first))) % len(X)
        # No metric can part equal rows.
        return _Constraints(np.column_stack([first, second])[(X[first] != X[second]).any(axis=1)], self._bounds(X, rng))

    def _bounds(self, X: Floats, rng: np.random.Generator) -> tuple[float, float]:
        if self.bounds is not None:
            return float(self.bounds[0]), float(self.bounds[1])
        distances = pdist(X[rng.permutation(len(X))[:_ROWS_FOR_PERCENTILES]], "sqeuclidean")
        near, far = np.percentile(distances[distances > 0], [5, 95]) if distances.any() else (1.0, 1.0)
        return float(near), float(far)

    def _check_parameters(self) -> None:
        require_positive(self, "slack", self.slack)
        require_positive(self, "tol", self.tol)
        require_positive(self, "max_iter", self.max_iter, integer=True)
        if self.n_pairs is not None:
            require_positive(self, "n_pairs", self.n_pairs, integer=True)
        if self.bounds is not None:
            if np.shape(self.bounds) != (2,):
                raise InputError(f"ITML: bounds={self.bounds!r} is not a pair. Give (near, far) squared distances.")
            for bound in self.bounds:
                require_positive(self, "bounds", bound)
