"""A user's method gets rows that suit it, and is refused if it does not suit the task."""

import re
from pathlib import Path

import numpy as np
import pytest
from commands import call

from goodsim.data.examples import Examples
from goodsim.data.spec import SplitPolicy
from goodsim.planning.config import parse_config
from goodsim.planning.overlay import overlaid, shipped_config
from goodsim.planning.plan import Plan
from goodsim.protocol.method import Method
from goodsim.protocol.preparation import prepare
from goodsim.protocol.search import search
from goodsim.protocol.splitting.splits import make_split
from goodsim.support.errors import InputError

THIRTY = Path(__file__).parents[1] / "cases" / "thirty.csv"


def test_a_classifier_of_scikit_learn_gets_standardised_columns(tmp_path):
    out = call("fit", THIRTY, "--out", tmp_path / "m", "--method", "sklearn.linear_model:LogisticRegression").out
    assert "space=standard" in out and float(re.search(r"accuracy: ([\d.]+)%", out)[1]) > 80


@pytest.mark.parametrize(
    ("task", "method", "words"),
    [("classification", "ridge", "predicts numbers.*task: regression"), ("regression", "logistic", "from classes")],
)
def test_a_config_that_mismatches_method_and_task_is_refused_before_any_fit(tmp_path, monkeypatch, task, method, words):
    monkeypatch.chdir(tmp_path)
    own = {
        "experiments": {"mismatch": {"datasets": ["d"], "methods": [method]}},
        "datasets": {"d": {"file": str(THIRTY), "task": task}},
    }
    with pytest.raises(InputError, match=f'"{method}" .*{words}'):
        Plan(parse_config(overlaid(shipped_config(), own)), "mismatch")
    assert not list(tmp_path.iterdir())


def test_the_search_refuses_a_regressor_on_classes_that_are_numbers():
    examples = Examples(np.arange(40.0)[:, None], np.arange(40) % 2)
    training = prepare(examples, make_split(examples, SplitPolicy(), 0), 0).training
    with pytest.raises(InputError, match="predicts numbers"):
        search(Method(estimator="sklearn.linear_model:Ridge"), training)
