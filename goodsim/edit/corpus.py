"""Strings, token lists or trees as numbers, ready for the alignment kernels."""

import unicodedata
from collections.abc import Iterable, Sequence
from copy import copy
from itertools import chain
from typing import Any, TypeAlias

import numpy as np

from goodsim.edit.averaged import align_averaged
from goodsim.edit.costs import unit_costs
from goodsim.edit.levenshtein import SHORT, align, align_short
from goodsim.edit.scripts import Scripts
from goodsim.edit.trees import Tree
from goodsim.edit.weighted import cheapest_prices
from goodsim.edit.zhang_shasha import align_trees
from goodsim.support.arrays import Floats, Ints
from goodsim.support.errors import InputError, TooLargeError
from goodsim.support.memory import require_memory

MAX_LENGTH = 10_000
MAX_KEYROOT_NODES = 50_000  # a pair of trees costs the product of theirs
_NO_OPERATIONS = np.empty(0, np.uint32)
MAX_SYMBOLS = 2**16 - 1  # an operation's number must fit 32 bits
Symbol: TypeAlias = str | int


class Corpus:
    """Items over `alphabet`, whose symbols are numbered from 1. Symbols not in `known` are added after them."""

    def __init__(self, items: Iterable[Any], known: Sequence[Symbol] = (), longest: int = MAX_LENGTH) -> None:
        items = list(items)
        self.holds_trees = isinstance(items[0], Tree)
        for index, item in enumerate(items):
            if isinstance(item, Tree) != self.holds_trees:
                raise InputError(
                    f"Item {index}: trees and other items are mixed. Read every tree with goodsim.parse_tree."
                )
        sequences = [_as_sequence(item, index, longest) for index, item in enumerate(items)]
        new = set(chain.from_iterable(sequences)) - set(known)
        self.alphabet = [*known, *sorted(new, key=lambda symbol: (isinstance(symbol, str), symbol))]
        self.width = len(self.alphabet) + 1
        numbers = {symbol: number for number, symbol in enumerate(self.alphabet, 1)}
        self.lengths = np.fromiter(map(len, sequences), np.int64, len(sequences))
        self.starts, self._longest = np.concatenate([[0], np.cumsum(self.lengths)]), int(self.lengths.max())
        self.symbols = np.fromiter(map(numbers.__getitem__, chain.from_iterable(sequences)), np.uint32, self.starts[-1])
        self._leftmost, self._is_keyroot = np.zeros(0, np.uint32), np.zeros(len(self.symbols), bool)
        if self.holds_trees:
            self._index_trees(items)

    def __len__(self) -> int:
        return len(self.lengths)

    def followed_by(self, items: Iterable[Any]) -> "Corpus":
        """These items and then further ones, of which only the latter are encoded anew."""
        both = copy(more := Corpus(items, self.alphabet))
        if more.holds_trees != self.holds_trees:
            raise InputError("Trees and other items are mixed. Read every tree with goodsim.parse_tree.")
        for name in ("symbols", "lengths", "_leftmost", "_is_keyroot"):
            setattr(both, name, np.concatenate([getattr(self, name), getattr(more, name)]))
        both.starts = np.append(self.starts, self.starts[-1] + more.starts[1:])
        both._longest = max(self._longest, more._longest)
        return both

    @property
    def content(self) -> tuple[Any, ...]:
        """All that alignments depend on."""
        return self.symbols, self.starts, self.width, self._leftmost

    def distances(self, first: Ints, second: Ints) -> Ints:
        """The unit-cost edit distance of each pair."""
        if self.holds_trees:
            return self.weighted_distances(first, second, unit_costs(self.width)).astype(np.int64)
        distances = np.empty(len(first), np.uint64)
        align(self.symbols, self.starts, first, second, self.width, distances, _NO_OPERATIONS)
        return distances.view(np.int64)

    def distance_table(self, rows: Ints, columns: Ints) -> Ints:
        return self.distances(*all_pairs(rows, columns)).reshape(len(rows), len(columns))

    def weighted_distances(self, first: Ints, second: Ints, costs: Floats) -> Floats:
        """The price of each pair's cheapest script."""
        if self.holds_trees:
            return self._align_trees(first, second, costs, np.empty(0, np.uint64), _NO_OPERATIONS)
        return cheapest_prices(self.symbols, self.starts, first, second, costs)

    def scripts(self, first: Ints, second: Ints) -> Scripts:
        """The shortest script from `first[p]` to `second[p]`, for each p."""
        if self.width > MAX_SYMBOLS:
            raise TooLargeError(f"{self.width - 1} symbols are too many for edit costs. Merge the rare ones.")
        room = int(self.lengths[first].sum() + self.lengths[second].sum()) + 1
        require_memory(4 * room, f"Aligning {len(first)} pairs", "Lower n_partners, or use fewer items.")
        starts, operations = np.zeros(len(first) + 1, np.uint64), np.empty(room, np.uint32)
        if self.holds_trees:
            self._align_trees(first, second, unit_costs(self.width), starts[1:], operations)
        else:
            aligner = align_short if self._longest <= SHORT else align
            aligner(self.symbols, self.starts, first, second, self.width, starts[1:], operations)
        return Scripts(starts, operations[: starts[-1]], self.width)

    def mean_scripts(self, first: Ints, second: Ints) -> Scripts:
        """The mean of all the shortest scripts of each pair of sequences."""
        if self.holds_trees:
            raise InputError('The items are trees, and scripts="all" reads sequences. Use scripts="one".')
        entries = np.minimum(self.width**2, 2 * (self.lengths[first] + self.lengths[second])).sum()
        needed = 20 * self._longest**2 + 8 * self.width**2 + 24 * int(entries)
        require_memory(needed, f"Averaging the scripts of {len(first)} pairs", 'Use scripts="one".')
        starts, operations, shares = align_averaged(self.symbols, self.starts, first, second, self.width)
        return Scripts(starts, operations, self.width, shares)

    def _align_trees(self, first: Ints, second: Ints, costs: Floats, ends: Ints, operations: Ints) -> Floats:
        require_memory(16 * self._longest**2, "Aligning the largest trees", "Prune them.")
        distances, shape = np.empty(len(first)), (self._leftmost, self._is_keyroot)
        align_trees(self.symbols, *shape, self.starts, first, second, costs, distances, ends, operations)
        return distances

    def _index_trees(self, trees: list[Tree]) -> None:
        sizes = np.fromiter(chain.from_iterable(tree.sizes for tree in trees), np.int64, len(self.symbols))
        first_nodes = np.arange(len(sizes)) - sizes + 1
        self._leftmost = (first_nodes - np.repeat(self.starts[:-1], self.lengths)).astype(np.uint32)
        # A keyroot is the highest node that starts at its first leaf.
        self._is_keyroot[len(sizes) - 1 - np.unique(first_nodes[::-1], return_index=True)[1]] = True
        work = np.add.reduceat(sizes * self._is_keyroot, self.starts[:-1])
        if work.max() > MAX_KEYROOT_NODES:
            raise TooLargeError(
                f"Item {work.argmax()}: the subtrees that its alignment visits hold {work.max()} nodes, and the limit "
                f"is {MAX_KEYROOT_NODES}. Prune it, or write each node's largest child first."
            )


def normalised(token: Any) -> Symbol:
    return unicodedata.normalize("NFC", str(token)) if isinstance(token, str) else int(token)


def all_pairs(rows: Ints, columns: Ints) -> tuple[Ints, Ints]:
    return np.repeat(rows, len(columns)), np.tile(columns, len(rows))


def _as_sequence(item: Any, index: int, longest: int) -> Sequence[Symbol]:
    sequence: Sequence[Symbol]
    if isinstance(item, str):
        sequence = unicodedata.normalize("NFC", item)
    elif isinstance(item, list | tuple | np.ndarray) and all(
        isinstance(token, str | int | np.integer) for token in item
    ):
        sequence = list(map(normalised, item))
    elif isinstance(item, Tree):
        sequence = item.labels
    else:
        raise InputError(
            f"Item {index}: {item!r:.60} is not a string, a tree or a list of tokens (strings or whole numbers). "
            "Mend it or leave it out."
        )
    if len(sequence) > longest:
        raise TooLargeError(
            f"Item {index} has {len(sequence)} symbols, and the limit is {longest}. Shorten or split it."
        )
    return sequence
