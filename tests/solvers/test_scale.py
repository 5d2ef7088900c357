"""What keeps large problems tractable: working sets, memory and threads. Nothing here is timed."""

import os
import re
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from problems import blobs, seeds
from scipy import sparse
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_limits

from goodsim import ITML, LMNN, SLLC, Cosine, NeighborsClassifier, SparseLinearClassifier
from goodsim.similarities.base import Fitted
from goodsim.solvers import hinge, reference
from goodsim.support.errors import InputError, TooLargeError
from goodsim.support.memory import memory_limit
from goodsim.support.reuse import shared_work
from goodsim.support.tally import tally

LOW_RANK = [Cosine(), SLLC(), LMNN(), ITML()]


@settings(max_examples=15)
@given(
    seed=seeds,
    beta=st.sampled_from([1e-6, 1e-2, 10]),
    gap=st.sampled_from([0.1, 1, 5]),
    kind=st.sampled_from([np.asarray, sparse.csr_array]),
    rounded=st.booleans(),
)
def test_sllc_on_working_sets_reaches_the_optimum_of_the_matrix_problem(seed, beta, gap, kind, rounded):
    X, y = blobs(seed, n=1100, d=2, gap=gap)
    X = X.round() + 0.5 if rounded else X
    with pytest.MonkeyPatch.context() as patch, shared_work():
        patch.setattr(hinge, "_WORKING_SET_FROM", 0)
        fits = [SLLC(beta=value).fit(kind(X), y) for value in (beta, 3 * beta, beta)]
    optimum = reference.sllc(X, y, beta, 1.0).objective
    for fitted in fits[::2]:  # cold, then warm
        A = fitted.matrix_
        reached = np.maximum(0, 1 - y * (X @ A @ (y @ X / len(y)))).mean() + beta * (A**2).sum()
        assert reached == pytest.approx(optimum, rel=1e-6, abs=1e-10)


def test_itml_does_not_creep_along_the_edge_of_the_cone_on_many_pairs():
    X, y = blobs(0, n=5000, d=8)
    assert ITML(1.0, max_iter=40).fit(np.column_stack([X, X**2]), y).convergence_.converged


def test_target_neighbours_in_many_dimensions_are_the_nearest_with_ties_to_the_earlier_row():
    X, y = blobs(0, n=80, d=40)
    X = np.sign(X)
    distances = np.where((y[:, None] == y) & ~np.eye(80, dtype=bool), cdist(X, X), np.inf)
    assert LMNN().fit(X, y).targets_.tolist() == np.argsort(distances, axis=1, kind="stable")[:, :3].tolist()


@given(seed=seeds, weighted=st.booleans())
def test_tally_counts_each_row(seed, weighted):
    rng = np.random.default_rng(seed)
    lengths = rng.integers(8, size=6)
    codes, starts = rng.integers(5, size=lengths.sum(), dtype=np.uint32), np.append(0, lengths.cumsum())
    shares, expected = rng.random(len(codes)) if weighted else None, np.zeros((6, 5))
    np.add.at(expected, (np.repeat(np.arange(6), lengths), codes), 1 if shares is None else shares)
    counts = tally(starts.astype(np.uint64), codes, shares, 5)
    assert counts.toarray() == pytest.approx(expected)
    assert counts.nnz == np.count_nonzero(expected)


@pytest.mark.parametrize("similarity", LOW_RANK, ids=repr)
def test_a_low_rank_similarity_never_takes_the_memory_of_a_square_matrix(similarity):
    n = 10_000
    X, y = blobs(0, n=n, gap=2)
    models = SparseLinearClassifier(similarity), NeighborsClassifier(similarity)
    for model in models:  # loads the kernels, which tracing would slow down
        model.fit(X[:100], y[:100]).predict(X[:100])
    tracemalloc.start()
    try:
        scores = [model.fit(X, y).score(X, y) for model in models]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert min(scores) > 0.7
    assert peak < n * n  # an eighth of K


@pytest.mark.parametrize("learner", [LMNN, ITML])
def test_a_metric_too_large_for_memory_is_refused_with_a_size_that_fits(monkeypatch, learner):
    monkeypatch.setenv("GOODSIM_MEMORY_GB", "0.002")
    X, y = blobs(0, n=30, d=1000)
    with pytest.raises(TooLargeError, match=r"1000 features needs about 0\.4 GB.*n_components=50\)"):
        learner().fit(X, y)
    assert learner().fit(X[:, :50], y).convergence_.converged


def test_too_many_itml_pairs_are_refused_with_a_number_that_fits(monkeypatch):
    monkeypatch.setenv("GOODSIM_MEMORY_GB", "0.002")
    X, y = blobs(0)
    with pytest.raises(TooLargeError, match=r"needs about 356 GB") as refusal:
        ITML(n_pairs=10**9).fit(X, y)
    fitting = int(re.search(r"n_pairs=(\d+)", str(refusal.value))[1])
    assert len(ITML(n_pairs=fitting).fit(X, y).pairs_) == fitting


def test_the_literal_solver_refuses_a_map_that_the_fast_one_never_forms(monkeypatch):
    monkeypatch.setenv("GOODSIM_MEMORY_GB", "0.01")
    X, y = blobs(0, n=2000)
    with pytest.raises(TooLargeError, match='solver="fast"'):
        SparseLinearClassifier(solver="cvxpy").fit(X, y)
    assert SparseLinearClassifier().fit(X, y).convergence_.converged


@pytest.mark.parametrize("setting", ["lots", "0", "-1", "nan", "inf"])
def test_a_bad_memory_limit_is_named(monkeypatch, setting):
    monkeypatch.setenv("GOODSIM_MEMORY_GB", setting)
    with pytest.raises(InputError, match=f'GOODSIM_MEMORY_GB: "{setting}"'):
        memory_limit()


@pytest.mark.parametrize(
    ("learner", "values"), [(lambda value: SLLC(strength=value), (10, 30)), (ITML, (100, 1000))], ids=["SLLC", "ITML"]
)
def test_a_neighbouring_parameter_starts_from_the_last_solution(learner, values):
    X, y = blobs(0, n=400, d=10)
    with shared_work():
        warm = [learner(value).fit(X, y) for value in values][-1].convergence_
    cold = learner(values[-1]).fit(X, y).convergence_
    assert warm.iterations < cold.iterations
    assert warm.objective == pytest.approx(cold.objective, rel=1e-6)


@pytest.mark.parametrize("similarity", LOW_RANK, ids=repr)
def test_predictions_do_not_depend_on_the_thread_count(similarity):
    X, y = blobs(0, n=1200, d=12, gap=0.5)

    def predictions(n_threads):
        with threadpool_limits(n_threads):
            fitted = Fitted(similarity.fit(X[:1000], y[:1000]))
            models = SparseLinearClassifier(fitted), NeighborsClassifier(fitted)
            return [model.fit(X[:1000], y[:1000]).predict(X[1000:]).tolist() for model in models]

    assert predictions(1) == predictions(2)


def test_kernels_and_highs_start_no_thread_of_their_own():
    script = """
import numpy as np, psutil, highspy
from goodsim import GESL, ITML, LMNN, SLLC, NeighborsClassifier, SparseLinearClassifier
X = np.random.default_rng(0).normal(size=(200, 4))
y, before = X[:, 0] > 0, psutil.Process().num_threads()
for similarity in (SLLC(), LMNN(), ITML()):
    for model in (SparseLinearClassifier(similarity, solver="highs"), NeighborsClassifier(similarity)):
        model.fit(X, y).predict(X)
SparseLinearClassifier(GESL()).fit([f"{value:.3f}" for value in X[:40, 0]], y[:40])
print(psutil.Process().num_threads() - before)
"""
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run([sys.executable, "-c", script], env=one_thread, capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "0"
