"""What edit similarities share: a learned or given distance as a similarity, and showing the cost of each edit."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from goodsim.edit.corpus import Corpus, all_pairs
from goodsim.edit.trees import Tree
from goodsim.explanations import Legend, aligned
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


class ShowsEditCosts:
    costs_: Floats
    alphabet_: list[Any]

    def explanation(self, legend: Legend, linear: Any) -> Iterator[str]:
        costs, alphabet, count = self.costs_, self.alphabet_, np.count_nonzero(self.costs_)

        def operation(source: int, target: int) -> str:
            old, new = (
                f'"{alphabet[at - 1]}"' if alphabet[at - 1] != "" else "an unnamed node" for at in (source, target)
            )
            return f"insert {new}" if not source else f"delete {old}" if not target else f"{old} -> {new}"

        order = np.argsort(-costs, axis=None, kind="stable")[: min(legend.top, count)]
        yield f"The {len(order)} highest of {count} edit costs above 0. A costly edit parts the classes."
        yield from aligned(
            [["cost", "edit"], *([f"{costs.flat[at]:.4g}", operation(*divmod(int(at), len(costs)))] for at in order)]
        )

    def cost_table(self, items: Any, count: int) -> dict[str, Any]:
        """For a run's record: the costs among the symbols that are commonest in the items."""
        uses = Counter(symbol for item in items for symbol in (item.labels if isinstance(item, Tree) else item))
        shown = np.sort(np.argsort([-uses[symbol] for symbol in self.alphabet_], kind="stable")[:count])
        rows = np.append(0, shown + 1)
        values = self.costs_[np.ix_(rows, rows)].round(3).tolist()
        return {"symbols": [self.alphabet_[index] for index in shown], "values": values}
