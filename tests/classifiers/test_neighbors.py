import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from problems import blobs, seeds
from sklearn.neighbors import KNeighborsClassifier

from goodsim import ITML, SLLC, Cosine, Gaussian, NeighborsClassifier
from goodsim.support.errors import InputError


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


@given(seed=seeds, k=st.integers(1, 6), n_classes=st.integers(2, 4), class_weight=st.sampled_from([None, "balanced"]))
def test_scores_agree_with_predictions_in_tied_votes_too(seed, k, n_classes, class_weight):
    X, y = blobs(seed, n=120, gap=0, n_classes=n_classes)
    model = NeighborsClassifier(n_neighbors=k, class_weight=class_weight).fit(X[:60], y[:60])
    shares, scores, predicted = model.predict_proba(X[60:]), model.decision_function(X[60:]), model.predict(X[60:])
    assert shares.sum(axis=1) == pytest.approx(1)
    assert (model.classes_[shares.argmax(axis=1)] == predicted).all()
    assert (model.classes_[(scores > 0).astype(int) if n_classes == 2 else scores.argmax(axis=1)] == predicted).all()
    if class_weight is None:
        votes = y[:60][model.kneighbors(X[60:])].tolist()
        assert predicted.tolist() == [max(row, key=row.count) for row in votes]
        theirs = KNeighborsClassifier(k, metric="cosine").fit(X[:60], y[:60])
        assert shares == pytest.approx(theirs.predict_proba(X[60:]), abs=2e-9)


@pytest.mark.parametrize(
    ("class_weight", "sample_weight", "share_of_a", "winner"),
    [
        (None, None, 1 / 3, "b"),
        ({"a": 4}, None, 4 / 6, "a"),
        ("balanced", None, 3 / 5, "a"),
        ({"a": 2}, [1, 2, 4, 9], 2 / 8, "b"),
        (None, [0.3, 0.1, 0.2, 1], 1 / 2, "a"),  # a tie, although 0.1 + 0.2 > 0.3
        (None, [1, 0, 1, 6], 1 / 8, "b"),
    ],
)
def test_weights_weigh_the_votes(class_weight, sample_weight, share_of_a, winner):
    model = NeighborsClassifier("precomputed", class_weight=class_weight).fit(np.eye(4), list("abbb"), sample_weight)
    assert model.predict_proba([[4, 3, 2, 1]])[0, 0] == pytest.approx(share_of_a)
    assert model.predict([[4, 3, 2, 1]]).tolist() == [winner]


@given(seed=seeds, similarity=st.sampled_from([Cosine(), Gaussian(1.0)]))
def test_a_row_of_weight_zero_is_as_good_as_absent(seed, similarity):
    X, y = blobs(seed)
    kept = np.flatnonzero(np.arange(60) % 3)
    weighted = NeighborsClassifier(similarity).fit(X, y, np.arange(60) % 3 > 0)
    without = NeighborsClassifier(similarity).fit(X[kept], y[kept])
    assert (weighted.kneighbors(X) == kept[without.kneighbors(X)]).all()
    assert (weighted.predict_proba(X) == without.predict_proba(X)).all()


def test_too_few_rows_with_a_weight_are_refused():
    with pytest.raises(InputError, match="exceeds the 2 training rows whose weight is not zero"):
        NeighborsClassifier().fit(np.eye(4), [0, 1, 0, 1], [1, 1, 0, 0])
