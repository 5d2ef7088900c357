"""Strings and token lists as numbers, ready for the alignment kernel."""

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, TypeAlias

import numpy as np

from goodsim.edit.levenshtein import align
from goodsim.edit.scripts import Scripts
from goodsim.support.arrays import Ints
from goodsim.support.errors import InputError, TooLargeError
from goodsim.support.memory import require_memory

MAX_LENGTH = 10_000
MAX_SYMBOLS = 2**16 - 1  # an operation's number must fit 32 bits
Symbol: TypeAlias = str | int


class Corpus:
    """Sequences over `alphabet`, whose symbols are numbered from 1. Symbols not in `known` are added after them."""

    def __init__(self, items: Iterable[Any], known: Sequence[Symbol] = ()) -> None:
        sequences = [_as_sequence(item, index) for index, item in enumerate(items)]
        flat = list(chain.from_iterable(sequences))
        self.alphabet = [*known, *sorted(set(flat) - set(known), key=lambda symbol: (isinstance(symbol, str), symbol))]
        self.width = len(self.alphabet) + 1
        numbers = {symbol: number for number, symbol in enumerate(self.alphabet, 1)}
        self.symbols = np.fromiter(map(numbers.__getitem__, flat), np.uint32, len(flat))
        self.lengths = np.fromiter(map(len, sequences), np.int64, len(sequences))
        self.starts = np.concatenate([[0], np.cumsum(self.lengths)])

    def __len__(self) -> int:
        return len(self.lengths)

    @property
    def content(self) -> tuple[Any, ...]:
        """All that alignments depend on."""
        return self.symbols, self.starts, self.width

    def distances(self, first: Ints, second: Ints) -> Ints:
        """The unit-cost edit distance of each pair."""
        distances = np.empty(len(first), np.uint64)
        self._align(first, second, distances, np.empty(0, np.uint32))
        return distances.view(np.int64)

    def distance_table(self, rows: Ints, columns: Ints) -> Ints:
        return self.distances(*all_pairs(rows, columns)).reshape(len(rows), len(columns))

    def scripts(self, first: Ints, second: Ints) -> Scripts:
        """The shortest script from `first[p]` to `second[p]`, for each p."""
        if self.width > MAX_SYMBOLS:
            raise TooLargeError(f"{self.width - 1} symbols are too many for edit costs. Merge the rare ones.")
        room = int(self.lengths[first].sum() + self.lengths[second].sum()) + 1
        require_memory(4 * room, f"Aligning {len(first)} pairs", "Lower n_partners, or use fewer items.")
        starts, operations = np.zeros(len(first) + 1, np.uint64), np.empty(room, np.uint32)
        self._align(first, second, starts[1:], operations)
        return Scripts(starts, operations[: starts[-1]], self.width)

    def _align(self, first: Ints, second: Ints, ends: Ints, operations: Ints) -> None:
        align(self.symbols, self.starts, first, second, self.width, ends, operations)


def all_pairs(rows: Ints, columns: Ints) -> tuple[Ints, Ints]:
    return np.repeat(rows, len(columns)), np.tile(columns, len(rows))


def _as_sequence(item: Any, index: int) -> Sequence[Symbol]:
    sequence: Sequence[Symbol]
    if isinstance(item, str):
        sequence = unicodedata.normalize("NFC", item)
    elif isinstance(item, list | tuple | np.ndarray) and all(
        isinstance(token, str | int | np.integer) for token in item
    ):
        sequence = [
            unicodedata.normalize("NFC", str(token)) if isinstance(token, str) else int(token) for token in item
        ]
    else:
        raise InputError(
            f"Item {index}: {item!r:.60} is not a string or a list of tokens (strings or whole numbers). "
            "Mend it or leave it out."
        )
    if len(sequence) > MAX_LENGTH:
        raise TooLargeError(
            f"Item {index} has {len(sequence)} symbols, and the limit is {MAX_LENGTH}. Shorten or split it."
        )
    return sequence
