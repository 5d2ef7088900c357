"""What a task answers for, and the task that docs/architecture.md adds from outside."""

import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from commands import call
from hypothesis import given
from hypothesis import strategies as st
from shipped import ROOT

from goodsim.data.examples import Examples, load
from goodsim.data.spec import SplitPolicy
from goodsim.data.tasks import task_named
from goodsim.models.storage import load_model
from goodsim.planning.config import parse_config
from goodsim.planning.overlay import overlaid, shipped_config
from goodsim.planning.plan import Plan
from goodsim.protocol.evaluation import evaluate
from goodsim.protocol.preparation import prepare
from goodsim.protocol.splitting.splits import inner_folds, make_split
from goodsim.support.errors import InputError
from goodsim.theory import binomial_bound

SECTION = (ROOT / "docs/architecture.md").read_text(encoding="utf-8").partition("## A task")[2]
CODE, COMMANDS = (re.search(rf"(?s)```{language}\n(.*?)```", SECTION)[1] for language in ("python", "sh"))
FIT, PREDICT, EXPLAIN = (shlex.split(line)[1:] for line in COMMANDS.splitlines())
KM = np.random.default_rng(0).uniform(1, 10, 80).round(3)
SECONDS = (300 * KM).astype(int)
LOGISTIC = ("--method", "logistic", "--out", "m")


@pytest.fixture(autouse=True)
def runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("durations.py").write_text(CODE, encoding="utf-8")
    pd.DataFrame({"km": KM, "time": [f"{one // 60}:{one % 60:02}" for one in SECONDS]}).to_csv("runs.csv", index=False)


def written(name, x, y):
    pd.DataFrame({"x": x, "y": y}).to_csv(name, index=False)
    return name


def test_a_task_of_ones_own_is_fitted_saved_and_explained():
    fitted = call(*FIT)
    assert "--code durations.py:Durations" in fitted.err
    assert "Certificate: a new time is within 0:0" in fitted.out
    assert "Certificate: a new time is within 0:0" in call(*EXPLAIN).out
    assert list(map(float, call(*PREDICT).out.split()[1:])) == pytest.approx(SECONDS, abs=10)


def test_a_model_file_never_imports_its_task_unasked():
    call(*FIT)
    Path("durations.py").write_text("open('ran', 'w')", encoding="utf-8")
    assert "name it with --code" in call(*PREDICT[:3], succeeds=False).err
    assert not Path("ran").exists()


def test_a_task_of_ones_own_reaches_an_experiment():
    entries = {
        "datasets": {"runs": {"file": "runs.csv", "task": "durations.py:Durations"}},
        "experiments": {"mine": {"datasets": ["runs"], "methods": ["ridge"], "splits": 1}},
    }
    config = Plan(parse_config(overlaid(shipped_config(), entries)), "mine").config
    examples = load(config.datasets["runs"], {"file": Path("runs.csv")})
    (record,) = evaluate(config.methods["ridge"], prepare(examples, make_split(examples, SplitPolicy(), 0), 0))
    assert -10 < record["neg_mean_absolute_error"] < 0


def test_a_pick_from_several_shares_delta_among_them_and_the_saved_model_keeps_its_scores():
    said = call("fit", written("t.csv", KM, KM > 6), *LOGISTIC, "--picked-from", 8, "--metric", "recall").out
    summary = load_model("m").summary
    n_errors = round((1 - summary.accuracy) * summary.n_test)
    assert summary.certificate == binomial_bound(n_errors, summary.n_test, 0.05 / 8)
    assert "with probability 95%" in said and "a pick from 8 candidates" in said
    assert re.search('Held-out recall: .*"True"', call("explain", "m").out)


@pytest.mark.parametrize("form", ["{} kg", "USD {}", "{}cm"])
def test_numbers_with_a_unit_are_no_classes_and_numbered_classes_are(form):
    require = task_named("classification").require_presumable
    require("y", np.array([form.format(number) for number in range(1, 27)] * 5))
    with pytest.raises(InputError, match="look like a quantity"):
        require("y", np.array([form.format(number) for number in SECONDS]))


@pytest.mark.parametrize(("label", "is_warned"), [("low", True), ("high", False)])
def test_a_test_file_of_one_class_gets_the_warning_unless_the_model_makes_no_error(label, is_warned):
    training, test = written("t.csv", KM, np.where(KM > 7, "high", "low")), written("u.csv", np.arange(11, 31), label)
    assert ("No better than chance" in call("fit", training, "--test-file", test, *LOGISTIC).out) == is_warned


def test_a_few_families_of_mutants_give_no_certificate():
    parents = np.random.default_rng(0).choice(list("ACGT"), (9, 40))
    mutants = ["".join([*parent[:at], "N", *parent[at + 1 :]]) for parent in parents for at in range(8)]
    said = call("fit", written("t.csv", mutants, np.repeat(list("ababababa"), 8)), "--method", "majority", "--out", "m")
    assert "72 rows form 9 sets" in said.err and "Certificate: none" in said.out


@given(st.integers(0, 1000), st.integers(1, 4))
def test_no_inner_fold_is_left_with_one_class(seed, n_rare):
    examples = Examples(KM[:40, None], np.arange(40) < n_rare)
    folds = inner_folds(examples, SplitPolicy(), 3, seed)
    assert len(folds) == 3 - (n_rare == 1) and all(examples.y[fit].any() for fit, _ in folds)
