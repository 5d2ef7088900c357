"""A search gives what scoring every item gives, whichever way it gets there."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from problems import blobs, random_tree, seeds
from rapidfuzz.distance import OSA, JaroWinkler
from sklearn.metrics import average_precision_score

from goodsim import GESL, ITML, Cosine, Gaussian, Levenshtein, Matcher, NGrams, StochasticEdit, WeightedEdit
from goodsim.data.tasks import Queries
from goodsim.edit import context
from goodsim.edit.corpus import Corpus
from goodsim.edit.trie import Trie
from goodsim.protocol.ranking import ranking_of
from goodsim.similarities import index
from goodsim.similarities.fixed import Fuzzy, Words

texts = st.text("abc字", max_size=7)


def slips(seed, n=30):
    rng = np.random.default_rng(seed)
    rights = ["".join(rng.choice(list("abcd"), rng.integers(3, 8))) for _ in range(n)]
    return [(word[1] + word[0] + word[2:] if at % 2 else word + word[-1], word) for at, word in enumerate(rights)]


def assert_exhaustive(model, queries, items, k):
    table = model.decision_function([(query, item) for query in queries for item in items]).reshape(len(queries), -1)
    scores, indices = model.search(queries, items, k)
    np.testing.assert_allclose(scores, -np.sort(-table)[:, :k], atol=1e-9)
    np.testing.assert_allclose(np.take_along_axis(table, indices, axis=1), scores, atol=1e-9)
    return table, indices


@pytest.mark.parametrize("uses_trie", [True, False])
@pytest.mark.parametrize(
    "similarity",
    [GESL(), GESL(context=False), GESL(loss="hinge"), GESL(scripts="all"), Levenshtein(), StochasticEdit(),
     WeightedEdit([[0, 0, 2], [1, 0.5, 3], [0.1, 0, 0]], "ab")],
    ids=repr,
)  # fmt: skip
@settings(max_examples=12)
@given(
    seed=seeds,
    queries=st.lists(texts, min_size=1, max_size=4),
    items=st.lists(texts, min_size=1, max_size=60),
    k=st.integers(1, 5),
)
def test_a_search_of_strings_equals_an_exhaustive_scan(uses_trie, similarity, seed, queries, items, k):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(index, "_FEWEST_FOR_TRIE", 1 if uses_trie else 10**9)
        table, indices = assert_exhaustive(Matcher(similarity).fit(slips(seed, 12)), queries, items, k)
    np.testing.assert_array_equal(indices, np.argsort(-table, kind="stable")[:, :k])


@settings(max_examples=60)
@given(seed=seeds, query=texts, items=st.lists(texts, min_size=1, max_size=30), radius=st.floats(0, 3))
def test_the_trie_misses_nothing_that_any_costs_in_context_put_within_reach(seed, query, items, radius):
    listed, rng = Corpus(items), np.random.default_rng(seed)
    corpus = listed.followed_by([query])
    costs = rng.random((context.N_LAYERS, corpus.width, corpus.width)) ** 3
    prices = context.in_context(corpus, np.full(len(items), len(items)), np.arange(len(items))).prices(costs)
    symbols = corpus.symbols[corpus.starts[-2] :]
    found, beyond = Trie(listed).within(symbols, context.profile(symbols, costs), radius)
    assert beyond > radius and (np.delete(prices, found) >= beyond - 1e-12).all()


@given(query=texts, items=st.lists(texts, min_size=1, max_size=30), radius=st.integers(0, 3))
def test_at_unit_costs_the_trie_finds_what_rapidfuzz_does(query, items, radius):
    corpus = Corpus(items).followed_by([query])
    costs, symbols = np.zeros((context.N_LAYERS, corpus.width, corpus.width)), corpus.symbols[corpus.starts[-2] :]
    costs[[context.PLAIN, context.SPECIAL]] = 1
    found, _ = Trie(Corpus(items)).within(symbols, context.profile(symbols, costs), radius)
    assert sorted(found) == [at for at, item in enumerate(items) if OSA.distance(query, item) <= radius]


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("teh", "the", {(context.SPECIAL, "e", "h"), (context.END, "e", "h")}),
        ("runing", "running", {(context.SPECIAL, "", "n"), (context.MIDDLE, "", "n")}),
        ("aand", "and", {(context.SPECIAL, "a", ""), (context.START, "a", "")}),
        ("cat", "cats", {(context.PLAIN, "", "s"), (context.END, "", "s")}),
        ("cat", "cut", {(context.PLAIN, "a", "u"), (context.MIDDLE, "a", "u")}),
        ("cat", "cat", set()),
    ],
)
def test_an_edit_is_read_in_its_context(source, target, expected):
    corpus = Corpus([source, target])
    slots, names = context.in_context(corpus, np.array([0]), np.array([1])).operations, ["", *corpus.alphabet]
    found = zip(*np.unravel_index(slots, (context.N_LAYERS, corpus.width, corpus.width)), strict=True)
    assert {(layer, names[old], names[new]) for layer, old, new in found} == expected


@pytest.mark.parametrize("similarity", [ITML(), Cosine(), Gaussian()], ids=repr)
def test_a_search_of_vectors_equals_an_exhaustive_scan_however_it_is_cut_up(similarity, monkeypatch):
    monkeypatch.setattr(index, "_SCORES_AT_ONCE", 100)
    monkeypatch.setattr(index, "_ITEMS_AT_ONCE", 7)
    X = blobs(0)[0]
    assert_exhaustive(Matcher(similarity).fit(np.stack([X, X + 0.1], axis=1)), X[:9] - 0.2, X[20:], 3)


@pytest.mark.parametrize("similarity", [NGrams(), Words(), Fuzzy("indel"), Fuzzy("swaps")], ids=repr)
def test_a_search_by_a_fixed_measure_equals_an_exhaustive_scan(similarity):
    assert_exhaustive(Matcher(similarity).fit(slips(0)), ["abca", ""], [word for _, word in slips(1)], 4)


def test_a_search_of_trees_equals_an_exhaustive_scan():
    trees = [random_tree(seed, 2 + seed % 5) for seed in range(30)]
    assert_exhaustive(Matcher(GESL()).fit(list(zip(trees[:8], trees[8:16], strict=True))), trees[16:19], trees[19:], 3)


def test_the_fixed_measures_are_what_their_names_say():
    assert Fuzzy("jaro-winkler").pairwise(["martha"], ["marhta"]) == JaroWinkler.similarity("martha", "marhta")
    assert Fuzzy().pairwise(["abcd"], ["abxd", "ab"]).tolist() == [[0.75, 0.5]]
    found = Words().fit(["A b", "a c", "d"]).pairwise(["B, a"], ["a b", "a c", "d"])[0]
    assert found == pytest.approx([1, 0.3664, 0], abs=1e-4)


class Given:
    def __init__(self, scores):
        self.scores = np.array(scores, float)

    def pairwise(self, X, landmarks):
        return self.scores[None, landmarks]


@given(st.lists(st.tuples(st.integers(0, 2), st.booleans()), min_size=1, max_size=5), st.integers(1, 6))
def test_a_tie_earns_its_mean_over_all_orders(items, k):
    scores, wanted = map(np.array, zip(*items, (1, True), strict=True))
    asked = Queries(np.arange(1), np.arange(1), np.arange(len(scores)), np.ones(1, int), wanted.astype(int))
    ranking = ranking_of(Given(scores), asked)
    orders = np.array([wanted[np.lexsort((order, -scores))] for order in permutations(range(len(scores)))])
    distinct, counts = np.unique(orders, axis=0, return_counts=True)
    precisions = [average_precision_score(order, -np.arange(len(order))) for order in distinct]
    assert ranking.recall_at(k) == pytest.approx([orders[:, :k].any(axis=1).mean()])
    assert ranking.average_precision() == pytest.approx([np.average(precisions, weights=counts)])
