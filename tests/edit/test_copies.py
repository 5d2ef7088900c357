"""Which rows count as copies."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance.Levenshtein import distance
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from goodsim.edit.copies import copies_of


def mutant(rng, sequence, alphabet, n_edits):
    symbols = list(sequence)
    for _ in range(n_edits):
        at = rng.integers(len(symbols))
        symbols[at : at + rng.integers(2)] = rng.choice(list(alphabet), rng.integers(2))
    return "".join(symbols)


@given(st.integers(0, 10**6), st.sampled_from(["ab", "ACGT", "ACDEFGHIKLMNPQRSTVWY"]), st.integers(1, 8))
def test_families_are_those_of_aligning_every_pair(seed, alphabet, n_ancestors):
    rng = np.random.default_rng(seed)
    items = ["".join(rng.choice(list(alphabet), rng.integers(17, 90))) for _ in range(n_ancestors)]
    for _ in range(40):
        parent = items[rng.integers(len(items))]
        items.append(mutant(rng, parent, alphabet, rng.integers(len(parent) // 4)))
    items = list(rng.permutation(items).tolist())
    are_copies = [
        [a == b or (min(len(a), len(b)) >= 20 and 10 * distance(a, b) <= max(len(a), len(b))) for b in items]
        for a in items
    ]
    assert copies_of(items).tolist() == connected_components(np.array(are_copies))[1].tolist()


@pytest.mark.parametrize("form", [np.array, np.ndarray.tolist, pd.DataFrame, sparse.csr_array])
def test_rows_of_numbers_are_copies_only_if_equal(form):
    rows = np.zeros((4, 30), int)
    rows[1, 0] = rows[3, 0] = 1
    assert copies_of(form(rows)).tolist() == [0, 1, 0, 1]


def test_lists_of_tokens_may_be_near_copies_and_long_series_are_compared_whole():
    words = [f"word{number}" for number in range(30)]
    assert copies_of([words, words[1:], words[::-1], words[:10], words[:9]]).tolist() == [0, 0, 1, 2, 3]
    series = [np.zeros((5000, 1)), np.zeros((5000, 1)), -np.zeros((5000, 1)), np.zeros((10, 1))]
    series[1][2500] = 1
    assert copies_of(series).tolist() == [0, 1, 0, 2]
