"""The arithmetic beneath the landmark classifiers, each part against an oracle of its own."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime, rosen, rosen_der
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from goodsim.landmarks.optimiser import descend
from goodsim.landmarks.search import Folds
from goodsim.landmarks.wide.bumps import Bumps
from goodsim.landmarks.wide.objective import Objective
from goodsim.landmarks.wide.scaling import Scaling
from goodsim.landmarks.wide.start import starting_rows
from goodsim.support.errors import InputError

seeds = st.integers(0, 10_000)


def random_bumps(rng, m, d, n_classes):
    parts = (
        rng.normal(size=(m, d)),
        rng.uniform(0.05, 0.5, (m, d)),
        rng.normal(size=(m, n_classes)),
        rng.normal(size=n_classes),
    )
    return Bumps(*(part.astype(np.float32) for part in parts))


def by_the_formula(rows, centres, sharpness, weights, bias):
    return bias + np.exp(-(sharpness * (rows[:, None].astype(float) - centres) ** 2).sum(axis=2)) @ weights


@given(seeds, st.sampled_from([1, 17, 300]), st.integers(1, 4), st.integers(1, 4), st.integers(2, 4))
def test_the_objective_is_the_formula_and_its_gradient_matches_finite_differences(seed, n, m, d, n_classes):
    rng, unit, ridge, pull = np.random.default_rng(seed), 0.4, 0.1, 0.7
    rows, targets = rng.normal(size=(n, d)).astype(np.float32), rng.random((n, n_classes), np.float32)
    anchor = random_bumps(rng, m, d, n_classes)

    def formula(point):
        z, v, u, r, w, b = np.split(point, np.cumsum([m * d, m * d, d, m, m * n_classes]))
        sharpness = anchor.sharpness * np.exp(v.reshape(m, d) + u + r[:, None])
        scores = by_the_formula(rows, anchor.centres + z.reshape(m, d), sharpness, w.reshape(m, -1), b)
        penalty = ridge * w @ w + unit * z @ z + u @ u + r @ r + v @ v
        return pull / 2 * penalty - (targets * log_softmax(scores, axis=1)).sum()

    objective = Objective(rows, targets, anchor, unit, ridge)
    point = objective.start + rng.normal(0, 0.3, len(objective.start)).astype(np.float32)
    value, gradient = objective(point, pull)
    assert value == pytest.approx(formula(point.astype(float)), rel=1e-5)
    expected = approx_fprime(point.astype(float), formula, 1e-7)
    np.testing.assert_allclose(gradient, expected, atol=1e-4 * np.abs(expected).max())


def test_halving_the_rows_for_two_cores_changes_only_the_rounding(monkeypatch):
    """At one point, since a whole fit is not convex and magnifies rounding."""
    rng = np.random.default_rng(0)
    data = rng.normal(size=(600, 2)).astype(np.float32), rng.random((600, 2), np.float32), random_bumps(rng, 3, 2, 2)
    whole = Objective(*data, 0.4, 0.1)
    monkeypatch.setattr("goodsim.landmarks.wide.objective._WORTH_HALVING", 1)
    halved = Objective(*data, 0.4, 0.1)
    assert (len(whole._parts), len(halved._parts)) == (1, 2)
    point = whole.start + rng.normal(0, 0.3, len(whole.start)).astype(np.float32)
    (value, gradient), (expected, expected_gradient) = halved(point, 0.7), whole(point, 0.7)
    assert value == pytest.approx(expected, rel=1e-5)
    np.testing.assert_allclose(gradient, expected_gradient, atol=1e-5 * np.abs(expected_gradient).max())


@given(seeds, st.sampled_from([1, 128, 131]), st.integers(1, 5), st.sampled_from([0.1, 1, 30]))
def test_scores_are_the_formula_whatever_rows_stand_beside(seed, n, d, size):
    rng = np.random.default_rng(seed)
    bumps, rows = random_bumps(rng, 3, d, 2), rng.normal(0, size, (n, d)).astype(np.float32)
    np.testing.assert_allclose(bumps.scores(rows), by_the_formula(rows, *vars(bumps).values()), atol=1e-5)
    assert np.array_equal(bumps.scores(rows[-1:])[0], bumps.scores(rows)[-1])


def test_arrays_that_do_not_fit_never_reach_the_kernel():
    with pytest.raises(ValueError, match="do not fit"):
        random_bumps(np.random.default_rng(0), 3, 2, 2).scores(np.zeros((4, 5), np.float32))


def test_the_optimiser_finds_the_minimum_and_says_when_it_was_cut_short():
    def function(point):
        return 1 + float(rosen(point.astype(float))), rosen_der(point).astype(np.float32)

    start, scales = np.zeros(5, np.float32), np.ones(5, np.float32)
    done, cut = descend(function, start, scales, 500, 1e-9), descend(function, start, scales, 4, 1e-9)
    np.testing.assert_allclose(done.point, 1, atol=1e-3)
    assert (done.settled, cut.settled, cut.steps) == (True, False, 4)
    assert done.value < cut.value < function(start)[0]


def test_with_the_landmarks_held_still_the_fit_is_logistic_regression():
    rng = np.random.default_rng(0)
    rows, anchor = rng.normal(size=(200, 2)).astype(np.float32), random_bumps(rng, 5, 2, 3)
    y = np.digitize(rows[:, 0] + rng.normal(size=200), [-0.5, 0.5])
    objective = Objective(rows, np.eye(3, dtype=np.float32)[y], anchor, 1.0, 0.5)
    only_weights = (np.arange(len(objective.start)) >= len(objective.start) - 18).astype(np.float32)
    found = objective.bumps(descend(lambda point: objective(point, 1.0), objective.start, only_weights, 300, 0).point)
    oracle = LogisticRegression(C=2, tol=1e-9, max_iter=1000).fit(anchor.similarities(rows).astype(float), y)
    np.testing.assert_allclose(found.weights, oracle.coef_.T, atol=0.02)


def test_the_starting_rows_are_those_of_greedy_ridge_regression():
    rng = np.random.default_rng(0)
    rows, targets = rng.normal(size=(40, 3)).astype(np.float32), np.eye(3, dtype=np.float32)[rng.integers(3, size=40)]
    bumps = np.exp(-0.5 * ((rows[:, None] - rows) ** 2).sum(axis=2, dtype=float))
    bumps -= bumps.mean(axis=0)

    def explained(columns):
        part = bumps[:, columns]
        return np.sum(part.T @ targets * np.linalg.solve(part.T @ part + 0.05 * np.eye(len(columns)), part.T @ targets))

    chosen = []
    for _ in range(6):
        chosen.append(max(set(range(40)) - set(chosen), key=lambda row: explained([*chosen, row])))
    assert starting_rows(rows, targets, 6, 0.5, rng).tolist() == chosen


@given(seeds, st.sampled_from([1e-100, 1e-3, 1, 1e100]))
def test_scaling_standardises_any_unit_and_can_be_undone(seed, unit):
    rng = np.random.default_rng(seed)
    X = np.column_stack(
        [unit * (1e6 + rng.normal(size=50)), unit * rng.lognormal(0, 2, 50), np.arange(50) < 5, [7] * 50]
    )
    scaling = Scaling.of(X, np.ones(50))
    rows = scaling.apply(X)
    np.testing.assert_allclose(rows.mean(axis=0), 0, atol=1e-5)
    np.testing.assert_allclose(rows.std(axis=0), [1, 1, 0.3, 0], atol=1e-5)
    assert (np.abs(scaling.undo(rows) - X).max(axis=0) <= 1e-5 * np.ptp(X, axis=0)).all()


@given(seeds, st.integers(2, 30))
def test_folds_keep_groups_whole_and_hold_each_row_out_once(seed, n_groups):
    rng = np.random.default_rng(seed)
    groups, targets = rng.permutation(np.arange(60) % n_groups), np.eye(3)[rng.integers(3, size=60)]
    splits = Folds.of(np.zeros((60, 1)), targets, groups, rng).splits
    assert sorted(np.concatenate([held for _, held in splits])) == list(range(60))
    for fit, held in splits:
        assert len(fit) and len(fit) + len(held) == 60
        assert not set(groups[fit]) & set(groups[held])


def test_folds_share_out_a_rare_class_and_refuse_a_single_group():
    targets, rng = np.eye(2)[(np.arange(90) < 3).astype(int)], np.random.default_rng(0)
    assert [targets[held, 1].sum() for _, held in Folds.of(targets, targets, None, rng).splits] == [1, 1, 1]
    with pytest.raises(InputError, match="one group"):
        Folds.of(targets, targets, np.zeros(90, int), rng)
