"""The plain classifiers that our methods are measured against."""

from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from problems import blobs, random_tree, words
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from goodsim.classifiers import baselines, ngram_counts, nystroem
from goodsim.classifiers.baselines import PrunedNGramLogistic, ngram_logistic
from goodsim.classifiers.ngram_counts import NGramCounts
from goodsim.classifiers.nystroem import NystroemLogistic
from goodsim.classifiers.svm import RbfSVM
from goodsim.edit.ngrams import ngrams
from goodsim.support.errors import InputError
from goodsim.support.reuse import shared_work

SEQUENCE = st.text("abe\u0301é\x1f", max_size=6) | st.lists(st.sampled_from(["a", "ab", "", 1]), max_size=5)
TREE = st.builds(random_tree, st.integers(0, 9), st.integers(1, 5))
# Not mixed, since text among trees is read as a tree.
ITEMS = st.lists(SEQUENCE, min_size=1, max_size=6) | st.lists(TREE, min_size=1, max_size=6)


def spy(module, name):
    return patch.object(module, name, wraps=getattr(module, name))


def test_gamma_d_of_one_is_scikit_learns_default_on_standardised_columns():
    X, y = blobs(0)
    X = StandardScaler().fit_transform(X)
    expected = SVC().fit(X, y).decision_function(X)
    for model in (RbfSVM(gamma_d=1), RbfSVM(scale=2, gamma_d=4)):
        assert model.fit(X, y).decision_function(X) == pytest.approx(expected)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_nystroem_agrees_with_scikit_learns_features_on_the_same_centres(n_classes):
    X, y = blobs(0, n_classes=n_classes)
    model = NystroemLogistic(8, gamma_d=0.5, C=10).fit(X, y)
    features = Nystroem(gamma=0.5 / 4, n_components=8).fit(model.landmarks_).transform(X)
    oracle = LogisticRegression(C=10, tol=1e-10, max_iter=1000).fit(features, y)
    assert model.predict_proba(X) == pytest.approx(oracle.predict_proba(features), abs=1e-3)
    nearest = ((X[:, None] - model.landmarks_) ** 2).sum(axis=2).argmin(axis=1)
    assert model.landmarks_ == pytest.approx(np.array([X[nearest == one].mean(axis=0) for one in range(8)]))


@pytest.mark.parametrize(("asked", "kept"), [(1, 1), (6, 6), (100, 6)])
def test_nystroem_has_no_more_landmarks_than_distinct_rows(asked, kept):
    X, y = np.tile([[-9.0], [-8], [-1], [1], [8], [9]], (5, 1)), np.tile(list("aabbaa"), 5)
    model = NystroemLogistic(asked, gamma_d=0.1, C=100).fit(X, y)
    assert (len(model.landmark_indices_), len(model.landmarks_), model.score(X, y)) == (kept, kept, 1)


@given(train=ITEMS, new=ITEMS, longest=st.integers(1, 9))
def test_counts_are_those_of_the_listed_ngrams(train, new, longest):
    ours, oracle = NGramCounts(longest).fit(train), CountVectorizer(analyzer=lambda item: ngrams(item, longest))
    assert ours.vocabulary_ == oracle.fit(train).vocabulary_
    np.testing.assert_array_equal(ours.transform(new).toarray(), oracle.transform(new).toarray())


@pytest.mark.parametrize("C", [0.1, 100])
def test_ngram_logistic_reaches_the_optimum(C):
    (X, y), (new, _) = words(0), words(1)
    counts = CountVectorizer(analyzer=ngrams).fit(X)
    oracle = LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12).fit(counts.transform(X), y)
    scores = ngram_logistic(C).fit(X, y).decision_function(new)
    np.testing.assert_allclose(scores, oracle.decision_function(counts.transform(new)), atol=2e-3)


def test_rounding_hardly_moves_the_pruned_model_on_long_strings_in_many_classes():
    rng = np.random.default_rng(0)
    y, shares = np.arange(240) % 6, rng.dirichlet(np.full(4, 8), 6)
    X = ["".join(rng.choice(list("abcd"), rng.integers(30, 120), p=shares[code])) for code in y]
    scores = [PrunedNGramLogistic(40, C=10 * (1 - step * 2.0**-52)).fit(X, y).decision_function(X) for step in range(4)]
    assert np.ptp(scores, axis=0).max() < 2e-3


def test_a_grid_shares_its_work_and_gives_the_results_of_separate_fits():
    (X, y), (new, _), (rows, labels) = words(0), words(1), blobs(0)

    def grid():
        for C in (0.1, 10):
            for size in (3, 2, 4):
                yield ngram_logistic(C, size).fit(X, y).decision_function(new)
                yield PrunedNGramLogistic(5, size, C).fit(X, y).decision_function(new)
                yield NystroemLogistic(5, size, C).fit(rows, labels).decision_function(rows)

    separate = np.concatenate(list(grid()))
    with (
        shared_work(),
        spy(ngram_counts, "ngrams") as read,
        spy(baselines, "l1_columns") as pruned,
        spy(nystroem, "KMeans") as clustered,
    ):
        np.testing.assert_array_equal(np.concatenate(list(grid())), separate)
    assert (read.call_count, pruned.call_count, clustered.call_count) == (len(X) + len(new), 3, 1)


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("kind", ["".join, list], ids=["strings", "tokens"])
def test_pruning_finds_planted_motifs(n_classes, kind):
    rng, motifs = np.random.default_rng(0), ["aab", "cdc", "bda", "dbb"][: 1 if n_classes == 2 else 4]
    X = ["".join(rng.choice(list("abcd"), 10)) for _ in range(1500)]
    X = [word for word in X if sum(word.count(motif) for motif in motifs) == 1 or n_classes == 2]
    y = [max((motif for motif in motifs if motif in word), default="none") for word in X]
    model = PrunedNGramLogistic(len(motifs), C=100).fit(list(map(kind, X)), y)
    assert sorted(map("".join, model.landmarks_)) == sorted(motifs)
    assert model.score(X, y) == 1


@pytest.mark.parametrize("count", [1, 7, 20])
def test_pruning_uses_its_budget_and_the_refit_is_plain_logistic_regression(count):
    X, y = [random_tree(row, 6, ("abcd", "bcde", "abde")[row % 3]) for row in range(90)], np.arange(90) % 3
    model = PrunedNGramLogistic(count, C=3).fit(X, y)
    assert len(model.landmark_indices_) == len(set(model.landmarks_)) == count
    counts = [[ngrams(tree).count("\x1f".join(gram)) for gram in model.landmarks_] for tree in X]
    oracle = LogisticRegression(C=3, tol=1e-10, max_iter=1000).fit(counts, y)
    assert model.predict_proba(X) == pytest.approx(oracle.predict_proba(counts), abs=1e-3)


def test_pruning_keeps_fewer_ngrams_where_no_more_are_of_use():
    useless = PrunedNGramLogistic().fit(["ab"] * 5, list("xyyyx"))
    assert (len(useless.landmark_indices_), useless.predict(["", "q"]).tolist()) == (0, ["y", "y"])
    easy = PrunedNGramLogistic().fit(["a", "b"] * 3, list("xy") * 3)
    assert 0 < len(easy.landmark_indices_) <= 8
    assert easy.predict(["b", "a"]).tolist() == ["y", "x"]


@pytest.mark.parametrize("model", [ngram_logistic(), PrunedNGramLogistic()], ids=["whole", "pruned"])
def test_a_gap_among_the_items_is_named(model):
    with pytest.raises(InputError, match="Item 1: nan"):
        model.fit(["a", np.nan, "b"], [0, 1, 1])
