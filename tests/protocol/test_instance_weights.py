"""Instance weights reach every fit and every score."""

from pathlib import Path

import numpy as np
import pytest
from commands import call
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from tables import CASES, read

from goodsim.data.examples import Examples
from goodsim.data.spec import SplitPolicy
from goodsim.models.storage import load_model
from goodsim.protocol.evaluation import evaluate
from goodsim.protocol.method import Method
from goodsim.protocol.preparation import prepare
from goodsim.protocol.rows import Rows
from goodsim.protocol.search import search
from goodsim.protocol.splitting.splits import make_split
from goodsim.support.errors import InputError

GAUSSIAN = "goodsim.similarities.gaussian:Gaussian"
LOGISTIC = Method(estimator="sklearn.linear_model:LogisticRegression")
HEADER = "@relation r\n@attribute x real\n@attribute y {a,b}\n@data\n"


def noise(scale=1.0, task="classification"):
    """A fifth of the rows are 1, and hold nearly all the weight. X says nothing."""
    rng = np.random.default_rng(0)
    y = (rng.random(200) < 0.2) * 1
    weights = scale * np.where(y, rng.uniform(50, 150, 200), 1)
    examples = Examples(
        rng.normal(size=(200, 2)), y + 0.0 if task == "regression" else y, task_name=task, weights=weights
    )
    return examples, prepare(examples, make_split(examples, SplitPolicy(), 0), 0)


def unweighable(model, X, y):
    return 1.0


def test_fit_predicts_the_class_that_has_the_weight(tmp_path):
    call("fit", CASES / "weighted.arff", "--method", "logistic", "--out", tmp_path / "m.model")
    assert set(load_model(tmp_path / "m.model").predict_file(CASES / "weighted.arff")) == {"yes"}


@pytest.mark.parametrize(
    ("task", "entry"),
    [
        ("classification", {"estimator": "sklearn.linear_model:LogisticRegression"}),
        ("classification", {"estimator": "sklearn.neighbors:KNeighborsClassifier"}),
        ("classification", {"estimator": GAUSSIAN, "classifiers": ["linear"], "lams": [10]}),
        ("classification", {"estimator": GAUSSIAN, "classifiers": ["knn"], "n_neighbors": 15}),
        ("regression", {"estimator": "sklearn.neighbors:KNeighborsRegressor"}),
        ("regression", {"estimator": GAUSSIAN, "classifiers": ["linear"]}),
        ("regression", {"estimator": GAUSSIAN, "classifiers": ["knn"]}),
    ],
)
def test_every_kind_of_method_heeds_them(task, entry):
    _, prepared = noise(task=task)
    pipeline = search(Method(**entry), prepared.training)
    assert pipeline.predict(prepared.test.X).mean() > 0.8


def test_landmarks_that_were_drawn_point_at_their_own_rows():
    _, prepared = noise(task="regression")
    choice = search(Method(estimator=GAUSSIAN, classifiers=["knn"], spaces=["raw"]), prepared.training).choice_
    places = choice.learning.classifier.places[choice.model.landmark_indices_]
    assert choice.model.landmarks_.tolist() == prepared.training.examples.X[places].tolist()


def test_their_unit_changes_nothing():
    fits = [search(LOGISTIC, noise(scale)[1].training)["model"] for scale in (1, 1e-6)]
    assert fits[0].coef_ == pytest.approx(fits[1].coef_)


def test_validation_and_test_scores_are_weighted():
    examples, prepared = noise()
    method = Method(estimator="sklearn.dummy:DummyClassifier", grid={"strategy": ["most_frequent", "prior"]})
    names = ["accuracy", "precision", f"{__file__}:unweighable"]
    (record,) = evaluate(method, prepared, metrics=names, keep_errors=True, keep_predictions=True)
    y, weights, validation = (
        prepared.test.y,
        examples.weights[prepared.test.places],
        prepared.training.tuning.validation,
    )
    assert record["accuracy"] == pytest.approx(metrics.accuracy_score(y, np.ones(len(y)), sample_weight=weights))
    assert record["validation_score"] == pytest.approx(np.average(validation.y, weights=validation.weights))
    assert record["predictions"]["weight"] == weights.tolist()
    assert record["precision"] == pytest.approx(0 if examples.positive == 0 else record["accuracy"])
    assert np.isnan(record["unweighable"]) and "takes no sample_weight" in record["message"]
    assert "errors" not in record["details"]  # a test on them would count every row once


@given(st.lists(st.floats(1e-3, 1e3), min_size=2, max_size=30), st.integers(0, 99))
def test_a_row_is_drawn_as_often_as_its_weight_says(weights, seed):
    rows = Rows({"raw": np.arange(len(weights))}, np.arange(len(weights)) % 2, weights=np.array(weights))
    counts = np.bincount(rows.drawn(seed, keep_classes=False).X, minlength=len(rows))
    assert counts.sum() == len(rows) and np.abs(counts - rows.sample_weight).max() < 1 + 1e-9
    assert set(rows.drawn(seed, keep_classes=True).y) == {0, 1}


def test_equal_weights_are_none_and_others_change_the_digest(tmp_path):
    assert read(tmp_path / "t.arff", HEADER + "1,a,{2}\n2,b,{2}\n").weights is None
    examples, _ = noise()
    assert examples.digest != Examples(examples.X, examples.y).digest


@pytest.mark.parametrize("weight", ["-1", "?", "inf"])
def test_what_is_no_weight_is_refused(tmp_path, weight):
    with pytest.raises(InputError, match=r"line 6: .* is no weight"):
        read(Path(tmp_path, "t.arff"), HEADER + f"1,a\n2,b,{{{weight}}}\n")
