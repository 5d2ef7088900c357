"""Which rows are copies of each other: equal ones, and long sequences that are nearly identical."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from goodsim.edit.corpus import Corpus
from goodsim.support.arrays import BLOCK_ENTRIES, Ints

#: Sequences of at least this many symbols are copies if one edit in every ten of the longer turns it into the other.
SHORTEST, _SYMBOLS_PER_EDIT = 20, 10
#: Fewer distinct rows than this are too few to hold some out.
FEW_DISTINCT = 40
_LARGE_SHARE = 0.1
_LONGEST_WORD, _HASH_BITS, _MIXER = 8, 22, np.uint64(0x9E3779B97F4A7C15)


def copies_of(X: Any) -> Ints:
    """A number for each row, in order of first appearance. Copies share one, and so do copies of copies."""
    items = _entries(X)
    codes = equal_rows(items)
    if sparse.issparse(items) or items.ndim > 1:
        return codes
    distinct = items[np.unique(codes, return_index=True)[1]]
    long = np.flatnonzero([_is_sequence(item) and len(item) >= SHORTEST for item in distinct])
    if len(long) < 2:
        return codes
    return joined(len(distinct), long, long[_first_of_family(distinct[long])])[codes]


def equal_rows(X: Any) -> Ints:
    """A number for each row, in order of first appearance, which equal rows share."""
    seen: dict[Hashable, int] = {}
    return np.array([seen.setdefault(key, len(seen)) for key in _keys(_entries(X))], dtype=int)


def joined(n: int, first: Ints, second: Ints) -> Ints:
    """A number for each of n things, in order of first appearance, once each `first[p]` is joined to `second[p]`."""
    links = sparse.coo_array((np.ones(len(first), bool), (first, second)), shape=(n, n))
    return connected_components(links, directed=False)[1]


def _entries(X: Any) -> Any:
    if sparse.issparse(X):
        return X
    if not isinstance(X, list | tuple):
        array = np.asarray(X)
        return array[:, 0] if array.shape[1:] == (1,) and array.dtype.kind in "OU" else array
    rows = np.fromiter(X, dtype=object)
    is_table = all(isinstance(row, list | tuple | np.ndarray) and np.shape(row) == np.shape(X[0]) for row in rows)
    return np.asarray(X) if is_table else rows


def _keys(X: Any) -> Iterable[Hashable]:
    if sparse.issparse(X):
        rows = sparse.lil_array(X)
        return map(repr, zip(rows.rows, rows.data, strict=True))
    if X.dtype.kind in "biuf":
        return map(bytes, np.ascontiguousarray(X + 0.0).reshape(len(X), -1))  # adding 0 turns −0 into 0
    return map(_key, X)


def _key(item: Any) -> Hashable:
    if isinstance(item, np.ndarray):  # whose repr leaves values out
        return (item + 0.0).tobytes() if item.dtype.kind in "biuf" else repr(item.tolist())
    return repr(item)


def _is_sequence(item: Any) -> bool:
    is_list = isinstance(item, list | tuple) or (isinstance(item, np.ndarray) and item.ndim == 1)
    return isinstance(item, str) or (is_list and all(isinstance(token, str | int | np.integer) for token in item))


def _first_of_family(sequences: np.ndarray) -> Ints:
    """For each sequence, the first that a chain of copies leads to. No pair is missed.

    Cut a sequence into words. An edit spoils one word at most, so a copy holds all but a few of them. Only such pairs
    are aligned.
    """
    corpus = Corpus(sequences, longest=np.iinfo(int).max)
    n, lengths = len(corpus), corpus.lengths
    most_edits = lengths // (_SYMBOLS_PER_EDIT - 1)  # those to the longest possible copy
    word_lengths = np.minimum(_LONGEST_WORD, lengths // (most_edits + 1))
    families: Ints = np.arange(n)
    is_done, anchor = np.zeros(n, bool), None
    for word_length in np.unique(word_lengths).tolist():
        (cut, holders), size = _words(corpus, word_length), 1
        waiting: Ints = np.flatnonzero(word_lengths == word_length)
        while len(waiting):
            block, waiting = waiting[:size], waiting[size:]
            shared = (cut[block] @ holders).tocoo()
            first, second = block[shared.row], shared.col.astype(int)
            edits = np.maximum(lengths[first], lengths[second]) // _SYMBOLS_PER_EDIT
            may_match = (shared.data >= lengths[first] // word_length - edits) & ~is_done[second]
            may_match &= (families[first] != families[second]) & (abs(lengths[first] - lengths[second]) <= edits)
            first, second, edits = first[may_match], second[may_match], edits[may_match]
            if len(first):
                match = corpus.distances(first, second) <= edits
                families = joined(n, families[first[match]], families[second[match]])[families]
            is_done[block], size = True, max(1, min(2 * size, size * BLOCK_ENTRIES // (shared.nnz + 1)))
            if anchor is None and (sizes := np.bincount(families)).max() > n * _LARGE_SHARE:
                anchor = (families == sizes.argmax()).argmax()
            if anchor is not None:  # one large family need not search: the others find their copies in it
                waiting = waiting[families[waiting] != families[anchor]]
    _, firsts, members = np.unique(families, return_index=True, return_inverse=True)
    return firsts[members]


def _words(corpus: Corpus, length: int) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Sequences × the words that each is cut into, and words × the sequences that hold them anywhere."""
    hashes = np.zeros(len(corpus.symbols) - length + 1, np.uint64)
    for offset in range(length):
        hashes = (hashes + corpus.symbols[offset : offset + len(hashes)]) * _MIXER
    words = (hashes >> np.uint64(64 - _HASH_BITS)).astype(np.int32)
    owners = np.repeat(np.arange(len(corpus), dtype=np.int32), corpus.lengths)[: len(words)]
    places = np.arange(len(words)) - corpus.starts[owners]
    is_whole = places + length <= corpus.lengths[owners]
    is_cut, shape = is_whole & (places % length == 0), (len(corpus), 2**_HASH_BITS)
    cut = sparse.csr_array((np.ones(is_cut.sum(), np.int32), (owners[is_cut], words[is_cut])), shape)
    holders = sparse.csr_array((np.ones(is_whole.sum(), bool), (words[is_whole], owners[is_whole])), shape[::-1])
    return cut, holders.astype(np.int32)
