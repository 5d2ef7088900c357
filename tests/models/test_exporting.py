"""onnxruntime gives the answers of the model that was exported."""

import json
import re
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from goodsim import LandmarkClassifier, LandmarkRegressor, load_model, save_model
from goodsim.cli.main import app
from goodsim.data.labelled import read_labelled
from goodsim.data.spec import Dataset
from goodsim.models.adopting import adopted
from goodsim.models.fitting import fit_model
from goodsim.protocol.method import Method
from goodsim.protocol.thresholds import Threshold
from goodsim.support.errors import InputError

onnx, onnxruntime = pytest.importorskip("onnx"), pytest.importorskip("onnxruntime")
from goodsim.models.exporting import exported, inputs_of  # noqa: E402

ROOT = Path(__file__).parents[2]
SAMPLES, RELEASED = ROOT / "tests/samples", ROOT.parent / "shared/released/v2"


def table(rng, n, *, is_new=False):
    """Every form of column. New rows have gaps throughout, unseen categories, other centuries and far values."""
    days = pd.Timestamp("2021-01-01") + pd.to_timedelta(rng.uniform(-1, 1, n) * (60_000 if is_new else 700), "D")
    X = pd.DataFrame(
        {
            "score": rng.normal(40, 10, n),
            "income": rng.lognormal(8, 2, n) * (rng.choice([1, 1, 1, 0, -1, 1e12], n) if is_new else 1),
            "région": rng.choice(["north", "south", "east", *["West", "NORTH", "NA"] * is_new], n),
            "shop": np.where(
                rng.random(n) < 0.1, [f"s{k}" for k in rng.integers(999, size=n)], rng.choice(["p", "q"], n)
            ),
            "member": rng.random(n) < 0.5,
            "day": days.floor("s"),
            "wait": pd.to_timedelta(rng.integers(9000, size=n), "s"),
            "rate": [f"{value}%" for value in rng.integers(100, size=n)],
        }
    )
    signal = (X.score - 40) / 10 + np.log(X.income.abs() + 1) / 2 - 4 + 2 * (X["région"] == "north")
    signal += 3 * (days.day_of_week > 4) - 3 * (days.month < 5) + 3 * ~X.shop.isin(["p", "q"])
    for name in X.columns if is_new else ["score", "région"]:
        X[name] = X[name].mask(rng.random(n) < 0.12)
    return X, (signal + 3 * X.score.isna()).to_numpy()


def session_of(model):
    onnx.checker.check_model(content := exported(model), full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(content.SerializeToString(), options)


def assert_same_answers(model, X):
    prediction, *others = session_of(model).run(None, inputs_of(model, X))
    (rows,) = model.blocks(X)
    scores = model.classifier.decision_function(rows) if others else model.predict(X)
    np.testing.assert_allclose([*others, prediction][0], scores, rtol=0, atol=1e-4 * scores.std() + 1e-12, strict=True)
    if others:
        assert list(map(repr, prediction.tolist())) == list(map(repr, model.predict(X).tolist()))
        np.testing.assert_allclose(others[1], model.predict_proba(X), atol=1e-4)


@pytest.mark.parametrize("family", ["short", "wide"])
@pytest.mark.parametrize("labels", [None, [False, True], ["low", "médium", "high"], [3, 10, 7]])
@settings(max_examples=3, derandomize=True, deadline=None)
@given(seed=st.integers(0, 10_000))
def test_any_table_with_gaps_and_unseen_categories(family, labels, seed):
    X, y = table(rng := np.random.default_rng(seed), 250)
    estimator = (LandmarkClassifier if labels else LandmarkRegressor)(10, family=family, max_iter=20)
    estimator.fit(X, np.array(labels)[pd.qcut(y, len(labels), labels=False)] if labels else 1000 + y)
    assert {slot.part for slot in estimator.columns_.slots} == {"value", "gap", "weekday", "month"}
    assert estimator.columns_.features[3].pools
    assert_same_answers(adopted(estimator), table(rng, 300, is_new=True)[0])


def test_a_model_of_fit_keeps_its_threshold(tmp_path):
    X, y = table(np.random.default_rng(0), 150)
    X.assign(y=np.where(y > 1, "yes", "no")).to_csv(path := tmp_path / "rows.csv", index=False)
    method = Method(estimator="goodsim:LandmarkClassifier", params={"n_landmarks": 3})
    model = fit_model(read_labelled(Dataset(file=str(path)), {"file": path}), "few", method)
    for positive in ("yes", "no"):
        threshold = Threshold(positive=positive, value=0.9)
        strict = replace(model, summary=model.summary.model_copy(update={"threshold": threshold}))
        assert (strict.predict(X) != model.predict(X)).any()
        assert_same_answers(strict, X)


def test_a_model_with_no_landmarks():
    X = pd.DataFrame({"a": np.ones(20)})
    estimator = LandmarkRegressor(family="short").fit(X, np.arange(20.0))
    assert estimator.n_landmarks_ == 0
    assert_same_answers(adopted(estimator), X)


@pytest.mark.parametrize(
    ("path", "rows"),
    [
        (SAMPLES / "landmarks-v3.model", SAMPLES / "landmarks-v3.csv"),
        (RELEASED / "table-landmarks.model", RELEASED / "table.csv"),
        (RELEASED / "numbers-landmarks.model", RELEASED / "numbers.csv"),
    ],
)
def test_stored_models(path, rows):
    if not path.exists():
        pytest.skip("the released models are not in ../shared")
    X, model = pd.read_csv(rows), load_model(path)
    assert_same_answers(model, X.mask(np.random.default_rng(0).random(X.shape) < 0.1))


def export(model, out):
    return CliRunner().invoke(app, ["export", str(model), "--out", str(out)], catch_exceptions=False)


def test_the_command_says_what_each_input_takes_and_replaces_only_its_own_file(tmp_path):
    save_model(LandmarkRegressor(2).fit(*table(np.random.default_rng(0), 60)), model := tmp_path / "m.model")
    out = tmp_path / "m.onnx"
    for _ in range(2):
        assert "day: days since 1970" in export(model, out).stdout
    content = onnx.load(out)
    inputs = json.loads({one.key: one.value for one in content.metadata_props}["inputs"])
    assert list(inputs) == [one.name for one in content.graph.input] == load_model(model).schema.names
    assert "50% is 0.5" in inputs["rate"]
    content.producer_name = "another program"
    onnx.save(content, out)
    for path in (out, model):
        before = path.read_bytes()
        with pytest.raises(InputError, match="left as it is"):
            export(model, path)
        assert path.read_bytes() == before


@pytest.mark.parametrize("name", ["boosting-v3", "motifs-v2", "table-v1"])
def test_other_models_are_refused(name, tmp_path):
    with pytest.raises(InputError, match="landmark models of tables"):
        export(SAMPLES / f"{name}.model", tmp_path / "m.onnx")
    assert not list(tmp_path.iterdir())


def test_without_onnx_it_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnx", None)
    monkeypatch.delitem(sys.modules, "goodsim.models.exporting")
    with pytest.raises(InputError, match="pip install onnx"):
        export(SAMPLES / "landmarks-v3.model", tmp_path / "m.onnx")


def test_the_manuals_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page, names = (ROOT / "docs/production.md").read_text(encoding="utf-8"), {}
    for language, code in re.findall(r"```(python|sh)\n(.*?)```", page, re.DOTALL):
        if language == "python":
            exec(code, names)
        else:
            assert CliRunner().invoke(app, code.split()[1:], catch_exceptions=False).exit_code == 0
    assert names["prediction"].tolist() == names["answers"].tolist() == ["leaves", "stays", "stays"]
