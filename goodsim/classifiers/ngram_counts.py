"""The counts of the n-grams that `edit.ngrams` defines, found one length at a time so that a search shares them."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from goodsim.data.kinds import items_for
from goodsim.edit.ngrams import ngrams
from goodsim.edit.trees import Tree
from goodsim.support.arrays import Ints, Matrix
from goodsim.support.errors import InputError
from goodsim.support.reuse import remembered
from goodsim.support.validation import require_positive

SEPARATOR = "\x1f"  # between the symbols of an n-gram, as in `edit.ngrams`


class NGramCounts(TransformerMixin, BaseEstimator):
    """Strings, token lists or trees as sparse counts of their 1- to `longest`-grams. Unseen n-grams are ignored.

    Attributes
    ----------
    vocabulary_ : the column of each n-gram of the training items, in sorted order.
    """

    def __init__(self, longest: int = 3) -> None:
        self.longest = longest

    def fit(self, X: Any, y: Any = None) -> Self:
        require_positive(self, "longest", self.longest, integer=True)
        self.vocabulary_ = all_ngrams(Items.read(self, X, fitting=True), self.longest)
        return self

    def transform(self, X: Any) -> Matrix:
        check_is_fitted(self)
        return count_ngrams(Items.read(self, X), self.vocabulary_, self.longest)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(list(self.vocabulary_), dtype=object)


@dataclass(frozen=True)
class Items:
    """Items in a form that `remembered` can compare."""

    values: tuple[Hashable, ...]

    @classmethod
    def read(cls, owner: Any, X: Any, *, fitting: bool = False) -> "Items":
        items = items_for(owner, X, fitting=fitting)
        for index, item in enumerate(items):
            if not isinstance(item, Tree | Iterable):
                raise InputError(
                    f"Item {index}: {item!r:.60} is not a string, a tree or a list of tokens. Mend it or leave it out."
                )
        return cls(tuple(item if isinstance(item, str | Tree) else tuple(map(str, item)) for item in items))


def all_ngrams(items: Items, longest: int) -> dict[str, int]:
    """A column for each n-gram of the items, in sorted order."""
    names = sorted({name for runs in _runs_up_to(items, longest) for name in runs.names})
    return {name: column for column, name in enumerate(names)}


def count_ngrams(items: Items, vocabulary: dict[str, int], longest: int) -> Matrix:
    """A row for each item, and a column for each n-gram of the vocabulary."""

    def count() -> Matrix:
        total = sparse.csr_matrix((len(items.values), len(vocabulary)))
        for runs in _runs_up_to(items, longest):
            columns = np.array([vocabulary.get(name, -1) for name in runs.names], dtype=np.int32)
            known = np.flatnonzero(columns >= 0)
            part = runs.counts[:, known].tocoo()
            total += sparse.csr_matrix((part.data, (part.row, columns[known][part.col])), shape=total.shape)
        return total

    # A copy, because the caller may scale it in place.
    return remembered(("n-gram counts", items, frozenset(vocabulary.items()), longest), count).copy()


@dataclass(frozen=True)
class _Runs:
    """The n-grams of one length. Each occurrence has the row that holds it, its last position and its name's number."""

    names: list[str]
    numbers: Ints
    rows: Ints
    ends: Ints
    counts: Matrix

    @classmethod
    def counted(cls, names: list[str], numbers: Ints, rows: Ints, ends: Ints, n_rows: int) -> "_Runs":
        counts = sparse.csr_matrix((np.ones(len(rows)), (rows, numbers)), shape=(n_rows, len(names)))
        return cls(names, numbers, rows, ends, counts)


def _runs_up_to(items: Items, longest: int) -> list[_Runs]:
    found = remembered(("n-gram runs", items), lambda: [_symbols(items)])
    while len(found) < longest and found[-1].names:
        found.append(_lengthened(found[-1], found[0]))
    return found[:longest]


def _symbols(items: Items) -> _Runs:
    marked = [ngrams(item, 1) for item in items.values]
    seen: dict[str, int] = {}
    numbers = np.array([seen.setdefault(symbol, len(seen)) for symbols in marked for symbol in symbols])
    rows = np.repeat(np.arange(len(marked)), [len(symbols) for symbols in marked])
    return _Runs.counted(list(seen), numbers, rows, np.arange(len(rows)), len(marked))


def _lengthened(runs: _Runs, symbols: _Runs) -> _Runs:
    goes_on = np.append(symbols.rows, -1)[runs.ends + 1] == runs.rows
    ends, width = runs.ends[goes_on] + 1, len(symbols.names)
    pairs, numbers = np.unique(runs.numbers[goes_on] * width + symbols.numbers[ends], return_inverse=True)
    names = [runs.names[pair // width] + SEPARATOR + symbols.names[pair % width] for pair in pairs.tolist()]
    return _Runs.counted(names, numbers, runs.rows[goes_on], ends, symbols.counts.shape[0])
