"""Exact search of a list under any fitted similarity, in bounded memory.

Items are ranked by closeness: minus the distance for an edit similarity, whose K is flat far out, and else K.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn.frozen import FrozenEstimator

from goodsim.edit.context import profile
from goodsim.edit.corpus import all_pairs
from goodsim.edit.trie import Trie
from goodsim.similarities.base import Fitted
from goodsim.similarities.distance import EditDistance
from goodsim.support.arrays import Floats, Ints, dense, row_blocks
from goodsim.support.errors import InputError

_SCORES_AT_ONCE, _ITEMS_AT_ONCE = 1 << 24, 1 << 15
#: A trie gains nothing on longer items, or on fewer for each one wanted. Its costs grow with the alphabet's square.
_FEWEST_FOR_TRIE, _LONGEST_FOR_TRIE, _WIDEST_FOR_TRIE = 2000, 40, 2000
_DIGITS, _SLACK = 9, 1e-7  # so that the order of a sum breaks no tie
_GROWTH = 1.3


class Index:
    """A list that is ready for many searches. `prepare` makes the kind that suits the similarity."""

    def __init__(self, similarity: Any, items: Any) -> None:
        self.similarity, self.items = similarity, items

    def __len__(self) -> int:
        return len(self.items)

    def search(self, queries: Any, k: int, progress: Callable[[int], None] | None = None) -> tuple[Floats, Ints]:
        """The closeness and the places of each query's k best items. Of equally close ones, the earlier comes first."""
        k = min(k, len(self))
        scores, indices = np.empty((len(queries), k)), np.empty((len(queries), k), np.int64)
        for row, (places, found) in enumerate(self.near(queries, k)):
            kept = np.flatnonzero(found >= np.partition(found, -k)[-k])
            best = kept[np.lexsort((places[kept], -found[kept]))[:k]]
            scores[row], indices[row] = found[best], places[best]
            if progress:
                progress(row + 1)
        return scores, indices

    def near(self, queries: Any, k: int = 0, wanted: list[Ints] | None = None) -> Iterator[tuple[Ints, Floats]]:
        """For each query, the places and closeness of all items as close as its k best or its `wanted`, or of more."""
        places = np.arange(len(self))
        for block in row_blocks(len(queries), len(self), _SCORES_AT_ONCE):
            yield from ((places, row) for row in _checked(self._table(queries[block])))

    def _table(self, queries: Any) -> Floats:
        parts = (self.items[block] for block in row_blocks(len(self), 1, _ITEMS_AT_ONCE))
        return np.hstack([dense(self.similarity.pairwise(queries, part)) for part in parts])


class _Factored(Index):
    def __init__(self, similarity: Any, items: Any) -> None:
        super().__init__(similarity, items)
        self._right = similarity.factors(items[:1], items)[1].T

    def _table(self, queries: Any) -> Floats:
        return dense(self.similarity.factors(queries, self.items[:1])[0] @ self._right)


class _Edits(Index):
    """No script is cheaper than the cheapest, so a trie can rule items out. Those that remain are priced in full."""

    def __init__(self, similarity: EditDistance, items: Any) -> None:
        super().__init__(similarity, items)
        self._corpus = corpus = similarity.corpus_of(items)
        suits_trie = len(corpus) >= _FEWEST_FOR_TRIE and corpus.lengths.mean() <= _LONGEST_FOR_TRIE
        suits_trie &= not corpus.holds_trees and corpus.width <= _WIDEST_FOR_TRIE
        self._trie = Trie(corpus) if suits_trie and similarity.least_costs(corpus.width) is not None else None

    def near(self, queries: Any, k: int = 0, wanted: list[Ints] | None = None) -> Iterator[tuple[Ints, Floats]]:
        corpus, everything = self._corpus.followed_by(queries), np.arange(len(self))
        measure = self.similarity.measure_on(corpus)
        costs = self.similarity.least_costs(corpus.width) if self._trie else None
        for row in range(len(queries)):
            query = len(self) + row
            distances = partial(_distances_from, measure, query)
            if self._trie is None or costs is None or len(self) < k * _FEWEST_FOR_TRIE:
                yield everything, -distances(everything)
                continue
            symbols = corpus.symbols[corpus.starts[query] : corpus.starts[query + 1]]
            within = partial(self._trie.within, symbols, profile(symbols, costs))
            radius = 0.0 if wanted is None else distances(wanted[row]).max()
            places, beyond = within(radius + _SLACK)
            while len(places) < k:
                places, beyond = within(radius := max(beyond, _GROWTH * radius) + _SLACK)
            found = distances(places)
            if k and (last := np.partition(found, k - 1)[k - 1]) + _SLACK >= beyond:
                found = distances(places := within(last + _SLACK)[0])
            yield places, -found


def _distances_from(measure: Callable[[Ints, Ints], Floats], query: int, places: Ints) -> Floats:
    return measure(*all_pairs(np.array([query]), places)).round(_DIGITS)


def prepare(similarity: Any, items: Any) -> Index:
    similarity = unwrapped(similarity)
    if isinstance(similarity, EditDistance):
        return _Edits(similarity, items)
    return (_Factored if hasattr(similarity, "factors") else Index)(similarity, items)


def paired_closeness(similarity: Any, items: Any, pairs: Ints) -> Floats:
    """Of the second item of each pair to its first, as a search for the first would find it."""
    similarity, (first, second) = unwrapped(similarity), pairs.T
    if isinstance(similarity, EditDistance):
        return -similarity.measure_on(similarity.corpus_of(items))(first.copy(), second.copy()).round(_DIGITS)
    found = np.empty(len(pairs))
    if hasattr(similarity, "factors"):
        left, right = similarity.factors(items, items)
        for block in row_blocks(len(pairs), 1, 64):
            found[block] = (left[first[block]] @ right[second[block]].T).diagonal()
        return _checked(found)
    order = np.argsort(first, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(first[order])) + 1):
        found[rows] = dense(similarity.pairwise(items[first[rows[:1]]], items[second[rows]]))[0]
    return _checked(found)


def searchable(model: Any) -> Any:
    """A model's similarity, if it has one that compares two new items. A given matrix does not."""
    similarity = getattr(model, "similarity_", None)
    return similarity if hasattr(similarity, "pairwise") and not getattr(similarity, "reads_columns", False) else None


def unwrapped(similarity: Any) -> Any:
    while isinstance(similarity, Fitted | FrozenEstimator):
        similarity = similarity.estimator
    return similarity


def _checked(scores: Floats) -> Floats:
    if np.isnan(scores).any():
        raise InputError("The similarity gave NaN, so its items have no order. Make it a number for every pair.")
    return scores
