"""Regression in files, commands, records and tables."""

import csv
import io
import json
import re
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from commands import call
from sklearn.exceptions import ConvergenceWarning

from goodsim.cli.options import dataset_entry, read_data
from goodsim.data.examples import Examples
from goodsim.data.spec import SplitPolicy
from goodsim.models.storage import load_model
from goodsim.planning.config import parse_config
from goodsim.planning.overlay import overlaid, shipped_config
from goodsim.planning.plan import Plan
from goodsim.protocol.evaluation import evaluate
from goodsim.protocol.method import Method
from goodsim.protocol.preparation import prepare
from goodsim.protocol.search import count_fits, search
from goodsim.protocol.splitting.splits import make_split
from goodsim.regressors.rivals import RbfSVR
from goodsim.report.metrics import Metric
from goodsim.report.results import Results
from goodsim.report.verdict import verdict
from goodsim.support.errors import InputError

RMSE, MSE = "neg_root_mean_squared_error", "neg_mean_squared_error"
RNG = np.random.default_rng(0)
X = RNG.uniform(-2, 2, (120, 2)).round(3)
Y = (-100 * np.exp(-(X[:, 0] ** 2)) + RNG.normal(0, 2, 120)).round(2)
FIT = ("--task", "regression", "--out", "m")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "depth": Y}).to_csv("t.csv", index=False)
    words = [f"{'deep' if value < -50 else 'flat'}{'xyz'[row % 3]}{row}" for row, value in enumerate(Y)]
    pd.DataFrame({"word": words, "depth": Y}).to_csv("w.csv", index=False)
    np.save("d.npy", np.abs(X[:, :1] - X[:, 0]))
    Path("y.txt").write_text("\n".join(map(str, Y)))
    Path("s.ts").write_text("@targetLabel true\n@data\n" + "".join(f"0,1,{y + 0.5},1,0:{y}\n" for y in Y))


def printed(*arguments):
    return pd.read_csv(io.StringIO(call("predict", "m", *arguments).out))


@pytest.mark.parametrize(
    ("file", "flags", "explained"),
    [
        ("t.csv", [], "of its effect: a near"),
        ("t.csv", ["--classifier", "linear"], "weightiest of"),
        ("t.csv", ["--classifier", "knn"], "the mean of the 3 most similar"),
        ("t.csv", ["--method", "kernel-ridge"], "a plain regressor"),
        ("t.csv", ["--method", "sklearn.tree:DecisionTreeRegressor"], "a plain regressor"),
        ("w.csv", [], "landmarks that are whole training rows"),
        ("w.csv", ["--method", "landmarks-pieces"], "Each is a piece of a row"),
        ("w.csv", ["--method", "levenshtein"], "weightiest of"),
        ("w.csv", ["--method", "ngram-ridge"], "a plain regressor"),
        ("s.ts", ["--method", "dtw"], "weightiest of"),
        ("d.npy", ["--labels", "y.txt", "--holds", "distances"], "a row of the matrix"),
    ],
)
def test_a_regressor_is_fitted_saved_explained_and_used(file, flags, explained):
    assert "Certificate: a new row's target is within ±" in call("fit", file, *FIT, *flags).out
    assert explained in call("explain", "m").out
    rows = printed(file, "--interval", *["--why"] * ("plain" not in explained))
    assert np.std(rows["prediction"] - Y) < 0.6 * np.std(Y)
    assert np.mean((rows["low"] - 1e-9 <= Y) & (rows["high"] + 1e-9 >= Y)) > 0.9


def test_scikit_learns_svr_can_be_saved():
    call("fit", "t.csv", *FIT, "--method", "sklearn.svm:SVR")
    assert np.corrcoef(printed("t.csv")["prediction"], Y)[0, 1] > 0.5


def test_a_model_says_when_it_has_no_interval_and_columns_are_refused_for_the_other_task():
    fitted = call("fit", "t.csv", *FIT, "--method", "ridge", "--test", 0.1, "--metric", "neg_mean_absolute_error").out
    assert "It takes at least 19 independent held-out rows" in fitted and "MAE: -" not in fitted and "MAE: " in fitted
    assert "no certificate" in call("predict", "m", "t.csv", "--interval", succeeds=False).err
    assert "Use --interval" in call("predict", "m", "t.csv", "--probabilities", succeeds=False).err
    assert "no RMSE and no certificate" in call("fit", "t.csv", *FIT, "--method", "ridge", "--test", 0).out


@pytest.mark.parametrize(
    ("cell", "cause"),
    [("", "the target is missing"), ("NA", "the target is missing"), ("deep", "not a number"), ("inf", "not a number")],
)
def test_a_bad_target_in_a_file_is_named(cell, cause):
    Path("t.csv").write_text("a,y\n1.5,2\n2.5,4\n3.5," + cell + "\n4.5,1\n")
    error = call("fit", "t.csv", *FIT, succeeds=False).err
    assert 'line 4, column "y"' in error and cause in error and "remove" in error


def test_targets_are_read_as_people_write_them():
    Path("t.csv").write_text("Prices\n\na;Price\n1,5;1.200,50\n\n2,5;−3\n3,5; 7e2\n", encoding="utf-8")
    entry = dataset_entry({"task": "regression", "target": "price"}, [Path("t.csv")])
    assert read_data(entry).y.tolist() == [1200.5, -3, 700]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["t.csv", "--method", "sllc"], '"sllc" learns from classes'),
        (["t.csv", "--method", "rbf-svm"], '"rbf-svm" learns from classes'),
        (["t.csv", "--metric", "accuracy"], "accuracy scores classes"),
        (["t.csv", "w.csv"], "several files are classes"),
    ],
)
def test_what_needs_classes_is_refused_before_any_fit(arguments, cause):
    assert cause in call("fit", *arguments, *FIT, succeeds=False).err


def planned(**experiment):
    own = {"datasets": {"t": {"file": "t.csv", "task": "regression"}}, "experiments": {"mine": experiment}}
    return Plan(parse_config(overlaid(shipped_config(), own)), "mine")


def test_an_experiment_has_one_task_and_its_methods_take_their_regression_form():
    with pytest.raises(InputError, match="Give each task an experiment"):
        planned(datasets=["t", "wdbc"], methods=["landmarks"])
    with pytest.raises(InputError, match="roc_auc scores classes"):
        planned(datasets=["t"], methods=["landmarks"], metrics=["roc_auc"])
    method = planned(datasets=["t"], methods=["landmarks-tenth"]).config.methods["landmarks-tenth"]
    assert (method.estimator, method.budget.of.label) == ("goodsim:LandmarkRegressorCV", "RBF SVR")


def test_refine_tries_its_values_at_the_best_point_only():
    method = Method(
        estimator="goodsim.regressors.rivals:RbfSVR",
        spaces="standard",
        grid={"C": [1e-3, 30], "epsilon": 0.9},
        refine={"epsilon": [0.9, 0.1, 5]},
    )
    examples, fits = Examples(X, Y, task_name="regression"), []
    training = prepare(examples, make_split(examples, SplitPolicy(), 0), 0).training
    chosen = search(method, training, on_progress=fits.append).choice_.parameters
    assert (chosen["C"], chosen["epsilon"], len(fits)) == (30, 0.1, count_fits(method, "vectors"))
    assert len(fits) == 2 + 2 + 1


def test_the_saved_sample_still_predicts_as_it_did():
    sample = Path(__file__).parents[1] / "samples" / "regression-v2"
    found = pd.read_csv(io.StringIO(call("predict", f"{sample}.model", f"{sample}.csv", "--interval").out))
    assert found.to_numpy() == pytest.approx(pd.read_csv(f"{sample}.csv")[list(found)].to_numpy(), abs=1e-3)


def test_compare_reports_errors_as_positive_numbers_and_names_the_smallest(no_snakemake):
    skipped = [word for name in ("landmarks", "rbf-svr", "kernel-ridge", "boosting") for word in ("--skip", name)]
    said = call("compare", "t.csv", "--task", "regression", "--out", "c", "--splits", 3, *skipped).out
    folder = Path("c/results/compare")
    runs = pd.read_csv(folder / "runs.csv")
    errors = -runs.groupby("method")[RMSE].mean()
    assert (
        runs["accuracy"].isna().all()
        and json.loads((folder / "manifest.json").read_text())["task"]["role"] == "regressor"
    )
    assert f"Kar and Jain, Gaussian with the linear regressor: test RMSE {errors['kar-jain']:.3f}" in said
    assert f"{errors['ridge'] - errors['kar-jain']:.2f} less than Ridge" in said and "--task regression" in said
    with (folder / "tables" / "vectors.csv").open(encoding="utf-8") as file:
        assert all(0 <= float(row["Low"]) < float(row["RMSE"]) < float(row["High"]) for row in csv.DictReader(file))
    assert not list(folder.glob("*/confusion*")) and "ccuracy" not in (folder / "tables" / "vectors.md").read_text()
    spreads = pd.read_csv(folder / "tables" / "scores.csv")["Standard deviation"]
    assert sorted(spreads) == pytest.approx(sorted(runs.groupby("method")[RMSE].std()), rel=1e-3)
    assert "--picked-from 2" in said  # the baseline is no candidate
    assert "lassifier" not in (folder / "summary.md").read_text(encoding="utf-8")

    results = Results.read(folder)
    in_small_units = replace(results, runs=results.runs.assign(**{RMSE: 1e-15 * results.runs[RMSE]}))
    (_, lead, sure, *_), (_, small_lead, small_sure, *_) = (verdict(one, "t")[1] for one in (results, in_small_units))
    assert sure == small_sure and lead.count("interval") == small_lead.count("interval") == 2


@pytest.mark.parametrize(("stored", "text"), [(-35123.4, "35123"), (-4.8249, "4.825"), (-0.0000712, "0.00007120")])
def test_an_error_prints_with_four_digits_in_any_unit(stored, text):
    metric = Metric(RMSE, "RMSE", is_share=False, is_loss=True)
    assert (metric.text(stored), metric.signed(stored)) == (text, f"-{text}")


def test_repeated_measurements_count_each_so_that_the_interval_covers_new_rows():
    """Most rows measure one noisy point again. Counted once, they would leave the interval to the quiet ones."""

    def drawn(n):
        is_noisy = RNG.random(n) < 0.6
        return pd.DataFrame({"a": np.where(is_noisy, 0, RNG.uniform(1, 2, n)), "y": is_noisy * RNG.normal(0, 9, n)})

    drawn(600).to_csv("t.csv", index=False)
    (new := drawn(1000)).to_csv("new.csv", index=False)
    assert "repeat an earlier" not in call("fit", "t.csv", *FIT, "--method", "mean").err
    rows = printed("new.csv", "--interval")
    assert np.mean((rows["low"] <= new["y"]) & (new["y"] <= rows["high"])) > 0.88
    pd.concat([new[:40], new[:10]]).to_csv("t.csv", index=False)
    assert f"{50 - new['a'][:40].nunique()} of the 50 rows repeat" in call("fit", "t.csv", *FIT, "--method", "mean").err


OWN = """
import numpy as np
class Listed:
    def fit(self, X, y): return self
    def predict(self, X): return [float(row[0]) for row in X]
class Column(Listed):
    def predict(self, X): return X[:, :1]
class Endless(Listed):
    def predict(self, X): return np.full(len(X), np.inf)
"""


@pytest.mark.parametrize("name", ["Listed", "Column"])
def test_a_regressor_of_ones_own_may_answer_with_a_list_or_a_column(name):
    Path("shapes.py").write_text(OWN)
    call("fit", "t.csv", *FIT, "--method", f"shapes.py:{name}")
    rows = printed("t.csv", "--interval", "--code", f"shapes.py:{name}")
    assert np.corrcoef(rows["prediction"], X[:, 0])[0, 1] == pytest.approx(1)


def test_a_regressor_that_predicts_no_number_is_not_saved():
    Path("shapes.py").write_text(OWN)
    error = call("fit", "t.csv", *FIT, "--method", "shapes.py:Endless", succeeds=False).err
    assert "predicts inf for a held-out row" in error and not Path("m").exists()


@pytest.mark.parametrize("command", ["fit", "compare"])
def test_a_regressor_without_the_task_is_refused_with_the_flag_to_add(command):
    pd.DataFrame({"a": X[:, 0], "grade": (Y < -50) * 1}).to_csv("t.csv", index=False)
    assert "Add --task regression" in call(command, "t.csv", "--out", "m", "--method", "ridge", succeeds=False).err


def test_large_targets_print_in_full_and_in_the_words_of_regression():
    pd.DataFrame({"a": X[:, 0], "price": 1.7e12 + 1e4 * Y}).to_csv("t.csv", index=False)
    fitted = call("fit", "t.csv", *FIT, "--method", "ridge", "--classifier", "knn", "--metric", "neg_max_error")
    assert "e+" not in fitted.out and re.search(r"largest error: \d+\n", fitted.out)
    assert "is a regressor itself" in fitted.err
    call("fit", "t.csv", *FIT, "--classifier", "linear")
    intercept = float(re.search(r"A prediction is (\S+)", call("explain", "m").out)[1])
    assert intercept == pytest.approx(load_model(Path("m")).classifier.intercept_, abs=100)


def training_rows(y):
    examples = Examples(X, y, task_name="regression")
    return prepare(examples, make_split(examples, SplitPolicy(), 0), 0).training


def test_the_choice_of_parameters_does_not_depend_on_the_targets_unit():
    method = Method(estimator="goodsim.regressors.rivals:RbfRidge", spaces="standard", grid={"alpha": [100, 0.01]})
    for unit in (1, 1e-9):
        assert search(method, training_rows(unit * Y), metric=MSE).choice_.parameters["alpha"] == 0.01


def test_a_rivals_warnings_are_not_counted_so_that_sharing_it_changes_no_record():
    rival = {"estimator": f"{__name__}:Complaining", "spaces": "standard"}
    method = Method(estimator="goodsim:Gaussian", classifiers="linear", budget={"share": 0.1, "of": rival})
    examples = Examples(X, Y, task_name="regression")
    prepared = prepare(examples, make_split(examples, SplitPolicy(), 0), 0)
    cost = evaluate(method.budget.of, prepared)[0]["kernel_evaluations"]
    (alone,), (shared,) = (evaluate(method, prepared, rival_cost=known) for known in (None, cost))
    assert {key for key in alone if alone[key] != shared[key]} <= {"seconds", "predict_seconds"}
    assert alone["status"] == "ok" and alone["n_landmarks"] <= cost / 10


class Complaining(RbfSVR):
    def fit(self, X, y):
        warnings.warn("not yet", ConvergenceWarning, stacklevel=1)
        return super().fit(X, y)


@pytest.mark.parametrize("command", ["fit", "compare"])
def test_a_method_that_cannot_be_made_is_named(command):
    pd.DataFrame({"a": X[:, 0], "grade": (Y < -50) * 1}).to_csv("t.csv", index=False)
    Path("broken.py").write_text("def make(): raise RuntimeError('no licence')")
    error = call(command, "t.csv", "--out", "m", "--method", "broken.py:make", succeeds=False).err
    assert "broken.py:make" in error and "RuntimeError: no licence" in error
