"""The true edit distance under a given cost matrix."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from goodsim.edit.corpus import Corpus, Symbol, normalised
from goodsim.edit.costs import widened
from goodsim.similarities.distance import DistanceSimilarity, Measure, ShowsEditCosts
from goodsim.support.arrays import Floats
from goodsim.support.errors import InputError
from goodsim.support.validation import as_items


class WeightedEdit(ShowsEditCosts, DistanceSimilarity):
    """The cost of the cheapest script, which `distances` returns, as a similarity. For strings and trees.

    K = 1 − 2d/max d, clipped to [−1, 1].

    Parameters
    ----------
    costs : `costs[i][j]` is the cost of i → j. Index 0 is the empty symbol, and index i is `alphabet[i - 1]`, as in
        GESL's `costs_`. An operation on any other symbol costs the mean of the operations of its kind.
    alphabet : the distinct symbols.

    Attributes
    ----------
    costs_, alphabet_ : the same, as an array and a list.
    max_distance_ : max d, over at most 300 evenly spaced training items.

    Examples
    --------
    >>> costs = [[0, 1, 5], [1, 0, 3], [5, 3, 0]]  # to insert or delete "a" costs 1, and "b" 5
    >>> WeightedEdit(costs, "ab").fit(["a", "b"]).distances(["ab"], ["b", "a", "aa"]).tolist()
    [[1.0, 4.0, 3.0]]

    References
    ----------
    Wagner and Fischer, "The string-to-string correction problem", Journal of the ACM, 1974.
    Zhang and Shasha, "Simple fast algorithms for the editing distance between trees and related problems", 1989.
    """

    def __init__(self, costs: ArrayLike, alphabet: Sequence[Symbol]) -> None:
        self.costs = costs
        self.alphabet = alphabet

    def fit(self, X: Any, y: Any = None) -> Self:
        self._check_parameters()
        self.costs_, self.alphabet_ = np.array(self.costs, dtype=float), list(map(normalised, self.alphabet))
        self._fit_scale(as_items(self, X, fitting=True))
        return self

    def measure_on(self, corpus: Corpus) -> Measure:
        return partial(corpus.weighted_distances, costs=widened(self.costs_, corpus.width))

    def least_costs(self, width: int) -> Floats:
        return widened(self.costs_, width)[None]

    def _check_parameters(self) -> None:
        costs, width = np.asarray(self.costs, dtype=float), len(self.alphabet) + 1
        if costs.shape != (width, width) or len(set(map(normalised, self.alphabet))) != width - 1:
            raise InputError(
                f"WeightedEdit: costs has shape {costs.shape}, for an alphabet of {width - 1}. "
                "Give distinct symbols, and a row and a column for the empty symbol and then for each of them."
            )
        if not (np.isfinite(costs) & (costs >= 0)).all():
            raise InputError("WeightedEdit: a cost is negative or not finite. Give costs of 0 or more.")
