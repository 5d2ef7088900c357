import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from problems import blobs, seeds
from scipy import sparse
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from goodsim import SLLC, AveragingClassifier, Cosine, Gaussian, LocalGaussian, Sigmoid, SparseLinearClassifier, theory
from goodsim.classifiers.svm import ClippedSVM, RbfSVM
from goodsim.papers.certificates.checks import Agreement
from goodsim.solvers import reference
from goodsim.support.errors import InputError


def expected_failures(estimator):
    reasons = {
        "check_sample_weight_equivalence_on_dense_data": "the similarity is learned without weights",
        "check_class_weight_classifiers": "a class's weight cancels out of its mean, so it is refused",
    }
    return reasons if isinstance(estimator, AveragingClassifier) else {}


@parametrize_with_checks(
    [AveragingClassifier(Gaussian()), Sigmoid(), LocalGaussian(), SLLC(regularizer="l21")],
    expected_failed_checks=expected_failures,
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@settings(max_examples=10)
@given(seed=seeds, n=st.sampled_from([12, 40]))
def test_each_program_agrees_with_cvxpy(seed, n):
    for record in Agreement(n=n).run(None, seed):
        assert (record["status"], record["objective_gap"] <= 1e-6) == ("ok", True), record


@settings(max_examples=20)
@given(seed=seeds, budget=st.sampled_from([0.01, 1, 30, 1e4]), solver=st.sampled_from(["fast", "highs", "cvxpy"]))
def test_the_constrained_program_keeps_its_budget_and_reaches_the_optimum(seed, budget, solver):
    rng, y = np.random.default_rng(seed), np.resize([1, -1], 30)
    K = rng.uniform(-1, 1, (30, rng.choice([3, 40])))
    model = SparseLinearClassifier("precomputed", gamma=1 / budget, solver=solver).fit(K, y)
    assert np.abs(model.coef_).sum() <= budget * (1 + 1e-9)
    loss = np.maximum(0, 1 - y * model.decision_function(K)).sum()
    assert loss == pytest.approx(reference.l1_ball(y[:, None] * K, budget).objective, rel=1e-6, abs=1e-6)


@given(seed=seeds, share=st.sampled_from([None, 0.5]))
def test_averaging_scores_are_the_margins_of_the_two_definitions(seed, share):
    X, y = blobs(seed, n=41)
    for balanced, definition in ((True, theory.class_gaps), (False, theory.margins)):
        model = AveragingClassifier(Gaussian(), reasonable=share, balanced=balanced).fit(X, y)
        chosen = model.landmark_indices_
        expected = definition(model.similarity_.pairwise(X, X[chosen]), y, y[chosen])
        assert y * model.decision_function(X) == pytest.approx(expected)


def test_the_programs_reasonable_set_has_the_classifiers_margins():
    X, y = blobs(0)
    model = SparseLinearClassifier(Gaussian(), lam=0.3).fit(X, y)
    found = theory.reasonable_set(model)
    margins = theory.margins(model.similarity_.pairwise(X, X[found.indices]), y, found.labels, found.weights)
    assert margins == pytest.approx(y * model.decision_function(X) / np.abs(model.coef_).sum())
    gammas = [-1, margins[0], 0.05, 1]
    assert theory.goodness_curve(margins, gammas).tolist() == [theory.goodness(margins, gamma) for gamma in gammas]


@settings(max_examples=10)
@given(seed=seeds)
def test_online_sllc_approaches_the_batch_objective(seed):
    X, y = blobs(seed, n=100, gap=0.5)
    batch, rng = SLLC(strength=1).fit(X, y), np.random.default_rng(seed)
    online, excess = SLLC(float(batch.beta_[0])), []
    for _ in range(100):
        order = rng.permutation(100)
        A = online.partial_fit(X[order], y[order]).matrix_
        loss = np.maximum(0, 1 - y * (X @ A @ X.T @ y) / 100).mean()
        excess.append((loss + online.beta * (A**2).sum()) / batch.convergence_.objective - 1)
    assert -1e-6 < excess[-1] < min(1e-3, excess[0])


def test_online_sllc_keeps_no_rows_and_is_as_accurate_as_the_batch_solution():
    """The features' spreads differ, so that the difference of the classes' means is a poor direction."""
    hidden = np.random.default_rng(0).normal(size=(220_000, 6))
    X, y = hidden[:, 1:] * np.geomspace(0.02, 0.4, 5), np.sign(hidden[:, 1:].sum(axis=1) + hidden[:, 0] / 2)
    online, sizes = SLLC(), set()
    for rows in np.split(np.arange(200_000), 40):
        sizes.add(len(pickle.dumps(online.partial_fit(X[rows], y[rows]))))
    batch = SLLC().fit(X[:200_000], y[:200_000])
    ours, theirs, of_means = (
        np.mean(np.sign(X[200_000:] @ direction[0]) == y[200_000:])
        for direction in (online.directions_, batch.directions_, batch.centroids_)
    )
    assert of_means < theirs - 0.005 <= ours
    assert max(sizes) < min(sizes) + 100


@pytest.mark.parametrize("beta", [None, 0.1])
def test_a_stream_may_open_with_rows_that_cancel(beta):
    (X, y), online = blobs(0, gap=3), SLLC(beta)
    with pytest.raises(InputError, match="classes="):
        online.partial_fit(X[:1], y[:1])
    for row, label in ((0 * X[0], 1), (X[0], 1), (X[0], -1)):
        online.partial_fit([row], [label], classes=[-1, 1])
    assert not online.matrix_.any()
    online.partial_fit(np.tile(X, (20, 1)), np.tile(y, 20))
    assert np.mean(np.sign(X @ online.directions_[0]) == y) > 0.9


def test_online_sllc_takes_sparse_batches_that_lack_a_class():
    X, y = blobs(0, gap=2)
    order = np.argsort(y)
    fits = [SLLC(0.1), SLLC(0.1)]
    for rows in np.split(order, 4):
        fits[0].partial_fit(X[rows], y[rows], classes=[-1, 1])
        fits[1].partial_fit(sparse.csr_array(X[rows]), y[rows], classes=[-1, 1])
    assert fits[0].matrix_ == pytest.approx(fits[1].matrix_)
    assert fits[0].centroids_[0] == pytest.approx(y @ X / len(y))
    with pytest.raises(InputError, match="not among"):
        fits[0].partial_fit(X[:1], [7])


@pytest.mark.parametrize("regularizer", ["l21", "l1"])
def test_the_sparse_regularisers_select_the_informative_features(regularizer):
    X = np.random.default_rng(0).normal(size=(300, 20))
    y = np.sign(X[:, 3] + X[:, 11])
    assert SLLC(strength=0.03, regularizer=regularizer).fit(X, y).selected_features_.tolist() == [3, 11]


def test_a_non_square_matrix_takes_landmarks_from_another_space():
    (X, y), (other, labels) = blobs(0, gap=3), blobs(1, n=20, d=7)
    model = SparseLinearClassifier(SLLC(reasonable=(other, labels)), landmarks=other).fit(X, y)
    assert model.similarity_.matrix_.shape == (4, 7)
    assert model.score(X, y) > 0.9
    with pytest.raises(InputError, match="space"):
        SparseLinearClassifier(SLLC(reasonable=(other, labels))).fit(X, y)


def test_the_indefinite_similarities_are_no_kernels():
    X, y = blobs(0)
    sigmoid, local, cosine = (ClippedSVM(part).fit(X, y) for part in (Sigmoid(3), LocalGaussian(), Cosine()))
    assert min(sigmoid.negative_share_, local.asymmetry_) > 0.05
    assert max(cosine.negative_share_, cosine.asymmetry_, sigmoid.asymmetry_) < 1e-12


def test_the_svms_predict_as_scikit_learns_do():
    (X, y), (new, _) = blobs(0, gap=0.5), blobs(1, n=200)
    K, K_new = (Cosine().fit(X).pairwise(rows, X) for rows in (X, new))
    assert (ClippedSVM(Cosine()).fit(X, y).predict(new) == SVC(kernel="precomputed").fit(K, y).predict(K_new)).all()
    gaussian = Gaussian(scale=0.5).fit(X)
    K, K_new = ((gaussian.pairwise(rows, X) + 1) / 2 for rows in (X, new))
    assert (RbfSVM(scale=0.5).fit(X, y).predict(new) == SVC(kernel="precomputed").fit(K, y).predict(K_new)).all()


def test_the_rbf_svm_names_a_lone_class():
    with pytest.raises(InputError, match="one class"):
        RbfSVM().fit(blobs(0)[0], np.zeros(60))
