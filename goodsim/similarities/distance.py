"""What edit similarities share: a learned or given distance as a similarity, and showing the cost of each edit."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np

from goodsim.edit.corpus import Corpus, all_pairs
from goodsim.edit.trees import Tree
from goodsim.explanations import Legend, aligned
from goodsim.similarities.base import EditSimilarity
from goodsim.support.arrays import Floats, Ints, row_blocks
from goodsim.support.validation import as_items

Measure: TypeAlias = Callable[[Ints, Ints], Floats]
_ITEMS_FOR_SCALE = 300


class EditDistance(EditSimilarity):
    """A similarity that falls as a distance between strings or trees grows."""

    #: The fitted attribute that `distances` needs.
    _learnt = "alphabet_"

    def distances(self, X: Any, landmarks: Any) -> Floats:
        """d from each item of X to each landmark."""
        rows, columns = as_items(self, X), as_items(self, landmarks)
        measure, found = self.measure_on(self.corpus_of([*rows, *columns])), np.empty((len(rows), len(columns)))
        for block in row_blocks(*found.shape):
            pairs = all_pairs(np.arange(block.start, block.stop), len(rows) + np.arange(len(columns)))
            found[block] = measure(*pairs).reshape(-1, len(columns))
        return found

    def corpus_of(self, items: Any) -> Corpus:
        self._require_fitted(self._learnt)
        return Corpus(items, getattr(self, "alphabet_", ()))

    def measure_on(self, corpus: Corpus) -> Measure:
        """A function that gives d from item `first[p]` to item `second[p]` of the corpus, for each p."""
        raise NotImplementedError

    def least_costs(self, width: int) -> Floats | None:
        """Layers of costs under which no pair's cheapest script costs more than d, if there are any."""
        return None


class DistanceSimilarity(EditDistance):
    """K = 1 − 2d/max d, clipped to [−1, 1]. The maximum is over at most 300 evenly spaced training items."""

    unit_range = True

    def pairwise(self, X: Any, landmarks: Any) -> Floats:
        return np.clip(1 - 2 * self.distances(X, landmarks) / self.max_distance_, -1, 1)

    def _fit_scale(self, items: np.ndarray) -> None:
        sample = items[:: -(-len(items) // _ITEMS_FOR_SCALE)]
        distances = self.distances(sample, sample)
        self.max_distance_ = float(distances[np.isfinite(distances)].max(initial=0)) or 1.0


class ShowsEditCosts:
    costs_: Floats
    alphabet_: list[Any]

    def explanation(self, legend: Legend, linear: Any) -> Iterator[str]:
        costs, count = self.costs_, np.count_nonzero(self.costs_)
        order = np.argsort(-costs, axis=None, kind="stable")[: min(legend.top, count)]
        yield f"The {len(order)} highest of {count} edit costs above 0. A costly edit parts the classes."
        rows = [[f"{costs.flat[at]:.4g}", edit_name(self.alphabet_, *divmod(int(at), len(costs)))] for at in order]
        yield from aligned([["cost", "edit"], *rows])

    def priced_edits(self) -> list[tuple[float, str]]:
        return priced(self.costs_, self.alphabet_)

    def cost_table(self, items: Any, count: int) -> dict[str, Any]:
        """For a run's record: the costs among the symbols that are commonest in the items."""
        uses = Counter(symbol for item in items for symbol in (item.labels if isinstance(item, Tree) else item))
        shown = np.sort(np.argsort([-uses[symbol] for symbol in self.alphabet_], kind="stable")[:count])
        rows = np.append(0, shown + 1)
        values = self.costs_[np.ix_(rows, rows)].round(3).tolist()
        return {"symbols": [self.alphabet_[index] for index in shown], "values": values}


def symbol_name(alphabet: list[Any], number: int) -> str:
    return f'"{alphabet[number - 1]}"' if alphabet[number - 1] != "" else "an unnamed node"


def edit_name(alphabet: list[Any], source: int, target: int) -> str:
    old, new = (symbol_name(alphabet, number) if number else "" for number in (source, target))
    return f"insert {new}" if not source else f"delete {old}" if not target else f"{old} -> {new}"


def priced(costs: Floats, alphabet: list[Any]) -> list[tuple[float, str]]:
    """Each edit that changes something, with its cost."""
    return [(float(cost), edit_name(alphabet, old, new)) for (old, new), cost in np.ndenumerate(costs) if old != new]
