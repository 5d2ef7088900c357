"""The regressors, their solvers and the conformal interval."""

import cvxpy as cp
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.svm import SVR
from sklearn.utils.estimator_checks import parametrize_with_checks

from goodsim import GESL, SLLC, Cosine, LandmarkRegressor, LandmarkRegressorCV, Levenshtein, SparseLinearRegressor, Tree
from goodsim.landmarks.weights import fit_least_squares
from goodsim.landmarks.wide.bumps import Bumps
from goodsim.landmarks.wide.objective import Objective
from goodsim.papers.loaders.gal import GalSplits
from goodsim.regressors.neighbors import NeighborsRegressor
from goodsim.regressors.rivals import RbfRidge, RbfSVR
from goodsim.solvers.insensitive import forward_selection, solve_insensitive
from goodsim.support.errors import InputError
from goodsim.theory import conformal_certificate, conformal_radius

seeds = st.integers(0, 2**32 - 1)
ALL = [
    LandmarkRegressor(5),
    LandmarkRegressor(3, family="short"),
    LandmarkRegressorCV(3, family="wide"),
    SparseLinearRegressor(),
    NeighborsRegressor(),
    RbfSVR(),
    RbfRidge(),
]


def hill(n, seed):
    """A bump of height 100 at age 40, on a level of 500. The other column is noise."""
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.uniform(10, 70, n), rng.lognormal(10, 1, n)])
    return X, 500 + 100 * np.exp(-(((X[:, 0] - 40) / 10) ** 2)) + rng.normal(0, 2, n)


def dna(n, seed):
    """The site GATTACA adds 10."""
    rng = np.random.default_rng(seed)
    has_site = rng.random(n) < 0.5
    flanks = ["".join(row) for row in rng.choice(list("ACGT"), (n, 16))]
    rows = [row[:8] + "GATTACA" * int(has) + row[8:] for row, has in zip(flanks, has_site, strict=True)]
    return rows, 3 + 10 * has_site + rng.normal(0, 0.5, n)


@parametrize_with_checks(
    ALL,
    expected_failed_checks=lambda _: {
        "check_sample_weight_equivalence_on_dense_data": "only the weights' ratios count, and the start is random"
    },
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("model", ALL, ids=lambda model: type(model).__name__)
@pytest.mark.parametrize(
    ("value", "cause"),
    [(np.nan, "NaN"), (-np.inf, "infinity"), (None, "'None'"), (pd.NA, "'<NA>'"), ("7", "'7', a str")],
)
def test_a_target_that_is_no_number_is_refused_with_its_row(model, value, cause):
    with pytest.raises(InputError, match=f"the target of row 2 is {cause}.*leave it out"):
        model.fit(np.eye(5), [1.0, 2, value, 4, 5])


def test_the_squared_loss_and_its_gradient_are_those_of_the_formula():
    rng = np.random.default_rng(0)
    rows, y, masses = rng.normal(size=(37, 2)), rng.normal(size=37), rng.uniform(0.2, 2, 37)
    anchor = Bumps(*(np.float32(part) for part in (rows[:3], np.full((3, 2), 0.5), np.zeros((3, 1)), np.zeros(1))))
    objective = Objective(np.float32(rows), np.float32(np.column_stack([y, 1 - y]) * masses[:, None]), anchor, 0.5, 1)

    def formula(point):
        z, v, u, r, w, b = np.split(point, [6, 12, 14, 17, 20])
        sharpness = 0.5 * np.exp(v.reshape(3, 2) + u + r[:, None])
        bumps = np.exp(-(sharpness * (rows[:, None] - rows[:3] - z.reshape(3, 2)) ** 2).sum(axis=2))
        return masses @ (bumps @ w + b - y) ** 2 / 2

    point = np.float32(rng.normal(0, 0.4, 21))
    value, gradient = objective(point, 0.0)
    assert value == pytest.approx(formula(point.astype(float)), rel=1e-4)
    assert gradient == pytest.approx(optimize.approx_fprime(point.astype(float), formula), abs=2e-3)


def test_the_weights_of_pieces_are_ridge_regressions_at_the_noise_that_they_leave():
    rng = np.random.default_rng(0)
    features, masses = np.float32(rng.random((3, 200))), rng.uniform(0.5, 1.5, 200)
    y = np.array([2, -1, 0]) @ features + rng.normal(0, 0.3, 200)
    fit = fit_least_squares(features, np.column_stack([y, 1 - y]) * masses[:, None], 3.0, np.empty(0), 0)
    noise = masses[0] / fit.curvatures[0]
    oracle = Ridge(3 * noise).fit(features.T.astype(float), y, masses)
    assert [*fit.weights[:, 0], *fit.bias] == pytest.approx([*oracle.coef_, oracle.intercept_], abs=1e-4)
    assert noise == pytest.approx(0.09, rel=0.3)


@pytest.mark.parametrize("unit", [1, 1e-30, 1e100])
def test_one_landmark_finds_a_hill_and_tells_it_in_the_users_units(unit):
    (X, y), (new, truth) = hill(300, 0), hill(300, 1)
    model = LandmarkRegressorCV(1, family="wide").fit(X, unit * y)
    assert np.std(model.predict(new) / unit - truth) < 2.5
    assert min(model.cv_results_["rmse"]) / unit == pytest.approx(2, abs=0.5)
    assert model.contributions(new).sum(axis=1) + model.intercept_ == pytest.approx(model.predict(new), rel=1e-5, abs=0)
    (portrait,) = model.describe(X)
    assert (portrait.label, portrait.weight / unit) == ("higher", pytest.approx(100, abs=8))
    assert (portrait.columns[0].column, portrait.columns[0].value) == (0, pytest.approx(40, abs=1))


def test_the_chosen_parameters_give_the_same_model_and_rows_without_weight_count_for_nothing():
    X, y = hill(90, 0)
    tuned = LandmarkRegressorCV(family="wide").fit(X, y)
    assert tuned.n_landmarks_ <= 8  # rounding decides between 4 and 8 on so few rows
    spoilt = np.vstack([X, X[:9]]), np.append(y, [1e9] * 9), np.append(np.ones(90), np.zeros(9))
    assert LandmarkRegressor(**tuned.best_params_).fit(*spoilt).predict(X) == pytest.approx(tuned.predict(X))


def test_pieces_find_the_site_that_raises_the_target():
    (rows, y), (new, truth) = dna(120, 0), dna(100, 1)
    model = LandmarkRegressorCV(2, both_strands=False).fit(rows, y)
    assert model.score(new, truth) > 0.9
    assert "ATTA" in model.landmarks_[0].content and model.coef_[0] > 5


def test_pieces_of_trees_and_series_predict_numbers():
    y = np.arange(40) % 2 * 5.0
    trees = [
        Tree.node("r", [Tree.node("hot" if high else "cold"), Tree.node(str(row % 3))]) for row, high in enumerate(y)
    ]
    series = [np.roll([0, 0, 0, high, 0, 0, 0, 0.0], row % 3) for row, high in enumerate(y)]
    assert LandmarkRegressor(2).fit(trees, y).score(trees, y) > 0.99
    assert LandmarkRegressor(2, kind="series").fit(series, y).score(series, y) > 0.95


@pytest.mark.parametrize("model", [*ALL, LandmarkRegressorCV()], ids=lambda model: type(model).__name__)
def test_equal_targets_give_that_number(model):
    assert model.fit(hill(12, 0)[0], [0.1] * 12).predict([[1, 2]]) == pytest.approx([0.1])


@given(seeds)
def test_forward_selection_takes_the_column_that_a_refit_of_each_would(seed):
    rng = np.random.default_rng(seed)
    K, y, taken = rng.normal(size=(12, 6)), rng.normal(size=12), []

    def objective(columns):
        design = K[:, columns] - K[:, columns].mean(axis=0)
        return -(y @ design) @ np.linalg.solve(design.T @ design + 0.3 * np.eye(len(columns)), y @ design)

    for column in forward_selection(K, y, 0.3):
        assert column == min(set(range(6)) - set(taken), key=lambda other: objective([*taken, other]))
        taken.append(column)
    assert len(taken) == 6


@pytest.mark.parametrize("epsilon", [0, 0.01, 0.5, 9])
@pytest.mark.parametrize("ridge", [1e-3, 1])
def test_the_insensitive_fit_agrees_with_cvxpy(epsilon, ridge):
    rng = np.random.default_rng(0)
    K = rng.random((60, 8))
    y, w, b = np.sin(4 * K[:, 0]) + K[:, 1] + rng.normal(0, 0.2, 60), cp.Variable(8), cp.Variable()
    loss = cp.sum_squares(cp.pos(cp.abs(y - K @ w - b) - epsilon)) / 2 + ridge * cp.sum_squares(w) / 2
    optimum = cp.Problem(cp.Minimize(loss)).solve(cp.CLARABEL)
    w.value, b.value, report = solve_insensitive(K, y, epsilon, ridge)
    assert report.converged and [report.objective, loss.value] == pytest.approx([optimum] * 2, rel=1e-6, abs=1e-7)


def test_kar_and_jains_regressor_takes_strings_and_grows_along_its_path():
    rows, y = dna(100, 0)
    small, large = SparseLinearRegressor(Levenshtein()).path(rows, y, [30, 3])
    assert list(small.landmark_indices_) == list(large.landmark_indices_[:3]) and len(large.coef_) == 30
    assert large.score(rows, y) > small.score(rows, y) and large.convergence_.gap < 1e-8
    assert large.predict(rows) == pytest.approx(SparseLinearRegressor(Levenshtein(), 30).fit(rows, y).predict(rows))


@pytest.mark.parametrize("similarity", [SLLC(), GESL()])
def test_a_similarity_that_learns_from_classes_is_refused(similarity):
    with pytest.raises(InputError, match="learns from classes"):
        SparseLinearRegressor(similarity).fit(np.eye(4), [1, 1, 2, 2])


def test_the_rivals_are_scikit_learns_on_standardised_targets():
    X, y = np.random.default_rng(0).normal(size=(80, 2)), hill(80, 0)[1]
    for ours, theirs in (
        (RbfSVR(3, 4, 0.2), SVR(C=3, gamma=2, epsilon=0.2)),
        (RbfRidge(0.1, 4), KernelRidge(0.1, kernel="rbf", gamma=2)),
        (NeighborsRegressor(), KNeighborsRegressor(3)),
    ):
        expected = y.mean() + y.std() * theirs.fit(X, stats.zscore(y)).predict(X + 0.1)
        assert ours.fit(X, y).predict(X + 0.1) == pytest.approx(expected, abs=0.1 if isinstance(ours, RbfSVR) else 1e-6)


@pytest.mark.parametrize(("n", "delta"), [(19, 0.05), (50, 0.1), (200, 0.2)])
def test_conformal_intervals_fail_as_often_as_they_promise_and_no_more(n, delta):
    rng, failures = np.random.default_rng(0), 0
    model = LinearRegression().fit([[0], [1]], [0, 0.7])  # wrong, under skewed noise that grows with x
    for _ in range(1000):
        X = rng.exponential(size=(n + 1, 1))
        y = X[:, 0] ** 2 + X[:, 0] * rng.lognormal(size=n + 1)
        failures += abs(y[-1] - 0.7 * X[-1, 0]) > conformal_certificate(model, X[:-1], y[:-1], delta)
    assert stats.binom.ppf(0.001, 1000, delta - 1 / (n + 1) + 1e-9) <= failures <= stats.binom.ppf(0.999, 1000, delta)


@given(st.integers(1, 200), st.integers(1, 99))
def test_the_radius_is_the_smallest_that_covers_enough_of_all_places_for_a_new_error(n, percent):
    radius = conformal_radius(-np.arange(1, n + 1), percent / 100)
    enough = [rank for rank in range(1, n + 1) if 100 * rank >= (100 - percent) * (n + 1)]
    assert radius == min(enough, default=np.inf)


def test_copies_never_narrow_the_interval():
    model, X, y = LinearRegression().fit([[0], [1]], [0, 0]), [[1], [2]] * 50, [1, 2] * 50
    assert conformal_certificate(model, X, y) == np.inf
    assert conformal_certificate(model, X, y, independent_rows=True) == 2


def test_gals_splits_are_drawn_as_in_his_benchmark():
    np.random.seed(1)  # noqa: NPY002
    for training, test in GalSplits().split(range(308)):
        order = np.random.choice(range(308), 308, replace=False)  # noqa: NPY002
        assert (list(training), list(test)) == (list(order[:277]), list(order[277:]))


@given(st.integers(0, 1000))
def test_a_neighbour_that_is_nearer_only_by_rounding_does_not_pass_an_earlier_one(seed):
    row = np.random.default_rng(seed).uniform(1, 2, 3)
    X = row * np.array([[1], [3], [7], [0.1], [11]])  # all have the same cosine with any point
    assert NeighborsRegressor(Cosine(), 2).fit(X, [1, 2, 10, 20, 30]).predict([[1, 2, 3]]) == [1.5]
