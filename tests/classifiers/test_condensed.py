import warnings
from math import comb

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from goodsim import CondensedNeighborsClassifier, parse_tree, theory
from goodsim.support.errors import InputError

POINTS = st.lists(st.integers(-3, 3), min_size=2, max_size=2)
ITEMS = {"euclidean": POINTS, "manhattan": POINTS, "edit": st.text("abé", max_size=4)}


@parametrize_with_checks([CondensedNeighborsClassifier()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("metric", ITEMS)
@given(st.data())
def test_every_training_row_is_right_or_named_as_a_conflict(metric, data):
    rows = data.draw(st.lists(st.tuples(ITEMS[metric], st.sampled_from("xyz")), min_size=2, max_size=25))
    X, y = [item for item, _ in rows], np.array([label for _, label in rows])
    assume(len(set(y)) > 1)
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        model = CondensedNeighborsClassifier(metric).fit(X, y)
    equal = {tuple(row for row, other in enumerate(X) if other == item) for item in X}
    conflicts = sorted(list(group) for group in equal if len(set(y[list(group)])) > 1)
    assert model.conflicts_ == conflicts
    assert [str(conflicts[0]) in str(one.message) for one in said] == [True] * bool(conflicts)
    wrong = model.predict(X) != y
    assert np.flatnonzero(wrong).tolist() == model.misclassified_.tolist()
    assert wrong.sum() == sum(len(group) - np.unique(y[group], return_counts=True)[1].max() for group in conflicts)
    if not conflicts:
        named = {"edit": None, "manhattan": "cityblock"}.get(metric, metric)
        table = cdist(X, X, named) if named else np.array([[Levenshtein.distance(a, b) for b in X] for a in X])
        kept = model.landmark_indices_
        assert table[np.ix_(kept, kept)][np.triu_indices(len(kept), 1)].min() >= table[y[:, None] != y].min()


def test_it_is_one_nearest_neighbour_on_few_rows_and_takes_trees():
    X, new = np.random.default_rng(0).normal(size=(2, 500, 2))
    model = CondensedNeighborsClassifier().fit(X, y := X[:, 0] * X[:, 1] > 0)
    assert len(kept := model.landmark_indices_) < 50
    assert (model.predict(new) == KNeighborsClassifier(1).fit(X[kept], y[kept]).predict(new)).all()
    trees = [parse_tree(text) for text in ("{a{b}{c}}", "{a{b{c}}}", "{x}")]
    assert CondensedNeighborsClassifier("edit").fit(trees, [0, 1, 1]).predict(trees).tolist() == [0, 1, 1]


def test_the_bound_fails_no_more_often_than_it_promises():
    """On a line, the true error is known exactly. The control treats the rows that were not kept as held out."""
    rng, n, trials, delta = np.random.default_rng(0), 60, 1000, 0.05
    grid = (np.arange(600)[:, None] + 0.5) / 600
    truth = (grid[:, 0] * 4).astype(int) % 2
    found = []
    for rows in rng.integers(len(grid), size=(trials, n)):
        model = CondensedNeighborsClassifier().fit(grid[rows], truth[rows])
        bound = theory.compression_certificate(model, grid[rows], truth[rows], delta, independent_rows=True)
        control = theory.binomial_bound(0, n - len(model.landmark_indices_), delta)
        found.append((np.mean(model.predict(grid) != truth), bound, control))
    errors, bounds, controls = np.transpose(found)
    assert (errors > bounds).sum() <= stats.binom.ppf(0.999, trials, delta) < (errors > controls).sum()
    assert bounds.mean() < 0.5


def test_the_bounds_value():
    assert theory.compression_bound(5, 200) == pytest.approx(1 - (0.05 / 200 / comb(200, 5)) ** (1 / 195))
    exact = theory.binomial_bound(7, 195, 0.05 / 200 / comb(200, 5))
    assert exact <= theory.compression_bound(5, 200, 7) < exact + 0.02
    assert theory.compression_bound(9, 9) == 1
    assert 0.3 < theory.compression_bound(10**5, 10**6) < 0.31


def test_copies_never_tighten_the_certificate():
    X, y = np.arange(40.0)[:, None], np.arange(40) < 20

    def certified(copies, **options):
        rows = np.tile(X, (copies, 1)), np.tile(y, copies)
        return theory.compression_certificate(CondensedNeighborsClassifier().fit(*rows), *rows, **options)

    assert certified(10, independent_rows=True) < certified(1) <= certified(10)


def test_bad_input_is_named():
    X, y = np.arange(6.0)[:, None], [0, 0, 0, 1, 1, 1]
    model = CondensedNeighborsClassifier()
    for cause, call in {
        "NaN or infinity": lambda: model.fit(X, [0, 1, 0, 1, 0, np.inf]),
        "label of row 5": lambda: model.fit(X, ["a", "b", "a", "b", "a", None]),
        'metric="edit"': lambda: model.fit(["a", "b"], [0, 1]),
        "overflow": lambda: model.fit(X * 1e300, y),
        "not the rows of the fit": lambda: theory.compression_certificate(model.fit(X, y), X, y[::-1]),
        "no pipeline": lambda: theory.compression_certificate(make_pipeline(StandardScaler(), model).fit(X, y), X, y),
        "Item 1: None": lambda: CondensedNeighborsClassifier("edit").fit(["a", "b"], [0, 1]).predict(["a", None]),
        "whole counts": lambda: theory.compression_bound(5, 200, 0.05),
        "cannot be": lambda: theory.compression_bound(5, 6, 2),
    }.items():
        with pytest.raises(InputError, match=cause):
            call()
