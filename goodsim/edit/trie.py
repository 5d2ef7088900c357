"""The sequences of a list that a query can reach for a given cost, found in a trie (Shang and Merrett, 1996).

Sequences with one prefix share the rows of the edit table for it. No cost is negative, so a prefix whose whole row is
too dear rules out all that begin with it.
"""

from itertools import pairwise

import numpy as np

from goodsim.edit.corpus import Corpus
from goodsim.support.arrays import Floats, Ints
from goodsim.support.compiled import scalar_kernel


class Trie:
    """Its nodes are in preorder, so that a search runs through flat arrays and skips what it rules out."""

    def __init__(self, corpus: Corpus) -> None:
        packed, ends = corpus.symbols.tobytes(), (corpus.symbols.itemsize * corpus.starts).tolist()
        keys = [packed[start:stop] for start, stop in pairwise(ends)]
        self._order = np.array(sorted(range(len(keys)), key=keys.__getitem__))
        self._depth = int(corpus.lengths.max())
        self._nodes = _nodes(corpus.symbols, corpus.starts, self._order, self._depth)

    def within(self, query: Ints, profile: tuple[Floats, Floats, Floats], radius: float) -> tuple[Ints, float]:
        """The items whose cheapest script costs at most `radius`, and a cost that all others reach or pass."""
        ranks, beyond = _within(*self._nodes, self._depth, query, *profile, radius)
        return self._order[ranks], beyond


@scalar_kernel
def _nodes(symbols: Ints, starts: Ints, order: Ints, longest: int) -> tuple[Ints, Ints, Ints, Ints]:
    """Each node's symbol, its depth, the first node after its subtree, and the rank of its first item."""
    room = len(symbols) + 2
    labels, depths = np.zeros(room, np.uint32), np.zeros(room, np.uint16)
    skips, firsts = np.zeros(room, np.uint32), np.zeros(room, np.uint32)
    path, depth, count = np.zeros(longest + 1, np.int64), 0, 1
    for rank in range(len(order)):
        item, shared = symbols[starts[order[rank]] : starts[order[rank] + 1]], 0
        while shared < min(depth, len(item)) and labels[path[shared + 1]] == item[shared]:
            shared += 1
        for level in range(shared + 1, depth + 1):
            skips[path[level]] = count
        for level in range(shared + 1, len(item) + 1):
            labels[count], depths[count], firsts[count], path[level] = item[level - 1], level, rank, count
            count += 1
        depth = len(item)
    for level in range(depth + 1):
        skips[path[level]] = count
    firsts[count] = len(order)
    return labels[:count], depths[:count], skips[:count], firsts[: count + 1]


@scalar_kernel
def _within(
    labels: Ints, depths: Ints, skips: Ints, firsts: Ints, longest: int, query: Ints,
    changes: Floats, inserts: Floats, swaps: Floats, radius: float,
) -> tuple[Ints, float]:  # fmt: skip
    m, deletes = len(query), changes[0]
    rows, path = np.zeros((longest + 1, m + 1)), np.zeros(longest + 1, np.uint32)
    found, count, beyond, node = np.empty(firsts[-1], np.uint32), 0, np.inf, 0
    for i in range(m):
        rows[0, i + 1] = rows[0, i] + deletes[i]
    while node < len(labels):
        depth, symbol, least = np.int64(depths[node]), labels[node], 0.0
        if depth:
            path[depth], parent = symbol, path[depth - 1]
            least = cell = rows[depth, 0] = rows[depth - 1, 0] + inserts[symbol, 0]
            for i in range(m):
                fresh = min(rows[depth - 1, i] + changes[symbol, i], rows[depth - 1, i + 1] + inserts[symbol, i + 1])
                if i and query[i] == parent and query[i - 1] == symbol:
                    fresh = min(fresh, rows[depth - 2, i - 1] + swaps[i - 1])
                if i and query[i] == symbol:  # a swap that the next symbol may complete passes over this row
                    least = min(least, rows[depth - 1, i - 1] + swaps[i - 1])
                cell = rows[depth, i + 1] = min(fresh, cell + deletes[i])
                least = min(least, cell)
        if least > radius:
            beyond, node = min(beyond, least), int(np.int64(skips[node]))
            continue
        if rows[depth, m] <= radius:
            for rank in range(firsts[node], firsts[node + 1]):
                found[count] = rank
                count += 1
        elif firsts[node] < firsts[node + 1]:
            beyond = min(beyond, rows[depth, m])
        node += 1
    return found[:count], beyond
