"""A learned or given edit distance as a similarity."""

from typing import Any

import numpy as np

from goodsim.edit.corpus import Corpus, all_pairs
from goodsim.similarities.base import EditSimilarity
from goodsim.support.arrays import Floats, Ints, row_blocks
from goodsim.support.validation import as_items

_ITEMS_FOR_SCALE = 300


class DistanceSimilarity(EditSimilarity):
    """K = 1 − 2d/max d, clipped to [−1, 1]. The maximum is over at most 300 evenly spaced training items."""

    unit_range = True
    alphabet_: list[Any]

    def distances(self, X: Any, landmarks: Any) -> Floats:
        """d from each item of X to each landmark."""
        self._require_fitted("alphabet_")
        rows, columns = as_items(self, X), as_items(self, landmarks)
        corpus = Corpus([*rows, *columns], self.alphabet_)
        found = np.empty((len(rows), len(columns)))
        for block in row_blocks(*found.shape):
            pairs = all_pairs(np.arange(block.start, block.stop), np.arange(len(rows), len(corpus)))
            found[block] = self._measure(corpus, *pairs).reshape(-1, len(columns))
        return found

    def pairwise(self, X: Any, landmarks: Any) -> Floats:
        return np.clip(1 - 2 * self.distances(X, landmarks) / self.max_distance_, -1, 1)

    def _measure(self, corpus: Corpus, first: Ints, second: Ints) -> Floats:
        raise NotImplementedError

    def _fit_scale(self, items: np.ndarray) -> None:
        sample = items[:: -(-len(items) // _ITEMS_FOR_SCALE)]
        distances = self.distances(sample, sample)
        self.max_distance_ = float(distances[np.isfinite(distances)].max(initial=0)) or 1.0
