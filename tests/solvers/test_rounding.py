"""Stopping rules and ties do not hang on the last digits, which differ between processors."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from problems import blobs, seeds

from goodsim import ITML, LMNN, SLLC, Cosine, NeighborsClassifier, StochasticEdit
from goodsim.solvers.itml import solve_itml
from goodsim.solvers.result import Convergence, certify


@given(seed=seeds, shape=st.sampled_from([(6, 10), (4, 3), (12, 11), (20, 40)]), scale=st.sampled_from([1e-6, 1, 1e6]))
def test_lmnn_stops_at_once_where_no_loss_is_left(seed, shape, scale):
    X = scale * np.random.default_rng(seed).normal(size=shape)
    report = LMNN().fit(X, np.arange(len(X)) % 2).convergence_
    assert 0 <= report.objective <= 1e-9
    assert (report.converged, report.gap) == (True, 0)
    assert report.iterations < 100


@settings(max_examples=10)
@given(seed=seeds)
def test_itml_returns_to_a_metric_that_breaks_no_bound(seed):
    rng, d = np.random.default_rng(seed), 120
    start = np.eye(d) + 0.01 * rng.normal(size=(d, d))
    solution = solve_itml(rng.normal(size=(5, d)), np.ones(5), np.full(5, 1e4), 1.0, max_steps=30, start=start)
    assert solution.components.T @ solution.components == pytest.approx(np.eye(d), abs=1e-5)
    assert solution.convergence == Convergence(0, 0, True, solution.convergence.iterations)
    assert solution.convergence.iterations < 10


@given(seed=seeds, exponent=st.integers(-16, -8))
def test_itml_converges_at_a_tiny_slack(seed, exponent):
    report = ITML(10.0**exponent, max_iter=10).fit(*blobs(seed, n=30, d=20)).convergence_
    assert report.converged
    assert report.objective >= 0


@pytest.mark.parametrize("repeats", [1, 2, 5])
def test_em_stops_where_every_pair_becomes_certain(repeats):
    report = (
        StochasticEdit(smoothing=0).fit(["abc" * repeats] * 3 + ["cd" * repeats] * 3, [0] * 3 + [1] * 3).convergence_
    )
    assert report.converged
    assert 0 <= report.objective < 1e-9


def test_noise_closes_only_a_gap_of_its_own_size():
    assert certify(-1e-16, 0, 1e-6, 1, noise=1e-14) == Convergence(0, 0, True, 1)
    assert certify(1e-13, 0, 1e-6, 1, noise=1e-14) == Convergence(1e-13, 1, False, 1)
    assert not certify(np.nan, 0, 1e-6, 1).converged
    assert not certify(np.inf, 0, 1e-6, 1).converged


@given(seed=seeds, similarity=st.sampled_from([Cosine(), SLLC(), ITML()]), k=st.integers(1, 4))
def test_of_copies_that_differ_by_rounding_the_earlier_are_the_neighbors(seed, similarity, k):
    X, y = blobs(seed, n=80)
    copies = np.repeat(X[:60], 5, axis=0)
    copies *= 1 + 2e-16 * np.random.default_rng(seed).integers(-2, 3, copies.shape)
    found = NeighborsClassifier(similarity, k).fit(copies, np.repeat(y[:60], 5)).kneighbors(X[60:])
    assert (found == 5 * (found[:, :1] // 5) + np.arange(k)).all()


@pytest.mark.parametrize("size", [1e-200, 1, -1, 1e200])
@pytest.mark.parametrize(("lead", "nearest"), [(1e-15, 0), (1e-13, 1)])
def test_a_later_row_wins_only_by_more_than_rounding(size, lead, nearest):
    model = NeighborsClassifier("precomputed", 1).fit(np.eye(2), ["a", "b"])
    assert model.kneighbors([[size, size + lead * abs(size)]]).tolist() == [[nearest]]
