"""A saved model of a shipped method does not depend on the release of scikit-learn."""

import json
import zipfile
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest
import skops.io
from commands import call
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.decomposition import KernelPCA
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.svm import SVC, LinearSVC

from goodsim import load_model
from goodsim.classifiers.ngram_tfidf import ngram_tfidf
from goodsim.models.state import OWN, Encoder, decode, shipped_classes
from goodsim.models.storage import save_model

SAMPLES = Path(__file__).parents[1] / "samples"


def assert_reopens_as(fitted, X):
    encoder = Encoder({})
    text = json.dumps(encoder.encode(fitted))
    assert "skops" not in text
    again = decode(json.loads(text), encoder.arrays, shipped_classes())
    for name in ("predict", "decision_function", "predict_proba", "transform"):
        assert hasattr(again, name) == hasattr(fitted, name)
        if hasattr(fitted, name):
            np.testing.assert_allclose(getattr(again, name)(X), getattr(fitted, name)(X), atol=1e-9)


@pytest.mark.parametrize(
    "estimator",
    [
        *(LogisticRegression(), LinearSVC(), Ridge(), SVC(), SVC(kernel="precomputed"), KernelPCA(3, kernel="rbf")),
        *(DummyClassifier(), DummyRegressor()),
        *(
            kind(max_iter=3, min_samples_leaf=2)
            for kind in (HistGradientBoostingClassifier, HistGradientBoostingRegressor)
        ),
    ],
    ids=lambda one: type(one).__name__,
)
@settings(max_examples=6)
@given(seed=st.integers(0, 999), n_classes=st.integers(2, 4))
def test_a_stand_in_answers_as_its_estimator(estimator, seed, n_classes):
    rng, y = np.random.default_rng(seed), np.arange(30) % n_classes
    X, new = rng.normal(y[:, None], size=(2, 30, 3))
    if getattr(estimator, "kernel", None) == "precomputed":
        X, new = X @ X.T, new @ X.T
    if "Boosting" in type(estimator).__name__:
        X[::4, 0] = new[::3, :2] = np.nan
    assert_reopens_as(clone(estimator).fit(X, y), new)


def test_a_pipeline_of_n_grams_answers_as_before():
    assert_reopens_as(ngram_tfidf().fit(["aab", "abab", "ccd", "dc"], [0, 0, 1, 1]), ["aaaac", "", "dcdx"])


class Holder:
    def __init__(self, estimator):
        self.estimator = estimator


def test_a_users_class_gets_back_the_very_estimator():
    encoder = Encoder(own := {OWN + "Holder": Holder})
    node = encoder.encode([Holder(fitted := Ridge().fit([[0], [1]], [0, 1])), fitted])
    held, bare = decode(node, encoder.arrays, shipped_classes() | own)
    assert isinstance(held.estimator, Ridge) and not isinstance(bare, Ridge)


@pytest.mark.parametrize("name", ["boosting-sklearn17", "boosting-numbers-sklearn17"])
def test_boosting_of_an_earlier_release_predicts_as_before_with_no_class_of_its(name, monkeypatch, tmp_path):
    monkeypatch.delattr(skops.io, "loads")
    rows, again = SAMPLES / f"{name}.csv", tmp_path / "again.model"
    expected = [line.rpartition(",")[2] for line in rows.read_text().splitlines()]
    save_model(load_model(SAMPLES / f"{name}.model"), again)
    for path in (SAMPLES / f"{name}.model", again):
        assert call("predict", path, rows).out.split() == expected
        assert "earlier format, and may hold training rows" in call("explain", path).out


def test_a_users_estimator_that_another_release_cannot_open_names_both(tmp_path):
    path = SAMPLES / "own-estimator-sklearn17.model"
    message = call("explain", path, succeeds=False).err
    assert f"scikit-learn {version('scikit-learn')}" in message and "pip install scikit-learn==1.7.2" in message
    assert "damaged" not in message
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(cut := tmp_path / "cut.model", "w") as target:
        target.writestr("model.json", source.read("model.json"))
    assert "damaged" in call("explain", cut, succeeds=False).err
