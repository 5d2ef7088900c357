import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from problems import blobs, seeds
from scipy.spatial.distance import cdist, pdist

from goodsim import ITML, LMNN


def lmnn_optimum(X, y, targets, push):
    """LMNN's semidefinite program, with every triple written out."""
    M = cp.Variable((X.shape[1], X.shape[1]), PSD=True)
    neighbours = np.array([(i, j) for i in range(len(X)) for j in targets[i] if j >= 0])
    triples = np.array([(i, j, other) for i, j in neighbours for other in range(len(X)) if y[other] != y[i]])

    def distances(pairs):
        return _squared_lengths(X[pairs[:, 0]] - X[pairs[:, 1]], M)

    hinges = cp.pos(1 + distances(triples[:, [0, 1]]) - distances(triples[:, [0, 2]]))
    return cp.Problem(cp.Minimize((1 - push) * cp.sum(distances(neighbours)) + push * cp.sum(hinges)), []).solve(
        solver="CLARABEL"
    )


def itml_optimum(differences, signs, bounds, slack):
    """ITML with its slack variables and the identity as prior."""
    d = differences.shape[1]
    A, xi = cp.Variable((d, d), PSD=True), cp.Variable(len(bounds))
    divergence = cp.trace(A) - cp.log_det(A) - d + slack * cp.sum(xi / bounds - cp.log(xi / bounds) - 1)
    return cp.Problem(cp.Minimize(divergence), [cp.multiply(signs, _squared_lengths(differences, A) - xi) <= 0]).solve(
        solver="CLARABEL"
    )


def _squared_lengths(vectors, metric):
    return cp.sum(cp.multiply(vectors @ metric, vectors), axis=1)


def nearest_of_class(X, y, k):
    distances = np.where((y[:, None] == y) & ~np.eye(len(y), dtype=bool), cdist(X, X), np.inf)
    return np.argsort(distances, axis=1)[:, :k]


def lmnn_loss(mapped, y, targets, push):
    d = cdist(mapped, mapped, "sqeuclidean")
    return sum(
        (1 - push) * d[i, j] + push * np.maximum(0, 1 + d[i, j] - d[i, y != y[i]]).sum()
        for i in range(len(y))
        for j in targets[i]
    )


@given(
    seed=seeds,
    d=st.integers(1, 6),
    n_classes=st.integers(2, 3),
    push=st.sampled_from([0.2, 0.5]),
    gap=st.sampled_from([0.3, 1, 4]),
)
def test_lmnn_reaches_the_optimum_of_the_semidefinite_program(seed, d, n_classes, push, gap):
    X, y = blobs(seed, n=30, d=d, n_classes=n_classes, gap=gap)
    targets = nearest_of_class(X, y, 3)
    fitted = LMNN(3, push=push).fit(X, y)
    optimum = lmnn_optimum(X, y, targets, push)
    report = fitted.convergence_
    assert lmnn_loss(fitted.transform(X), y, targets, push) == pytest.approx(optimum, rel=1e-3)
    assert report.objective * (1 - report.gap) <= optimum * (1 + 1e-6)


def test_lmnn_misses_no_impostor_across_blocks():
    X, y = blobs(0, n=1500, d=3, n_classes=3)
    fitted = LMNN().fit(X, y)
    loss = lmnn_loss(fitted.transform(X), y, nearest_of_class(X, y, 3), 0.5)
    assert fitted.convergence_.objective == pytest.approx(loss, rel=1e-9)


@given(seed=seeds, slack=st.sampled_from([1e-2, 1, 100]), shape=st.sampled_from([(40, 3), (12, 8)]))
def test_itml_reaches_the_optimum_of_the_problem_with_slack_variables(seed, slack, shape):
    X, y = blobs(seed, *shape)
    fitted = ITML(slack, random_state=seed).fit(X, y)
    first, second = fitted.pairs_.T
    signs = y[first] * y[second]
    bounds = np.where(signs > 0, *np.percentile(pdist(X, "sqeuclidean"), [5, 95]))
    A = fitted.components_.T @ fitted.components_
    distances = (((X[first] - X[second]) @ A) * (X[first] - X[second])).sum(axis=1)
    ratios = np.where(signs > 0, np.maximum(distances, bounds), np.minimum(distances, bounds)) / bounds
    reached = np.trace(A) - np.linalg.slogdet(A)[1] - len(A) + slack * (ratios - np.log(ratios) - 1).sum()
    assert reached == pytest.approx(itml_optimum(X[first] - X[second], signs, bounds, slack), rel=1e-5)


@pytest.mark.parametrize("learner", [LMNN(), ITML()], ids=repr)
@given(seed=seeds)
def test_the_similarity_falls_from_one_to_minus_one_with_the_squared_distance(learner, seed):
    X, y = blobs(seed)
    mapped = learner.fit(X, y).transform(X)
    squared = cdist(mapped, mapped, "sqeuclidean")
    assert learner.pairwise(X[:9], X) == pytest.approx((1 - 2 * squared / squared.max())[:9], abs=1e-9)
