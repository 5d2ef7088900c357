"""Shapley values equal those from all subsets of the user's columns, and add up to the score."""

from itertools import combinations, product
from math import comb

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goodsim import LandmarkClassifier, LandmarkRegressor
from goodsim.landmarks.shapley import _integrate, shares
from goodsim.support.errors import InputError


def enumerated(worth, d):
    """`worth` takes the set of columns that are known."""
    worths = {known: worth(known) for size in range(d + 1) for known in map(frozenset, combinations(range(d), size))}
    return [
        sum((worths[known | {k}] - worths[known]) / (d * comb(d - 1, len(known))) for known in worths if k not in known)
        for k in range(d)
    ]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1)), min_size=1, max_size=7))
def test_the_shares_of_a_product_are_those_from_all_subsets(pairs):
    a, b = np.array(pairs).T.copy()
    expected = enumerated(lambda known: np.prod([a[k] if k in known else b[k] for k in range(len(a))]), len(a))
    np.testing.assert_allclose(shares(a[:, None].copy(), b)[:, 0], expected, atol=1e-12)


@pytest.mark.parametrize("farthest", [0.001, 0.03, 1])
def test_fewer_nodes_on_many_columns_give_what_the_exact_rule_does(farthest):
    factors, means = 1 - farthest * np.random.default_rng(0).random((384, 6)), np.ones(384)
    nodes, masses = np.polynomial.legendre.leggauss(192)
    exact = _integrate(factors, means, (nodes + 1) / 2, masses / 2)
    np.testing.assert_allclose(shares(factors, means), exact, atol=1e-11)


# Every combination occurs once, so the columns are independent, and means over the rows are the definition itself.
DAYS = pd.to_datetime(["2024-01-06", "2024-02-12", "2024-03-17", "2024-05-01"])
GRID = pd.DataFrame(
    product([1.5, 2.5, 7.5, 9.5, np.nan], ["north", "south", "east"], DAYS, [0.25, 0.75]),
    columns=["dose", "ward", "day", "share"],
)
NUMBER = (
    GRID["dose"].fillna(20) * (1 + (GRID["ward"] == "east"))
    + 20 * GRID["share"] * (GRID["day"].dt.day_of_week > 4)
    + 100
)
TASKS = {
    "number": (LandmarkRegressor, NUMBER, "predict"),
    "two": (LandmarkClassifier, NUMBER > 114, "decision_function"),
    "three": (LandmarkClassifier, pd.qcut(NUMBER, 3, labels=False), "decision_function"),
}


@pytest.mark.filterwarnings("ignore:X. ")
@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("family", ["wide", "short"])
def test_a_models_values_are_those_from_all_subsets_of_the_users_columns(family, task):
    estimator, y, method = TASKS[task]
    X = GRID.assign(id=[f"p{row}" for row in range(len(GRID))])
    model = estimator(6, family=family).fit(X, y)
    scores, values = getattr(model, method)(X), model.shapley_values(X)
    codes, slack = np.column_stack([pd.factorize(GRID[name])[0] for name in GRID]), 1e-4 * scores.std()

    def worth(known):
        agree = (codes[:, None, list(known)] == codes[:, list(known)]).all(axis=2)
        return agree / agree.sum(axis=1, keepdims=True) @ scores

    np.testing.assert_allclose(values[:, :4], np.stack(enumerated(worth, 4), axis=1), atol=slack)
    np.testing.assert_allclose(model.expected_value_, scores.mean(axis=0), atol=slack)
    assert not values[:, 4].any()
    if task != "three":
        np.testing.assert_allclose(model.mean_effects_, np.abs(values).mean(axis=0))
    new = X[:3].assign(ward=["west", None, "east"], dose=[np.nan, 1e9, -4], share=[0.5, np.nan, 0])
    total = model.shapley_values(new).sum(axis=1) + model.expected_value_
    np.testing.assert_allclose(total, getattr(model, method)(new), atol=slack)


def test_a_model_stored_without_the_means_takes_them_from_the_rows_given():
    model = LandmarkRegressor(4).fit(GRID, NUMBER)
    expected = model.shapley_values(GRID)
    for name in ("means", "effects", "knows_training"):
        delattr(model.fitted_, name)
    total = model.shapley_values(GRID[:9]).sum(axis=1) + model.expected_value_
    np.testing.assert_allclose(total, model.predict(GRID[:9]), atol=1e-4)
    np.testing.assert_allclose(model.shapley_values(GRID), expected)


def test_a_model_without_landmarks_gives_zeros_and_one_of_words_is_refused():
    model = LandmarkRegressor(2, family="short").fit(np.ones((9, 2)), np.arange(9.0))
    assert (model.shapley_values([[1, 5]]).tolist(), model.expected_value_) == ([[0, 0]], pytest.approx(4))
    with pytest.raises(InputError, match="only a table"):
        LandmarkClassifier(1).fit(["aa", "ab", "cc", "cd"], [0, 0, 1, 1]).shapley_values(["aa"])
