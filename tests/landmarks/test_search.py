"""The rules that all families share: folds, the size, the family, and cores."""

from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goodsim import LandmarkClassifierCV
from goodsim.landmarks.search import Candidate, Folds, Offer, choose_family, choose_size
from goodsim.support.cores import HeadStart, each, using_cores
from goodsim.support.errors import InputError


def chosen(losses, noise, n_classes=2, ample=np.inf):
    """`losses` are the means by size. Each pair differs with a standard error of `noise`."""
    rng, tried = np.random.default_rng(0), []
    for size, loss in losses.items():
        errors = rng.normal(0, noise * np.sqrt(200), 400)
        tried.append(Candidate(SimpleNamespace(n_landmarks=size), loss + errors - errors.mean()))
    return choose_size(tried, Folds(None, np.eye(n_classes), []), ample).settings.n_landmarks


def test_a_smaller_model_must_surely_cost_little():
    assert chosen({2: 0.31, 4: 0.3005, 8: 0.3, 16: 0.3}, noise=1e-4) == 4
    assert chosen({2: 0.31, 4: 0.302, 8: 0.3, 16: 0.3}, noise=1e-4) == 8


def test_rows_that_cannot_tell_get_the_ample_model_unless_it_is_clearly_worse():
    assert chosen({3: 0.3, 20: 0.31, 100: 0.31}, noise=0.05) == 100
    assert chosen({3: 0.3, 20: 0.31, 100: 0.31}, noise=0.05, ample=20) == 20
    assert chosen({3: 0.3, 20: 0.5, 100: 0.6}, noise=0.05) == 3


def test_each_of_many_classes_gets_a_landmark():
    assert chosen({2: 0.2, 5: 0.3, 10: 0.3}, noise=0, n_classes=5) == 5


@pytest.mark.parametrize(("loss", "expected"), [(0.19, 1), (0.2015, 1), (0.203, 0)])
def test_the_more_readable_family_may_cost_a_hundredth(loss, expected):
    assert choose_family([Offer(Candidate(None, np.array([one])), []) for one in (0.2, loss)], [0, 1]) == expected


def test_copies_share_a_fold_but_a_common_row_is_in_all():
    values = np.concatenate([np.repeat(np.arange(1.0, 61), 3), np.zeros(200)])
    folds = Folds.of(values[:, None], np.eye(2)[values.astype(int) % 2], None, np.random.default_rng(0))
    for fit, held in folds.splits:
        assert set(values[fit]) & set(values[held]) == {0}
        assert abs(len(held) - len(values) / 3) < 6


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.integers(0, 30), st.integers(1, 3))
def test_cores_keep_the_order_and_do_nothing_twice(n, n_jobs):
    seen = []
    with using_cores(n_jobs):
        steps = HeadStart(iter(range(n)))
        HeadStart(count())  # never asked for, and it must not hold anything up
        assert each(lambda k: seen.append(k) or -k, range(n)) == [-k for k in range(n)]
        assert list(steps) == sorted(seen) == list(range(n))


@pytest.mark.parametrize(("family", "n_rows"), [("wide", 16_000), ("wide", 150), ("auto", 150)])
def test_two_cores_give_the_same_model(family, n_rows):
    X = np.random.default_rng(0).normal(size=(n_rows, 2))
    y = (X[:, 0] > 0) & (X[:, 1] > -0.5)
    one, two = (LandmarkClassifierCV(3, family=family, n_jobs=n_jobs).fit(X, y) for n_jobs in (1, 2))
    assert one.score(X, y) > 0.9
    assert one.cv_results_ == two.cv_results_
    assert np.array_equal(one.decision_function(X), two.decision_function(X))


def test_auto_leaves_very_many_classes_to_wide_landmarks():
    X = np.random.default_rng(0).normal(size=(84, 2))
    model = LandmarkClassifierCV(2, teach=False).fit(X, np.arange(84) % 21)
    assert set(model.cv_results_["family"]) == {model.family_} == {"wide"}


def test_no_cores_are_refused():
    with pytest.raises(InputError, match="n_jobs is 0"):
        LandmarkClassifierCV(n_jobs=0).fit([[0], [1]], [0, 1])
