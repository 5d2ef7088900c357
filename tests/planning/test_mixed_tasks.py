"""An experiment with both classes and numbers, as `practice` is."""

from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from shipped import CONFIG

from goodsim.classifiers import boosters
from goodsim.planning.plan import Plan
from goodsim.protocol.records import write_results
from goodsim.report.results import Results
from goodsim.report.tables.writing import all_tables
from goodsim.support.errors import InputError


def test_each_task_is_reported_apart_with_its_means_and_families(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    skip = ["ebm", "catboost", "boosting", "linear-model", "landmarks-short", "landmarks-short-20"]
    plan = Plan(CONFIG.model_copy(update={"skip": skip}), "practice")
    manifest = plan._manifest()
    assert (manifest["scorers_on"]["adult"], manifest["scorers_on"]["ames"]) == (["roc_auc"], ["r2"])
    of_task = {
        "classification": {"roc_auc": 0.8, "accuracy": 0.7},
        "regression": {"r2": 0.6, "neg_root_mean_squared_error": -2},
    }
    shared = {
        "classifier": "own",
        "setting": "main",
        "seed": 0,
        "n_train": 9,
        "n_test": 9,
        "status": "ok",
        "seconds": 1,
    }
    records = [
        shared | of_task[task] | {"dataset": name, "method": method, "parameters": {}, "n_landmarks": 20}
        | {"family": "short" if method == "landmarks" and name < "e" else "wide"}
        for task, part in manifest["tasks"].items()
        for name in part["datasets"]
        for method in plan.methods
    ]  # fmt: skip
    write_results(Path(), records, manifest)
    tables = {table.name: table for table in all_tables(Results.read(Path()))}
    assert tables["means-classification"].rows[0] == ["Learned landmarks", "80.00", "20", "1", "wide 7, short 4"]
    assert tables["means-regression"].rows[1] == ["Wide landmarks", "0.6000", "20", "1", "wide 6"]
    assert not any("without" in table.markdown() for table in tables.values())


def test_a_missing_extra_is_named_before_any_fit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(boosters, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r'ebm is not installed. Run pip install "\.\[rivals\]"'):
        Plan(CONFIG, "practice")


@pytest.mark.skipif(not find_spec("catboost"), reason="needs the extra `rivals`")
def test_a_booster_gets_gaps_and_categories_as_they_are():
    X = pd.DataFrame({"a": [np.nan, 1.5, 2.5, 3.5] * 6, "k": ["u", "v", None] * 8})
    model = boosters.BoosterClassifier("catboost").fit(X, y := np.where(X["a"].isna() | X["k"].isna(), "gap", "full"))
    assert model.model_.get_cat_feature_indices() == [1]
    assert model.predict(X).tolist() == y.tolist()
