import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from problems import blobs, seeds, words
from scipy import sparse
from sklearn.frozen import FrozenEstimator

from goodsim import ITML, SLLC, Cosine, Gaussian, Levenshtein, SparseLinearClassifier
from goodsim.solvers import reference, simplex_path
from goodsim.support.errors import InputError, TooLargeError

LAMS = [30, 3, 0.3, 0.01]


def objective(model, X, y):
    hinge = np.maximum(0, 1 - y * model.decision_function(X)).sum()
    return hinge + model.lam * np.abs(model.coef_).sum() * model.scale_


def assert_path_is_optimal(similarity, X, y, K=None, solver="fast"):
    for model in SparseLinearClassifier(similarity, solver=solver).path(X, y, LAMS):
        scaled = K if K is not None else model.similarity_.pairwise(X, X) / model.scale_
        optimum = reference.l1_hinge(y[:, None] * scaled, model.lam).objective
        assert objective(model, X, y) == pytest.approx(optimum, rel=1e-6)
        assert len(model.coef_) <= np.linalg.matrix_rank(scaled)
        assert model.solver_ == {"fast": "simplex"}.get(solver, solver)


@pytest.mark.parametrize("solver", ["fast", "highs"])
@settings(max_examples=12)
@given(seed=seeds, similarity=st.sampled_from([Cosine(), Gaussian(), SLLC(), ITML()]))
def test_path_reaches_the_optimum_at_a_vertex(solver, seed, similarity):
    assert_path_is_optimal(similarity, *blobs(seed), solver=solver)


@given(seed=seeds, n=st.integers(2, 40), m=st.integers(1, 40), levels=st.sampled_from([1, 2, 1000]))
def test_degenerate_asymmetric_and_rectangular_matrices_are_solved_exactly(seed, n, m, levels):
    rng = np.random.default_rng(seed)
    K = (rng.integers(-levels, levels + 1, (n, m)) / levels)[rng.integers(n, size=n)]
    K[:, 0] = 1
    assert_path_is_optimal("precomputed", K, np.append([-1, 1], rng.choice([-1, 1], n - 2)), K)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("similarity", [Cosine(), SLLC(), ITML()], ids=repr)
def test_working_sets_give_the_optimum_of_the_whole_problem(monkeypatch, seed, similarity):
    X, y = blobs(seed, n=9000, d=5, gap=0.5)
    X[:3000] = X[3000:6000]
    lams = [3000, 100, 1, 0.01]
    reduced = list(SparseLinearClassifier(similarity).path(X, y, lams))
    monkeypatch.setattr(simplex_path, "WORKING_SET_FROM", 10**9)
    for model, whole in zip(reduced, SparseLinearClassifier(similarity).path(X, y, lams), strict=True):
        assert model.solver_ == "simplex"
        assert objective(model, X, y) == pytest.approx(objective(whole, X, y), rel=1e-7)


def test_highs_takes_over_when_the_simplex_answer_is_not_certified(monkeypatch):
    X, y = blobs(0)
    expected = SparseLinearClassifier().fit(X, y)
    monkeypatch.setattr(simplex_path, "pivot", lambda *arguments: (0, 0))
    model = SparseLinearClassifier().fit(X, y)
    assert model.solver_ == "highs"
    assert objective(model, X, y) == pytest.approx(objective(expected, X, y), rel=1e-6)


def test_the_cvxpy_solver_gives_the_same_model():
    X, y = blobs(1)
    ours, literal = (SparseLinearClassifier(Gaussian(), solver=solver).fit(X, y) for solver in ("fast", "cvxpy"))
    assert literal.landmark_indices_.tolist() == ours.landmark_indices_.tolist()
    assert literal.coef_ == pytest.approx(ours.coef_, rel=1e-6)


def test_a_low_rank_map_is_never_formed_and_prediction_uses_only_the_kept_landmarks():
    class Watched(Cosine):
        def pairwise(self, X, landmarks):
            asked.append(len(landmarks))
            return super().pairwise(X, landmarks)

    asked = []
    X, y = blobs(0)
    model = SparseLinearClassifier(Watched()).fit(X, y)
    assert asked == []
    model.predict(X)
    assert asked == [len(model.coef_)]
    assert model.coef_.all()


@pytest.mark.parametrize("majority", ["a", "b"])
def test_an_empty_model_predicts_the_larger_class(majority):
    X, _ = blobs(0, n=5)
    model = SparseLinearClassifier(lam=1e6).fit(X, ["a", "b", majority, majority, majority])
    assert len(model.coef_) == 0
    assert set(model.predict(X)) == {majority}


def test_a_frozen_similarity_is_not_refitted_and_another_is_cloned():
    fitted, fresh = SLLC().fit(*blobs(0)), SLLC()
    before = fitted.matrix_
    assert (SparseLinearClassifier(FrozenEstimator(fitted)).fit(*blobs(1)).similarity_.matrix_ == before).all()
    SparseLinearClassifier(fresh).fit(*blobs(1))
    assert not hasattr(fresh, "left_")


def test_each_class_is_fitted_against_the_rest():
    X, y = words(0, n=60, alphabets=("ab", "bc", "cd"))
    scores = SparseLinearClassifier(Levenshtein()).fit(X, y).decision_function(X)
    for label in range(3):
        alone = SparseLinearClassifier(Levenshtein()).fit(X, y == label)
        assert scores[:, label] == pytest.approx(alone.decision_function(X))


def test_sparse_input_gives_the_dense_result():
    X, y = blobs(0)
    X[np.abs(X) < 0.5] = 0
    expected = SparseLinearClassifier().fit(X, y).decision_function(X)
    assert SparseLinearClassifier().fit(sparse.csr_array(X), y).decision_function(X) == pytest.approx(expected)


def test_a_map_too_large_for_memory_is_refused_with_a_setting_that_fits(monkeypatch):
    monkeypatch.setenv("GOODSIM_MEMORY_GB", "0.01")
    X, y = blobs(0, n=2000)
    with pytest.raises(TooLargeError, match=r"0\.096 GB.*landmarks=104 would fit"):
        SparseLinearClassifier(Gaussian()).fit(X, y)
    assert SparseLinearClassifier(Gaussian(), landmarks=104).fit(X, y).score(X, y) > 0.6


@pytest.mark.parametrize(("values", "cause"), [(np.full((60, 60), np.nan), "NaN"), (np.ones((60, 2)), "shape")])
def test_a_faulty_similarity_is_named(values, cause):
    class Faulty:
        def fit(self, X, y):
            return self

        def pairwise(self, X, landmarks):
            return values

    with pytest.raises(InputError, match=f"Faulty.*{cause}"):
        SparseLinearClassifier(Faulty()).fit(*blobs(0))
