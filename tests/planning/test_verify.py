"""`verify` asks for equality under the pin, holds scores and sizes elsewhere, and says what it passed over."""

import json
import platform
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from goodsim.data.spec import Dataset
from goodsim.planning import verify
from goodsim.planning.agreement import Refit, drifts
from goodsim.planning.digests import EVERYTHING, fitting_digest
from goodsim.planning.jobs import DataJob, StudyJob, VerifyJob
from goodsim.planning.running import study_seed
from goodsim.planning.wiring import _lacking
from goodsim.protocol.evaluation import evaluate
from goodsim.protocol.method import Method
from goodsim.protocol.preparation import prepare
from goodsim.protocol.splitting.splits import make_split
from goodsim.protocol.studies import Study
from goodsim.report.tables.checks import report_agreement
from goodsim.similarities import sllc
from goodsim.support.errors import InputError

RINGS = Dataset(load="goodsim.papers.loaders.builtin:rings", params={"n": 100})
DATA = DataJob(name="toy", dataset=RINGS, paths={}, markers=[], code_digest="")
JOB = VerifyJob(published=Path("small"), data={"toy": DATA}, code_digest="", effort=100)
SLLC = {"estimator": "goodsim:SLLC", "spaces": ["kpca-ball"], "grid": {"strength": 10.0}, "classifiers": ["knn"]}
LANDMARKS = {"estimator": "goodsim:LandmarkClassifier", "params": {"n_landmarks": 4}, "spaces": ["raw"]}
LOGISTIC = {"estimator": "sklearn.linear_model:LogisticRegression"}
PINNED = {"instructions": "avx2", "blas": "openblas Haswell", "libc": "glibc 2.36"}
ACCURACY = {"accuracy": {"is_share": True}}


@pytest.fixture(params=["avx2", "native"])
def instructions(request, monkeypatch):
    monkeypatch.setattr(verify, "machine", lambda: PINNED | {"instructions": request.param})
    return request.param


@pytest.fixture
def report(tmp_path):
    def report(runs, job=JOB, **entries):
        manifest = {"code_digest": fitting_digest(), "code_roots": [EVERYTHING], "solver": "fast", "machine": PINNED}
        manifest |= {"versions": {"python": platform.python_version()}, "scorers": [], "scorers_on": {}}
        manifest |= {"metrics": ACCURACY, "methods": {}, "studies": {}} | entries
        return report_agreement(list(verify.recheck_sample(job, runs, manifest)), tmp_path / "verify.md")

    return report


def as_stored(records):
    texts = [{key: json.dumps(one) if isinstance(one, dict) else one for key, one in row.items()} for row in records]
    return pd.DataFrame(texts)


def fitted(method):
    split = prepare(DATA.examples, make_split(DATA.examples, RINGS.split, 0), 0)
    names = {"dataset": "toy", "method": "it"}
    return as_stored([record | names for record in evaluate(Method.model_validate(method), split)])


@pytest.fixture(scope="module")
def landmarks():
    return fitted(LANDMARKS)


def test_honest_records_pass(instructions, report, landmarks):
    said = report(landmarks, methods={"it": LANDMARKS})
    assert "1 refits are equal" in said
    assert ("Not held to equality (refitted without the pin" in said) == (instructions == "native")


def test_logistic_regressions_scores_under_the_landmarks_name_fail(instructions, report, landmarks):
    with pytest.raises(InputError, match=r"1 differ\.(.|\n)*it on .*: accuracy"):
        report(landmarks.assign(accuracy=fitted(LOGISTIC)["accuracy"]), methods={"it": LANDMARKS})


@pytest.mark.parametrize("factor", [10, 0.1])
def test_a_model_ten_times_the_size_fails(instructions, report, factor):
    method = LANDMARKS | {"params": {"n_landmarks": 20 if factor < 1 else 4}}
    runs = fitted(method)
    with pytest.raises(InputError, match=r"1 differ\.(.|\n)*it on .*: n_landmarks"):
        report(runs.assign(n_landmarks=runs["n_landmarks"] * factor), methods={"it": method})


def test_one_answer_more_fails_only_under_the_pin(instructions, report, landmarks):
    runs = landmarks.assign(accuracy=landmarks["accuracy"] - 1 / 30)
    if instructions == "native":
        assert "1 refits are not equal" in report(runs, methods={"it": LANDMARKS})
    else:
        with pytest.raises(InputError, match="Check that the records, the data"):
            report(runs, methods={"it": LANDMARKS})


@pytest.mark.parametrize("stored", [{"split_digest": "another"}, {"status": "failed"}, {"n_landmarks": np.nan}])
def test_what_no_rounding_changes_fails_anywhere(instructions, report, landmarks, stored):
    with pytest.raises(InputError, match="1 differ"):
        report(landmarks.assign(**stored), methods={"it": LANDMARKS})


def test_records_of_other_code_are_named_and_a_broken_solver_fails_them(monkeypatch, report):
    runs, entries, solve = fitted(SLLC), {"methods": {"it": SLLC}, "code_digest": "earlier"}, sllc.solve_hinge
    assert "Not held to equality (other fitting code): small." in report(runs, **entries)

    def without_the_first_features(*problem):
        solution = solve(*problem)
        return replace(solution, vector=solution.vector * (np.arange(len(solution.vector)) > 3))

    monkeypatch.setattr(sllc, "solve_hinge", without_the_first_features)
    with pytest.raises(InputError, match=r"1 differ(.|\n)*The code or a library has changed"):
        report(runs, **entries)


def test_a_study_fails_for_a_thousandth_under_the_pin_and_for_a_factor_elsewhere(instructions, monkeypatch, report):
    params = {"sizes": [30], "feature_rows": 30, "settings": {"strong": {"beta": 1, "gamma": 1}}}
    study = {"kind": "sllc-bound", "dataset": "toy", "params": params}
    job = StudyJob(name="it", study=Study.model_validate(study), data=DATA, solver="fast", code_digest="")
    runs = as_stored(study_seed(job, 0))
    assert "1 refits are equal" in report(runs, studies={"it": study})
    with pytest.raises(InputError, match=r"1 differ(.|\n)*bound"):
        report(runs.assign(bound=runs["bound"] * (1.001 if instructions == "avx2" else 2)), studies={"it": study})


def test_it_says_what_it_passed_over(report):
    runs = fitted(LOGISTIC)
    others = [runs.assign(method="slow", seconds=1e4), runs.assign(dataset="gone"), runs.assign(method="ebm")]
    job = JOB.model_copy(update={"not_installed": {"ebm": "ebm is not installed"}})
    methods = dict.fromkeys(["it", "slow", "ebm"], LOGISTIC)
    said = report(pd.concat([runs, *others], ignore_index=True), job, methods=methods)
    for reason in ("beyond verify_effort", "under skip", "ebm is not installed"):
        assert f"Passed over 1 fit(s): {reason}." in said
    with pytest.raises(InputError, match="raise verify_effort"):
        report(others[0], methods=methods)


def test_only_a_missing_optional_package_excuses_a_method(monkeypatch):
    monkeypatch.setattr("goodsim.classifiers.boosters.find_spec", lambda name: None)
    assert _lacking({"estimator": "goodsim.classifiers.boosters:BoosterClassifier"}) == "ebm is not installed"
    assert _lacking({"estimator": "goodsim.classifiers.boosters:Renamed"}) == ""


def moved(column, was, values):
    row = {"method": "it", "classifier": "none", "setting": "main", "n_test": 1000}
    stored = [row | {column: was}]
    return [Refit(stored, [row | {column: value}], pd.DataFrame(stored)) for value in values]


@pytest.mark.parametrize(
    ("column", "is_share", "was", "error"),
    [("accuracy", True, 0.9, 0.0095), ("recall_at_5", True, 0.5, 0.016), ("neg_rmse", False, -5, 0.18)],
)
def test_one_unlucky_fit_raises_no_alarm_but_a_small_loss_everywhere_does(column, is_share, was, error):
    metrics = {column: {"is_share": is_share}}
    assert not drifts(moved(column, was, [was - 20 * error, was, was]), metrics)
    assert not drifts(moved(column, was, [was - 2 * error]), metrics)
    (fault,) = drifts(moved(column, was, [was - 2 * error] * 9), metrics)
    assert "standard errors below its records" in fault
