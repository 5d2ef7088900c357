"""The landmark classifiers as their users meet them."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.datasets import make_blobs
from sklearn.utils.estimator_checks import parametrize_with_checks

from goodsim import LandmarkClassifier, LandmarkClassifierCV
from goodsim.models.state import Encoder, decode, shipped_classes
from goodsim.support.errors import InputError

pytestmark = pytest.mark.usefixtures("small_teacher")
both = pytest.mark.parametrize("kind", [LandmarkClassifier, LandmarkClassifierCV])


@parametrize_with_checks(
    [LandmarkClassifier(5), LandmarkClassifier(3, family="short"), LandmarkClassifierCV(3, family="wide", teach=False)],
    expected_failed_checks=lambda _: {
        "check_sample_weight_equivalence_on_dense_data": "only the weights' ratios count, and the start is random"
    },
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def customers(n, seed):
    """Those who leave are about 40 years old and in the north. The other columns are noise."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "income": rng.lognormal(10, 1, n),
            "age": rng.uniform(10, 70, n),
            "region": rng.choice(["north", "south", "east"], n, p=[0.6, 0.2, 0.2]),
            "plan": pd.Categorical(rng.choice([10, 20, 30], n)),
            "member": pd.array(rng.random(n) < 0.5, dtype="boolean"),
            "visits": pd.array(rng.integers(9, size=n), dtype="Int64"),
            "name": [f"customer {seed}-{k}" for k in range(n)],
        }
    )
    y = np.where((abs(X["age"] - 40) < 12) & (X["region"] == "north"), "leaves", "stays")
    for name in ("income", "plan", "member", "visits"):
        X.loc[rng.random(n) < 0.1, name] = None
    return X, y


def test_one_landmark_finds_a_planted_rule_and_tells_it_in_the_users_terms():
    X, y = customers(500, 0)
    model = LandmarkClassifierCV(1, family="wide").fit(X, y)
    assert model.score(*customers(500, 1)) > 0.95
    (portrait,) = model.describe(X, n_columns=2)
    assert portrait.label == "leaves"
    assert {one.column: one.value for one in portrait.columns} == {"age": pytest.approx(40, abs=2), "region": "north"}
    assert portrait.covers.tolist() == np.flatnonzero(model.predict(X) == "leaves").tolist()
    assert portrait.nearest == model.similarities(X)[:, 0].argmax()
    assert portrait.weight == pytest.approx(-model.coef_[0, 0])
    assert (model.landmarks_.shape, model.describe()[0].covers) == ((1, 7), None)


def test_categories_as_zero_one_columns_get_zero_or_one():
    X, y = customers(500, 0)
    matrix = pd.get_dummies(X[["income", "age", "region"]]).to_numpy(float)
    (landmark,) = LandmarkClassifierCV(1, family="wide").fit(matrix, y).landmarks_
    assert landmark[1:].tolist() == [pytest.approx(40, abs=2), 0, 1, 0]


def test_a_gap_is_the_median_and_a_new_category_is_a_gap():
    X, y = customers(101, 0)
    model = LandmarkClassifier(4).fit(X, y)
    for name, one, other in (("age", np.nan, X["age"].median()), ("region", None, "west")):
        assert np.array_equal(*(model.predict_proba(X[:4].assign(**{name: value})) for value in (one, other)))
    assert np.array_equal(model.predict_proba(X.astype(object)), model.predict_proba(X))


def test_a_list_of_mixed_rows_keeps_its_numbers():
    rows = [[float(k), "ab"[k % 2]] for k in range(20)]
    model = LandmarkClassifier(2, pull=0.1).fit(rows, np.arange(20) > 9)
    assert model.predict([[2.5, "a"], [16.5, "b"]]).tolist() == [False, True]


@pytest.mark.parametrize("n_classes", [2, 4])
def test_contributions_add_up_to_the_decision(n_classes):
    X, y = make_blobs(200, centers=n_classes, random_state=2)
    model = LandmarkClassifier(6).fit(X, y)
    decisions = model.decision_function(X)
    np.testing.assert_allclose(model.contributions(X).sum(axis=1) + model.intercept_, decisions, atol=1e-4)
    if n_classes == 2:
        np.testing.assert_allclose(expit(decisions), model.predict_proba(X)[:, 1])
    for portrait in model.describe(X):
        assert not len(portrait.covers) or np.mean(y[portrait.covers] == portrait.label) > 0.5


def test_without_a_size_the_search_keeps_few_landmarks_only_where_few_are_enough():
    blobs = LandmarkClassifierCV(family="wide").fit(*make_blobs(150, centers=[[0, 0], [12, 12]], random_state=0))
    X = np.random.default_rng(0).uniform(0, 3, (600, 2))
    y = X.astype(int).sum(axis=1) % 2
    board = LandmarkClassifierCV(family="wide").fit(X[:240], y[:240])
    assert blobs.n_landmarks_ == 2 < 4 <= board.n_landmarks_ == board.best_params_["n_landmarks"]
    assert board.score(X[240:], y[240:]) > 0.85


def test_auto_takes_short_landmarks_for_a_rule_and_wide_ones_for_a_smooth_table(monkeypatch):
    monkeypatch.undo()  # scores decide here, so the teacher has its full size
    X = np.random.default_rng(0).normal(size=(300, 6))
    rule, ball = (X[:, 0] > 0) & (X[:, 1] > -0.5), (X**2).sum(axis=1) < 5.5
    short, wide = (LandmarkClassifierCV(3).fit(X, y) for y in (rule, ball))
    assert (short.family_, wide.family_) == ("short", "wide")
    assert np.array_equal(LandmarkClassifier(**short.best_params_).fit(X, rule).coef_, short.coef_)


def test_the_best_parameters_refit_the_untaught_model():
    X, y = customers(150, 0)
    search = LandmarkClassifierCV(3, teach=False, family="wide").fit(X, y)
    assert np.array_equal(LandmarkClassifier(**search.best_params_).fit(X, y).predict_proba(X), search.predict_proba(X))
    assert search.best_params_["pull"] == search.cv_results_["pull"][np.argmin(search.cv_results_["brier"])]


def test_groups_and_copies_stop_the_search_from_rewarding_memory():
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(50), 6)
    X, y = rng.normal(size=(50, 5))[groups], rng.integers(2, size=50)[groups]
    leaky, *whole = (
        LandmarkClassifierCV(16, teach=False, family="wide").fit(X, y, groups=given)
        for given in (np.arange(300), groups.astype(str), None)
    )
    assert min(leaky.cv_results_["brier"]) < 0.1 and all(min(one.cv_results_["brier"]) > 0.4 for one in whole)


@both
def test_weights_tilt_the_probabilities_and_a_weightless_row_is_absent(kind):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(300, 2)), np.arange(300) < 60
    for weights, share in ((None, 0.2), ("balanced", 0.5), ({True: 16}, 0.8)):
        assert kind(2, class_weight=weights).fit(X, y).predict_proba(X)[:, 1].mean() == pytest.approx(share, abs=0.05)
    kept = np.arange(300) % 3 > 0
    X[~kept] *= 1000
    weighted, dropped = kind(2).fit(X, y, sample_weight=1e-9 * kept), kind(2).fit(X[kept], y[kept])
    assert np.array_equal(weighted.predict_proba(X), dropped.predict_proba(X))


AWKWARD = {
    "constant and empty columns": lambda X, y: (np.column_stack([X, np.full((len(X), 2), [0.1, np.nan])]), y),
    "a class of one row": lambda X, y: (X, np.append(y[:-1], 7)),
    "more landmarks than rows": lambda X, y: (X[:8], y[:8]),
    "more features than rows": lambda X, y: (np.tile(X[:12], 100), y[:12]),
    "a wild value": lambda X, y: (np.vstack([X[:-1], [1e9, 0]]), y),
    "copies with other labels": lambda X, y: (np.vstack([X, X[:2]]), np.append(y, 1 - y[:2])),
}


@both
@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.filterwarnings("error")
def test_awkward_tables_give_a_sound_model(kind, case):
    X, y = AWKWARD[case](*make_blobs(60, centers=[[0, 0], [6, 6]], random_state=0))
    model = kind(10).fit(X, y)
    assert model.score(X, y) > 0.9
    assert model.landmarks_.shape == (min(10, len(X)), X.shape[1]) and np.isfinite(model.landmarks_).all()
    np.testing.assert_allclose(model.predict_proba(np.vstack([X, np.full_like(X, 1e300)])).sum(axis=1), 1)


@both
@pytest.mark.filterwarnings("error")
def test_equal_rows_give_the_classes_shares_and_two_rows_are_enough(kind):
    assert kind(3).fit(np.ones((40, 2)), np.arange(40) < 10).predict_proba([[1, 5]])[0, 1] == pytest.approx(
        0.25, abs=0.01
    )
    assert kind(3).fit([[0.0], [5.0]], ["a", "b"]).predict([[0.0], [5.0]]).tolist() == ["a", "b"]


@pytest.mark.parametrize(
    ("fit", "message"),
    [
        (lambda X, y: LandmarkClassifier(0).fit(X, y), "n_landmarks=0"),
        (lambda X, y: LandmarkClassifierCV(2.5).fit(X, y), "n_landmarks=2.5"),
        (lambda X, y: LandmarkClassifier().fit(X.assign(age=np.inf), y), 'row 0, column "age": inf'),
        (lambda X, y: LandmarkClassifier().fit(X, y).predict(X.assign(region="west")), '"region".*none of'),
        (lambda X, y: LandmarkClassifier().fit(X[["name"]], y), "never repeats"),
        (lambda X, y: LandmarkClassifier().fit(X, y).predict(X.assign(age="old")), '"age".*old'),
        (lambda X, y: LandmarkClassifierCV(2).fit(X, y, groups=[1, 2]), "60 rows"),
        (lambda X, y: LandmarkClassifierCV(2).fit(X, y, groups=[1] * 59 + [None]), "row 59 has no group"),
    ],
)
def test_bad_input_is_named(fit, message):
    with pytest.raises(InputError, match=message):
        fit(*customers(60, 0))


def test_convergence_claims_no_gap_and_admits_a_cut():
    X, y = customers(200, 0)
    done, cut = (LandmarkClassifier(3, max_iter=steps).fit(X, y).convergence_ for steps in (200, 1))
    assert (done.converged, cut.converged, np.isnan(done.gap)) == (True, False, True)
    assert done.objective < cut.objective


@pytest.mark.parametrize("model", [LandmarkClassifier(3), LandmarkClassifierCV(3), LandmarkClassifierCV()])
def test_progress_rises_to_one(model):
    shares = []
    model.fit(*make_blobs(60, random_state=0), progress=shares.append)
    assert len(shares) > 10 and shares == sorted(shares) and shares[0] < 0.2 and shares[-1] == 1


@both
def test_the_state_can_be_saved_and_holds_no_training_row(kind):
    X, y = customers(200, 0)
    model, encoder = kind(3).fit(X, y), Encoder({})
    text = json.dumps(encoder.encode(model))
    again = decode(json.loads(text), encoder.arrays, shipped_classes())
    assert np.array_equal(again.predict_proba(X), model.predict_proba(X))
    assert again.describe() == model.describe()
    assert max(array.size for array in encoder.arrays) < len(X) and "customer" not in text


def test_the_manuals_example_runs():
    names, page = {}, (Path(__file__).parents[2] / "docs" / "landmarks.md").read_text(encoding="utf-8")
    exec("\n".join(re.findall(r"(?s)```python\n(.*?)```", page)), names)
    assert names["model"].score(names["X_test"], names["y_test"]) > 0.9
