import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from problems import blobs, seeds
from sklearn.neighbors import KNeighborsClassifier

from goodsim import ITML, SLLC, Cosine, Gaussian, NeighborsClassifier


@given(seed=seeds, similarity=st.sampled_from([Cosine(), Gaussian(), SLLC(), ITML()]), k=st.integers(1, 6))
def test_neighbors_are_the_most_similar_rows(seed, similarity, k):
    X, y = blobs(seed, n=900)
    model = NeighborsClassifier(similarity, k).fit(X[:600], y[:600])
    K = model.similarity_.pairwise(X[600:], X[:600])
    assert (model.kneighbors(X[600:]) == np.argsort(-K, axis=1, kind="stable")[:, :k]).all()


def test_cosine_neighbors_agree_with_scikit_learn():
    X, y = blobs(0, n=400)
    theirs = KNeighborsClassifier(3, metric="cosine").fit(X[:200], y[:200]).predict(X[200:])
    assert (NeighborsClassifier().fit(X[:200], y[:200]).predict(X[200:]) == theirs).all()


@pytest.mark.parametrize(("row", "k", "winner"), [([1, 1, 1], 1, "c"), ([0, 1, 2], 3, "a"), ([0, 2, 1], 2, "b")])
def test_ties_go_to_the_earlier_row_and_the_most_similar_voter(row, k, winner):
    assert NeighborsClassifier("precomputed", k).fit(np.eye(3), ["c", "b", "a"]).predict([row]).tolist() == [winner]
