import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from problems import blobs, seeds
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from goodsim import SLLC, SparseLinearClassifier
from goodsim.solvers import hinge, reference
from goodsim.support.errors import InputError
from goodsim.support.reuse import shared_work


def sllc_objective(A, X, y, beta, gamma, reasonable):
    K = X @ A @ X[reasonable].T
    return np.maximum(0, 1 - y * (K @ y[reasonable]) / (gamma * len(reasonable))).mean() + beta * (A**2).sum()


@given(
    seed=seeds,
    beta=st.sampled_from([1e-4, 1e-2, 1, 10]),
    gamma=st.sampled_from([0.03, 0.3, 1]),
    shape=st.sampled_from([(60, 4), (8, 12), (30, 1)]),
    share=st.sampled_from([None, 0.3]),
)
def test_sllc_reaches_the_optimum_of_the_full_matrix_problem(seed, beta, gamma, shape, share):
    X, y = blobs(seed, *shape, gap=0.5)
    fitted = SLLC(beta, gamma, reasonable=share).fit(X, y)
    chosen = fitted.reasonable_indices_
    optimum = reference.sllc(X, y, beta, gamma, chosen).objective
    reached = sllc_objective(fitted.matrix_, X, y, beta, gamma, chosen)
    assert reached == pytest.approx(optimum, rel=1e-6, abs=1e-10)  # the oracle stops at an absolute gap of 1e-10
    assert fitted.convergence_.objective == pytest.approx(reached, rel=1e-6)


def test_sllc_is_a_linear_svm_without_intercept_and_needs_one_landmark():
    X, y = blobs(0, n=200)
    svm = LinearSVC(C=2 / (X**2).sum(axis=1).mean(), loss="hinge", fit_intercept=False, tol=1e-9, max_iter=10**6)
    model = SparseLinearClassifier(SLLC(strength=2)).fit(X, y)
    assert model.similarity_.left_ == pytest.approx(svm.fit(X, y).coef_, abs=1e-3)
    assert (model.predict(X) == svm.predict(X)).all()
    assert len(model.coef_) == 1


def test_the_cvxpy_solver_gives_the_same_matrix():
    X, y = blobs(0)
    assert SLLC(0.1, solver="cvxpy").fit(X, y).matrix_ == pytest.approx(SLLC(0.1).fit(X, y).matrix_, abs=1e-3)


def test_warm_starts_reach_the_same_optimum():
    X, y = blobs(0)
    with shared_work():
        warm = [SLLC(strength=strength).fit(X, y).convergence_.objective for strength in (0.1, 10, 1000)]
    cold = [SLLC(strength=strength).fit(X, y).convergence_.objective for strength in (0.1, 10, 1000)]
    assert warm == pytest.approx(cold, rel=1e-6)


@pytest.mark.parametrize("shape", [(80, 10), (20, 50)])
@pytest.mark.parametrize("largest_direct_solve", [0, 1000])
def test_sparse_input_and_iterative_steps_reach_the_same_optimum(monkeypatch, shape, largest_direct_solve):
    X, y = blobs(0, *shape)
    X[np.abs(X) < 1] = 0
    expected = SLLC(strength=30).fit(X, y).convergence_.objective
    monkeypatch.setattr(hinge, "_LARGEST_DIRECT_SOLVE", largest_direct_solve)
    assert SLLC(strength=30).fit(sparse.csr_array(X), y).convergence_.objective == pytest.approx(expected, rel=1e-6)


def test_a_hundred_thousand_sparse_features_need_no_dense_matrix(monkeypatch):
    monkeypatch.setenv("GOODSIM_MEMORY_GB", "1")
    X = sparse.random_array((2000, 100_000), density=3e-4, rng=0, format="csr")
    y = X @ np.random.default_rng(0).normal(size=100_000) > 0
    model = SparseLinearClassifier(SLLC()).fit(X, y)
    assert model.score(X, y) > 0.99
    with pytest.raises(MemoryError, match="left_ and right_"):
        _ = model.similarity_.matrix_


def test_indices_and_a_mask_name_the_same_reasonable_set():
    X, y = blobs(0)
    by_mask, by_index = SLLC(reasonable=np.arange(60) < 9).fit(X, y), SLLC(reasonable=range(9)).fit(X, y)
    assert (by_mask.matrix_ == by_index.matrix_).all()


def test_a_zero_centroid_is_explained():
    with pytest.raises(InputError, match=r"mean of y·x .* is zero"):
        SLLC().fit([[1.0], [-1], [2], [-2]], [0, 0, 1, 1])


def test_stopping_early_is_reported():
    with pytest.warns(ConvergenceWarning, match="SLLC stopped"):
        fitted = SLLC(strength=100, max_iter=2).fit(*blobs(0))
    assert not fitted.convergence_.converged
