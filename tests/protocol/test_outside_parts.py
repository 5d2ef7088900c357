"""The example of docs/architecture.md adds a score, a splitter, a kind, a space and a predictor from outside."""

import re
import runpy

import numpy as np
import pytest
import yaml
from shipped import ROOT
from sklearn.linear_model import Ridge
from sklearn.metrics import cohen_kappa_score
from studies import run_steps, runs, tables

from goodsim.data.examples import load
from goodsim.planning.config import parse_config
from goodsim.protocol.preparation import prepare
from goodsim.protocol.search import search
from goodsim.protocol.splitting.splits import make_split

PAGE = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
CODE, CONFIG = (re.search(rf"(?s)```{language}\n(.*?)```", PAGE)[1] for language in ("python", "yaml"))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "parts.py").write_text(CODE, encoding="utf-8")
    return tmp_path


def test_a_study_runs_them_all_as_a_hand_written_loop_would(folder):
    run_steps(folder, yaml.safe_load(CONFIG), target="parts")
    K, y = runpy.run_path("parts.py")["gram"]()
    rows = runs(folder, "parts")
    assert [(row["classifier"], row["n_test"]) for row in rows] == [("LeastSquares", "30")] * 3
    for start, row in enumerate(rows):
        test = np.arange(start, len(y), 3)
        training = np.setdiff1d(np.arange(len(y)), test)
        alpha = yaml.safe_load(row["parameters"])["alpha"]
        oracle = Ridge(alpha).fit(K[np.ix_(training, training)], 2.0 * y[training] - 1)
        expected = cohen_kappa_score(y[test], oracle.predict(K[np.ix_(test, training)]) > 0)
        assert float(row["kappa_score"]) == pytest.approx(expected)
    assert any(b"LeastSquares" in text and b"Kappa score" in text for text in tables(folder, "parts").values())


def test_no_test_column_of_the_matrix_reaches_a_fit(folder):
    config = parse_config(yaml.safe_load(CONFIG) | {"default": "parts"})
    examples = load(dataset := config.datasets["gram"], {})
    split = make_split(examples, dataset.split, 0)
    examples.X[:, split.test] = examples.X[split.test] = np.nan
    assert np.isfinite(search(config.methods["given"], prepare(examples, split, 0).training)[-1].coef_).all()


def test_any_transformer_is_a_space(folder):
    entry = {"estimator": "goodsim:Cosine", "spaces": "sklearn.decomposition:PCA"}
    config = yaml.safe_load(CONFIG) | {"default": "parts"}
    config["methods"]["given"] = entry
    config["datasets"]["gram"] = {"load": "goodsim.papers.loaders.builtin:rings", "params": {"n": 60}}
    config = parse_config(config)
    examples = load(config.datasets["gram"], {})
    split = make_split(examples, config.datasets["gram"].split, 0)
    space = search(config.methods["given"], prepare(examples, split, 0).training)[0]
    assert space.mean_ == pytest.approx(examples.X[split.training].mean(axis=0))
