"""What similarities declare about themselves, and how they meet scikit-learn's other tools."""

import numpy as np
import pandas as pd
import pytest
from problems import blobs, words
from sklearn import clone, config_context
from sklearn.utils import estimator_checks

from goodsim import (
    GESL,
    ITML,
    LMNN,
    SLLC,
    AveragingClassifier,
    Concatenated,
    Cosine,
    Gaussian,
    Levenshtein,
    NeighborsClassifier,
    NGrams,
    SparseLinearClassifier,
    StochasticEdit,
)
from goodsim.similarities.base import Fitted, learns_from_labels


class Dot:
    """A user's similarity, with nothing but the two methods."""

    def fit(self, X, y=None):
        return self

    def pairwise(self, X, landmarks):
        return X @ landmarks.T


@pytest.mark.parametrize(
    "similarity",
    [SLLC(), LMNN(), ITML(), GESL(), StochasticEdit(), NGrams(SLLC()), Concatenated([NGrams(), GESL()]), NGrams(Dot())],
)
def test_a_similarity_that_may_read_labels_says_so_before_fit(similarity):
    assert similarity.learns_from_labels is learns_from_labels(Fitted(similarity)) is True


@pytest.mark.parametrize(
    "similarity",
    [Cosine(), Gaussian(), Levenshtein(), NGrams(), NGrams(Cosine()), Concatenated([Cosine(), Gaussian()])],
)
def test_a_similarity_that_reads_no_labels_says_so_before_fit(similarity):
    assert similarity.learns_from_labels is learns_from_labels(Fitted(similarity)) is False


@pytest.mark.filterwarnings("ignore:X (has|does not have valid) feature names")
@pytest.mark.parametrize("transformer", [LMNN(), ITML()], ids=repr)
@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_set_output_transform_pandas,
        estimator_checks.check_global_output_transform_pandas,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
        estimator_checks.check_get_feature_names_out_error,
    ],
)
def test_metrics_pass_scikit_learns_checks_of_data_frames(transformer, check):
    check(type(transformer).__name__, transformer)


def test_ngrams_give_a_data_frame_with_a_readable_name_for_each_column():
    items = pd.Series(["a^", "a "], index=[7, 3])
    frame = NGrams(longest=2).set_output(transform="pandas").fit_transform(items)
    assert set(frame.columns[frame.loc[7] > 0]) == {"^", "a", r"\^", "$", "^ a", r"a \^", r"\^ $"}
    assert frame.columns.is_unique
    assert (frame.to_numpy() == NGrams(longest=2).fit_transform(items).toarray()).all()


@pytest.mark.parametrize("kind", [SparseLinearClassifier, NeighborsClassifier, AveragingClassifier])
@pytest.mark.parametrize("similarity", [LMNN(), ITML(), NGrams(), NGrams(SLLC()), NGrams(ITML(), 1)], ids=repr)
def test_asking_for_data_frames_changes_no_score(kind, similarity):
    X, y = words(0) if isinstance(similarity, NGrams) else blobs(0)
    expected = kind(similarity).fit(X, y)
    with config_context(transform_output="pandas"):
        model = kind(similarity).fit(X, y)
        K, scores = model.similarity_.pairwise(X, X), model.decision_function(X)
    assert type(K) is np.ndarray
    assert (expected.similarity_.pairwise(X, X) == K).all()
    assert (scores == expected.decision_function(X)).all()


@pytest.mark.parametrize("kind", [SparseLinearClassifier, NeighborsClassifier])
@pytest.mark.parametrize("inner", [Dot(), Gaussian()], ids=["a user's", "dense only"])
def test_ngrams_take_a_similarity_without_factors(kind, inner):
    X, y = words(0, 80)
    model = kind(NGrams(inner)).fit(X, y)
    counts = NGrams().fit_transform(X).toarray()
    expected = clone(inner, safe=False).fit(counts).pairwise(counts, counts)
    assert model.similarity_.pairwise(X, X) == pytest.approx(expected)
    assert model.score(X, y) > 0.8
    assert not hasattr(model.similarity_, "factors")
    assert hasattr(NGrams(SLLC()), "factors")
