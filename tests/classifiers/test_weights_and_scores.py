"""Weights on rows and classes, and the scores of every classifier."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from problems import blobs, seeds, words
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.svm import SVC
from sklearn.utils.class_weight import compute_sample_weight

from goodsim import SLLC, AveragingClassifier, Cosine, Gaussian, SparseLinearClassifier
from goodsim.classifiers.baselines import PrunedNGramLogistic
from goodsim.classifiers.nystroem import NystroemLogistic
from goodsim.classifiers.svm import ClippedSVM, RbfSVM
from goodsim.solvers import reference, simplex_path
from goodsim.support.errors import InputError

SOLVERS = ["fast", "highs", "cvxpy"]
KERNEL = Gaussian(width=2)  # learns nothing from the rows


def loss(model, X, y, weights):
    return weights @ np.maximum(0, 1 - y * model.decision_function(X))


def objective(model, X, y, weights):
    return loss(model, X, y, weights) + model.lam * np.abs(model.coef_).sum() * model.scale_


@pytest.mark.parametrize("solver", ["fast", "highs"])
@settings(max_examples=12)
@given(seed=seeds, similarity=st.sampled_from([Cosine(), Gaussian(), SLLC()]), unit=st.sampled_from([1e-9, 1, 1e9]))
def test_weighted_programs_reach_cvxpys_optimum_in_any_unit(solver, seed, similarity, unit):
    X, y = blobs(seed, n=30)
    weights = np.random.default_rng(seed).lognormal(0, 2, 30)
    for model in SparseLinearClassifier(similarity, solver=solver).path(X, y, [3 * unit, 0.1 * unit], weights * unit):
        signed = y[:, None] * model.similarity_.pairwise(X, X) / model.scale_
        optimum = unit * reference.l1_hinge(signed, model.lam / unit, weights).objective
        assert objective(model, X, y, weights * unit) == pytest.approx(optimum, rel=1e-6, abs=0)
        assert model.convergence_.objective == pytest.approx(optimum, rel=1e-6, abs=0)
        assert model.solver_ == {"fast": "simplex"}.get(solver, solver)
    model = SparseLinearClassifier(similarity, gamma=0.3, solver=solver).fit(X, y, weights * unit)
    optimum = reference.l1_ball(signed, 1 / 0.3, weights).objective
    assert loss(model, X, y, weights) == pytest.approx(optimum, rel=1e-6, abs=1e-6 * weights.mean())
    assert np.abs(model.coef_).sum() * model.scale_ <= 1 / 0.3 + 1e-9


def test_the_gap_exposes_an_answer_that_ignored_the_weights(monkeypatch):
    def unweighted(left, left_t, right, weight, *others):
        return pivot(left, left_t, right, np.ones(len(weight)), *others)

    pivot = simplex_path.pivot
    monkeypatch.setattr(simplex_path, "pivot", unweighted)
    assert SparseLinearClassifier(class_weight={1: 5}).fit(*blobs(0, gap=0.3)).solver_ == "highs"


def test_weighted_working_sets_give_the_optimum_of_the_whole_problem(monkeypatch):
    X, y = blobs(0, n=9000, d=5, gap=0.5)
    weights, lams = np.random.default_rng(0).lognormal(0, 1, 9000) * (2 + y), [3000, 1]
    reduced = list(SparseLinearClassifier().path(X, y, lams, weights))
    monkeypatch.setattr(simplex_path, "WORKING_SET_FROM", 10**9)
    for model, whole in zip(reduced, SparseLinearClassifier().path(X, y, lams, weights), strict=True):
        assert model.solver_ == "simplex"
        assert objective(model, X, y, weights) == pytest.approx(objective(whole, X, y, weights), rel=1e-7)


EXACT = [
    *(SparseLinearClassifier(KERNEL, lam=0.7, solver=solver) for solver in SOLVERS),
    *(SparseLinearClassifier(KERNEL, gamma=0.5, solver=solver) for solver in SOLVERS),
    AveragingClassifier(KERNEL),
    AveragingClassifier(KERNEL, balanced=False),
]
ITERATIVE = [RbfSVM(gamma_d=0.5), ClippedSVM(Cosine()), NystroemLogistic(100)]


def named(model):
    return "".join(repr(model).split())


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("model", EXACT + ITERATIVE, ids=named)
def test_whole_weights_equal_repeated_rows_and_zero_drops_a_row(model, n_classes):
    X, y = blobs(1, n=40, n_classes=n_classes)
    counts = np.random.default_rng(0).integers(4, size=40)
    weighted, repeated = clone(model).fit(X, y, counts), clone(model).fit(X.repeat(counts, axis=0), y.repeat(counts))
    scores = weighted.decision_function(X)
    assert scores == pytest.approx(repeated.decision_function(X), abs=1e-6 if model in EXACT else 0.02)
    assert scores != pytest.approx(clone(model).fit(X, y).decision_function(X), abs=0.02)
    assert isinstance(model, ClippedSVM) or counts[weighted.landmark_indices_].all()


def test_pruning_follows_the_weights():
    X, y = ["ax", "bx", "ay", "by"] * 4, [0, 1] * 4 + [0, 0, 1, 1] * 2
    first_half = np.arange(16) < 8
    assert PrunedNGramLogistic(1, 1).fit(X, y, first_half).landmarks_[0] in [("a",), ("b",)]
    assert PrunedNGramLogistic(1, 1).fit(X, y, ~first_half).landmarks_[0] in [("x",), ("y",)]


@pytest.mark.parametrize("landmarks", [None, 5, np.eye(4)], ids=["all", "drawn", "supplied"])
def test_rows_of_weight_zero_change_nothing_under_a_frozen_similarity(landmarks):
    X, y = blobs(0)
    model = SparseLinearClassifier(FrozenEstimator(SLLC().fit(X, y)), landmarks=landmarks)
    expected = clone(model).fit(X[20:], y[20:]).decision_function(X)
    assert model.fit(X, y, np.arange(60) >= 20).decision_function(X) == pytest.approx(expected)


@pytest.mark.parametrize("class_weight", ["balanced", {"rare": 7}], ids=str)
@pytest.mark.parametrize("model", [EXACT[0], EXACT[-1], *ITERATIVE, PrunedNGramLogistic(5)], ids=named)
def test_class_weights_are_scikit_learns_row_weights(model, class_weight):
    X, y = words(0, 60) if isinstance(model, PrunedNGramLogistic) else blobs(0)
    y = np.where((y > 0) & (np.arange(60) < 20), "rare", "usual")
    expected = clone(model).fit(X, y, compute_sample_weight(class_weight, y)).decision_function(X)
    assert clone(model).set_params(class_weight=class_weight).fit(X, y).decision_function(X) == pytest.approx(expected)
    assert clone(model).fit(X, y).decision_function(X) != pytest.approx(expected)


def test_an_empty_model_predicts_the_heavier_class():
    model = SparseLinearClassifier(lam=1e6, class_weight={"a": 9}).fit(blobs(0, n=5)[0], list("abbbb"))
    assert set(model.predict(blobs(1)[0])) == {"a"}


@pytest.mark.parametrize(
    ("model", "weights", "message"),
    [
        (SparseLinearClassifier(), [1, 1], r"shape is \(2,\), and there are 4 rows"),
        (SparseLinearClassifier(), [1, -1, 1, 1], "row 1 has -1"),
        (SparseLinearClassifier(), [1, 1, None, 1], "row 2 has nan"),
        (SparseLinearClassifier(), list("wxyz"), "one number a row"),
        (SparseLinearClassifier(), [1, 0, 0, 1], "all but one class"),
        (SparseLinearClassifier(class_weight="equal"), None, "'equal' is unknown"),
        (SparseLinearClassifier(class_weight={"A": 2}), None, "names 'A'.*'a', 'b', 'c'"),
        (SparseLinearClassifier(class_weight={"a": -2}), None, r"class_weight\['a'\]=-2"),
        (AveragingClassifier(class_weight={"a": 2}), None, "balanced=False"),
        (AveragingClassifier(reasonable=[0], balanced=False), [0, 1, 1, 1], "weight zero"),
        (RbfSVM(), [1, 1, 0, 1], "class 'c' has weight zero"),
    ],
)
def test_bad_weights_are_named(model, weights, message):
    with pytest.raises(InputError, match=message):
        model.fit(blobs(0, n=4)[0], list("abca"), weights)


@pytest.mark.parametrize("n_classes", [2, 5])
@pytest.mark.parametrize("model", [EXACT[0], EXACT[-1], *ITERATIVE, PrunedNGramLogistic(5)], ids=named)
def test_the_highest_score_is_the_prediction(model, n_classes):
    (X, y), (new, _) = blobs(0, gap=0.3, n_classes=n_classes), blobs(1, n=300)
    if isinstance(model, PrunedNGramLogistic):
        X, new = words(0, 60)[0], words(1, 300)[0]
    scores = (model := clone(model).fit(X, y)).decision_function(new)
    assert scores.shape == ((300,) if n_classes == 2 else (300, n_classes))
    winners = (scores > 0).astype(int) if n_classes == 2 else scores.argmax(axis=1)
    assert (model.classes_[winners] == model.predict(new)).all()


def test_a_tied_vote_of_the_svm_keeps_libsvms_winner_and_the_scores_agree():
    (X, y), (new, _) = blobs(0, gap=0.3, n_classes=5), blobs(1, n=300)
    plain, ours = SVC(gamma=0.25).fit(X, y), RbfSVM(gamma_d=1).fit(X, y)
    assert (plain.decision_function(new).argmax(axis=1) != plain.predict(new)).any()
    assert (ours.decision_function(new).argmax(axis=1) == plain.predict(new)).all()
