"""LMNN: Large Margin Nearest Neighbor (Weinberger and Saul, 2009)."""

from typing import Any, Self

import numpy as np
from sklearn.neighbors import NearestNeighbors

from goodsim.similarities.constraints import Constraints
from goodsim.similarities.mahalanobis import MahalanobisSimilarity
from goodsim.solvers.impostors import nearest_others
from goodsim.solvers.lmnn import solve_lmnn, solve_lmnn_triplets
from goodsim.support.arrays import Floats, Ints
from goodsim.support.errors import InputError
from goodsim.support.validation import encode_labels, require_positive

_MOST_FEATURES_FOR_TREE = 32
_N_RIVALS = 30


class LMNN(MahalanobisSimilarity):
    """Pull each point's target neighbours close, and push other classes a unit margin beyond them.

    K = 1 − 2d²/max d² under the learned distance d, with the maximum over training pairs.

    Parameters
    ----------
    n_neighbors : the target neighbours of a point: the nearest others of its class, or all of them in a small class.
    push : the weight of the push term, in (0, 1); the pull term has 1 − push.
    tol, max_iter : the relative fall in loss at which to stop, and the most L-BFGS steps.

    Attributes
    ----------
    components_ : the linear map, which `transform` applies.
    targets_ : each training row's target neighbours, padded with −1.
    convergence_ : loss, a (loose) bound on its relative gap, and whether it converged.

    Examples
    --------
    >>> X, y = [[0, 0], [0, 4], [0, 9], [1, 1], [1, 5], [1, 8]], list("aaabbb")  # only the first column tells
    >>> first, second = (LMNN(n_neighbors=1).fit(X, y).components_ ** 2).sum(axis=0)
    >>> bool(first > 10 * second)
    True

    References
    ----------
    Weinberger and Saul, "Distance metric learning for large margin nearest neighbor classification", JMLR, 2009.
    """

    def __init__(self, n_neighbors: int = 3, *, push: float = 0.5, tol: float = 1e-5, max_iter: int = 5000) -> None:
        self.n_neighbors = n_neighbors
        self.push = push
        self.tol = tol
        self.max_iter = max_iter

    def fit(self, X: Any, y: Any = None) -> Self:
        self._check_parameters()
        X = self._check(X, fitting=True)
        self.classes_, codes = encode_labels(self, y, len(X))
        self._require_room_for_metric(X.shape[1])
        self.targets_ = _target_neighbors(X, codes, self.n_neighbors)
        solution = solve_lmnn(X, codes, self.targets_, self.push, self.tol, self.max_iter)
        self._finish(X, solution.components, solution.convergence)
        return self

    def fit_constraints(self, known: Constraints) -> Self:
        """Learn from triplets, or from each match and the non-matches of its query. `Matcher` calls this."""
        self._check_parameters()
        X = self._check(known.items, fitting=True)
        self._require_room_for_metric(X.shape[1])
        triplets = known.as_triplets(self._euclidean(X), _N_RIVALS)
        solution = solve_lmnn_triplets(X, triplets, self.push, self.tol, self.max_iter)
        self._finish(X, solution.components, solution.convergence)
        return self

    def _check_parameters(self) -> None:
        for name in ("n_neighbors", "push", "tol", "max_iter"):
            require_positive(self, name, getattr(self, name), integer=name in ("n_neighbors", "max_iter"))
        if self.push >= 1:
            raise InputError(f"LMNN: push={self.push!r} leaves no pull. Give a number between 0 and 1.")


def _target_neighbors(X: Floats, codes: Ints, n_neighbors: int) -> Ints:
    targets = np.full((len(X), n_neighbors), -1)
    for code in np.unique(codes):
        members = np.flatnonzero(codes == code)
        if count := min(n_neighbors, len(members) - 1):
            targets[members, :count] = members[_nearest(np.ascontiguousarray(X[members]), count)]
    return targets


def _nearest(points: Floats, count: int) -> Ints:
    # Both break ties the same way on any number of threads, which scikit-learn's brute-force search does not.
    if points.shape[1] > _MOST_FEATURES_FOR_TREE:
        return nearest_others(points, count)
    return NearestNeighbors(n_neighbors=count, algorithm="kd_tree").fit(points).kneighbors(return_distance=False)
