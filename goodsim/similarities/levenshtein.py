"""The Levenshtein distance as a similarity."""

from typing import Any, Self

import numpy as np

from goodsim.edit.corpus import Corpus
from goodsim.edit.costs import unit_costs
from goodsim.similarities.distance import EditDistance, Measure
from goodsim.support.arrays import Floats, row_blocks
from goodsim.support.validation import as_items


class Levenshtein(EditDistance):
    """K = 1 − 2d/max d, clipped to [−1, 1], where d counts the fewest insertions, deletions and substitutions.

    X holds strings, token lists or trees.

    Attributes
    ----------
    max_distance_ : the largest d between training items, and at least 1.

    Examples
    --------
    >>> words = ["ring", "sing", "word"]
    >>> Levenshtein().fit(words).pairwise(["ring"], words).tolist()
    [[1.0, 0.5, -1.0]]

    References
    ----------
    Wagner and Fischer, "The string-to-string correction problem", Journal of the ACM, 1974.
    Zhang and Shasha, "Simple fast algorithms for the editing distance between trees and related problems", 1989.
    """

    unit_range = True
    _learnt = "max_distance_"

    def fit(self, X: Any, y: Any = None) -> Self:
        corpus = Corpus(as_items(self, X, fitting=True))
        by_length = np.argsort(-corpus.lengths, kind="stable")
        self.max_distance_ = 1
        for place, row in enumerate(by_length):
            # No distance exceeds the longer length, or twice that between trees.
            if corpus.lengths[row] * (1 + corpus.holds_trees) <= self.max_distance_:
                break
            self.max_distance_ = max(self.max_distance_, int(corpus.distance_table(row[None], by_length[place:]).max()))
        return self

    def pairwise(self, X: Any, landmarks: Any) -> Floats:
        found = self.distances(X, landmarks)
        for block in row_blocks(*found.shape):
            found[block] = np.maximum(1 - 2 * found[block] / self.max_distance_, -1)
        return found

    def measure_on(self, corpus: Corpus) -> Measure:
        return lambda first, second: corpus.distances(first, second).astype(float)

    def least_costs(self, width: int) -> Floats:
        return unit_costs(width)[None]
