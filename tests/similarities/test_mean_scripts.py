from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from problems import words
from rapidfuzz.distance import Levenshtein as peer

from goodsim import GESL, parse_tree
from goodsim.edit.corpus import Corpus, all_pairs
from goodsim.solvers import reference
from goodsim.support.errors import InputError


def shortest_scripts(source, target):
    if not source and not target:
        yield []
    for taken, given_ in {(source[:1], target[:1]), (source[:1], ""), ("", target[:1])} - {("", "")}:
        rest = source[len(taken) :], target[len(given_) :]
        if (taken != given_) + peer.distance(*rest) == peer.distance(source, target):
            yield from ([(taken, given_), *script] for script in shortest_scripts(*rest))


def enumerated_counts(source, target, alphabet):
    scripts, symbols = list(shortest_scripts(source, target)), ["", *alphabet]
    totals = Counter(step for script in scripts for step in script)
    return np.array([totals[first, second] for first in symbols for second in symbols]) / len(scripts)


@given(st.lists(st.text("abc", max_size=6), min_size=1, max_size=4))
def test_mean_counts_equal_those_of_an_enumeration(items):
    corpus, rows = Corpus(items), np.arange(len(items))
    expected = [enumerated_counts(source, target, corpus.alphabet) for source in items for target in items]
    assert corpus.mean_scripts(*all_pairs(rows, rows)).counts().toarray() == pytest.approx(np.array(expected))


def test_more_scripts_than_a_float_can_count_do_not_overflow():
    scripts = Corpus(["a" * 1500, "b" * 750]).mean_scripts(np.array([0]), np.array([1]))
    assert scripts.counts().toarray().reshape(3, 3)[1] == pytest.approx([750, 0, 750])


@pytest.mark.parametrize("beta", [1e-2, 1e-7])
def test_gesl_on_mean_scripts_reaches_the_optimum(beta):
    X, y = words(0)
    fitted = GESL(beta, 0.3, 10, scripts="all").fit(X, y)
    counts = np.array([enumerated_counts(X[i], X[j], fitted.alphabet_) for i, j in fitted.pairs_])
    same = y[fitted.pairs_[:, 0]] == y[fitted.pairs_[:, 1]]
    objective = fitted.pair_loss(X, y) + beta * (fitted.costs_**2).sum()
    assert objective == pytest.approx(reference.gesl(counts, same, beta, 0.3).objective, rel=1e-4)
    prices = counts @ fitted.costs_.ravel()
    assert fitted.pairwise(X, X)[tuple(fitted.pairs_.T)] == pytest.approx(2 * np.exp(-prices) - 1)


def test_trees_are_refused():
    with pytest.raises(InputError, match='Use scripts="one"'):
        GESL(scripts="all").fit([parse_tree("{a{b}}"), parse_tree("{b}")], [0, 1])
