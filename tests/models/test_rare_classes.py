"""Thresholds, class weights, the figures by class, and how many rows `fit` holds out."""

import io
import shlex
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import yaml
from commands import call
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from goodsim import load_model
from goodsim.cli.methods import class_weight_given
from goodsim.data.examples import Examples
from goodsim.data.kinds import kind_named
from goodsim.data.spec import SplitPolicy
from goodsim.data.tasks.classification import binomial_bound
from goodsim.models import fitting
from goodsim.protocol.evaluation import evaluate
from goodsim.protocol.method import Method
from goodsim.protocol.preparation import prepare
from goodsim.protocol.rows import Rows
from goodsim.protocol.search import search
from goodsim.protocol.splitting.splits import make_split
from goodsim.protocol.thresholds import TUNING, Thresholded, tuned

LOGISTIC = Method(estimator="sklearn.linear_model:LogisticRegression", validate_alone=False)
QUICK = ["--method", "sklearn.linear_model:LogisticRegression"]
found_cases = metrics.make_scorer(metrics.recall_score)


def table(seed=0, n=500, labels=("fraud", "ok")):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 2)).round(4)
    return pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "y": np.where(X[:, 0] + rng.normal(size=n) > 1.9, *labels)})


def prepared(frame):
    rows = Examples(frame[["a", "b"]].to_numpy(), frame["y"].to_numpy(str))
    return prepare(rows, make_split(rows, SplitPolicy(), 0), 0)


@pytest.fixture
def fit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table().to_csv("t.csv", index=False)
    table(1).to_csv("test.csv", index=False)
    return lambda *flags, **options: call("fit", "t.csv", "--out", "m", *flags, **options)


@given(st.integers(0, 999), st.sampled_from(TUNING), st.sampled_from(["a", "b"]))
def test_no_cut_beats_the_tuned_one(seed, metric, positive):
    rng = np.random.default_rng(seed)
    X, y, weights = rng.integers(5, size=20) / 3, np.array(list("ab") * 10), rng.random(20) + 0.1
    model = SimpleNamespace(classes_=np.array(["a", "b"]), decision_function=lambda X: X)

    def merit(said):
        recall, alarms = (np.average(said[side], weights=weights[side]) for side in (y == positive, y != positive))
        f1 = 2 * weights[said & (y == positive)].sum() / (weights[said].sum() + weights[y == positive].sum())
        return {"balanced_accuracy": (recall + 1 - alarms) / 2, "f1": f1, "recall": recall * (alarms <= 1 / 3)}[metric]

    threshold, value = tuned(metric, [model], [Rows({"raw": X}, y, positive=positive, weights=weights)], "raw")
    evidence = X if positive == "b" else -X
    assert value == pytest.approx(merit(Thresholded(model, threshold).predict(X) == positive))
    assert value == pytest.approx(max(merit(evidence >= level) for level in np.unique(evidence)[1:]))


@pytest.mark.parametrize(
    "method",
    [LOGISTIC, Method(estimator="sklearn.svm:LinearSVC"), Method(estimator="goodsim:Gaussian", classifiers="knn")],
)
def test_the_pipeline_finds_more_of_a_rare_class_and_every_scorer_sees_the_threshold(method):
    split, names = prepared(table()), ["balanced_accuracy", "recall", f"{__name__}:found_cases"]
    (plain,), (cut,) = (evaluate(method, split, metrics=first + names) for first in (["accuracy"], []))
    assert "threshold" in cut["parameters"] and "threshold" not in plain["parameters"]
    assert cut["found_cases"] == cut["recall"] > plain["recall"]


def test_test_rows_have_no_say_in_the_threshold():
    frame = table()
    first = prepared(frame)
    frame.loc[first.test.places, "a"] *= -3
    found = [search(LOGISTIC, split.training, metric="f1").choice_.threshold for split in (first, prepared(frame))]
    assert found[0] == found[1] is not None


@pytest.mark.parametrize("flags", [["--metric", "balanced_accuracy"], ["--metric", "recall"], ["--threshold", 0.1]])
def test_the_saved_model_answers_at_its_threshold_and_its_figures_are_those_of_its_answers(fit, flags):
    said, summary = fit(*QUICK, "--test-file", "test.csv", *flags).out, load_model("m").summary
    printed = pd.read_csv(io.StringIO(call("predict", "m", "test.csv", "--probabilities").out))
    truth, answers, chances = table(1)["y"], printed["prediction"], printed["probability_fraud"]
    assert ((answers == "fraud") == (chances >= summary.threshold.value)).all()
    assert summary.certificate == binomial_bound((truth != answers).sum(), 500)
    (finding,) = summary.findings
    assert finding.confusion == pd.crosstab(answers, truth).to_dict()
    bins = np.sum([(one.n_rows, one.n_expected, one.n_found) for one in finding.calibration], axis=0)
    assert bins == pytest.approx([500, chances.sum(), (truth == "fraud").sum()], abs=0.05)
    precision, recall, *_ = metrics.precision_recall_fscore_support(truth, answers)
    for text in (said, call("explain", "m").out):
        assert f'Threshold: "fraud" if its probability is at least {summary.threshold.value} ' in text
        assert f"Held-out ROC AUC: {metrics.roc_auc_score(truth == 'fraud', chances):.2%}" in text
        assert f'Class "fraud": precision {precision[0]:.2%}, recall {recall[0]:.2%}' in text
    assert summary.accuracy < summary.majority_accuracy and "chance" not in said


def test_numbers_get_r2(fit):
    fit("--target", "a", "--task", "regression", "--method", "ridge", "--test-file", "test.csv", "--independent-rows")
    (measure,) = (model := load_model("m")).summary.measures
    assert measure.value == pytest.approx(metrics.r2_score(table(1)["a"], model.predict_file("test.csv")))


@pytest.mark.parametrize("labels", [("fraud", "ok"), ("1", "0")])
@pytest.mark.parametrize(
    ("estimator", "params"),
    [(LOGISTIC.estimator, {}), ("sklearn.ensemble:HistGradientBoostingClassifier", {"max_iter": 10})],
)
def test_a_weight_reaches_its_class_however_that_is_spelt(labels, estimator, params):
    split = prepared(table(labels=labels))
    methods = [Method(estimator=estimator, params=params, class_weight=one) for one in (None, {labels[0]: 20})]
    plain, weighted = (evaluate(method, split, metrics=["accuracy", "recall"])[0] for method in methods)
    assert weighted["recall"] > plain["recall"] + 0.2


def test_weights_are_read_as_people_type_them():
    data = Examples(np.zeros((3, 1)), np.array([">=50,000", "low", "1"]))
    assert class_weight_given([">=50,000=3", "LOW=.5"], data) == {">=50,000": 3, "low": 0.5, "1": 1}
    assert class_weight_given(["low:0.5, 1.0 = 2"], data) == {">=50,000": 1, "low": 0.5, "1": 2}


@pytest.mark.parametrize(
    ("flags", "fault"),
    [
        (["--class-weight", "fraud"], "CLASS=WEIGHT"),
        (["--class-weight", "fraud=0"], "above 0"),
        (["--class-weight", "theft=2"], '--class-weight: "theft" is not a class'),
        (["--class-weight", "balanced", "--method", "majority"], "takes none"),
        (["--threshold", 30, *QUICK], "not between 0 and 1"),
        (["--threshold", 0.3, "--target", "a", "--task", "regression"], "two classes"),
    ],
)
def test_refusals(fit, flags, fault):
    assert fault in fit(*flags, succeeds=False).err


def test_a_large_table_holds_out_no_more_than_a_certificate_needs(fit, monkeypatch):
    def held_out(*flags):
        fit(*QUICK, *flags)
        return load_model("m").summary.n_test

    assert held_out() == 150
    monkeypatch.setattr(fitting, "MOST_HELD_OUT", 40)
    assert (held_out(), held_out("--test", 0.3)) == (40, 150)
    table().assign(group=np.arange(500) // 2).to_csv("t.csv", index=False)
    assert held_out("--groups", "group") == 40
    assert binomial_bound(5_000, 10_000) < 0.51


def test_only_proteins_bring_alignment_into_a_comparison():
    texts = ["MKTAYIAKQRQISFVKSHFSRQLEERLGLIEVQ", "ACGTTGCA", "the quick brown fox jumps over you"]
    assert [kind_named("strings").also_compared(np.array([one], object)) for one in texts] == [("alignment",), (), ()]


def test_compare_leads_with_balanced_accuracy_on_a_rare_class_and_so_does_its_fit_command(fit, tmp_path, no_snakemake):
    others = set(kind_named("vectors").methods["classes"].compared) - {"logistic", "majority"}
    flags = ["--splits", 3, "--cores", 1, "--class-weight", "fraud=2", *(f"--skip={name}" for name in others)]
    said = call("compare", "t.csv", "--out", "c", *flags)
    assert '"fraud" is rare' in said.err and "test balanced accuracy" in said.out
    study = yaml.safe_load((tmp_path / "c" / "study.yaml").read_text())
    assert study["datasets"]["t"]["split"]["stratify"]
    assert study["methods"]["logistic"]["class_weight"] == {"fraud": 2, "ok": 1}
    command = said.out.splitlines()[-1]
    assert "--class-weight fraud=2" in command and "tuned for balanced_accuracy" in call(*shlex.split(command)[1:]).out
