"""`verify` passes what rounding explains, and nothing else."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from goodsim.data.spec import Dataset
from goodsim.planning.digests import EVERYTHING, fitting_digest
from goodsim.planning.jobs import DataJob, StudyJob, VerifyJob
from goodsim.planning.rounding import TRIALS, compare, nudged_examples, nudged_method
from goodsim.planning.running import study_seed
from goodsim.planning.verify import recheck_sample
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
JOB = VerifyJob(published=Path("small"), data={"toy": DATA}, code_digest="")
SLLC = {"estimator": "goodsim:SLLC", "spaces": ["kpca-ball"], "grid": {"strength": 10.0}, "classifiers": ["knn"]}


def as_stored(records):
    texts = [{key: json.dumps(one) if isinstance(one, dict) else one for key, one in row.items()} for row in records]
    return pd.DataFrame(texts)


def manifest(**entries):
    origin = {"code_digest": fitting_digest([EVERYTHING]), "solver": "fast", "machine": {"blas": "another kernel"}}
    origin |= {"code_roots": [EVERYTHING], "scorers": [], "scorers_on": {}}
    return origin | {"methods": {}, "studies": {}} | entries


def fitted(method, trial=0):
    split = prepare(nudged_examples(DATA.examples, trial), make_split(DATA.examples, RINGS.split, 0), 0)
    names = {"dataset": "toy", "method": "it", "data_digest": DATA.examples.digest}
    return as_stored([record | names for record in evaluate(Method.model_validate(method), split)])


def refits(runs, **entries):
    return [check for check in recheck_sample(JOB, runs, manifest(**entries)) if check["check"] == "refit"]


def test_a_real_change_to_a_solver_fails_although_the_kernel_is_another(monkeypatch, tmp_path):
    runs, entries, solve = fitted(SLLC), {"methods": {"it": SLLC}}, sllc.solve_hinge
    assert "1 checks agree, 0 differ" in report_agreement(refits(runs, **entries), tmp_path / "verify.md")

    def without_the_first_features(*problem):
        solution = solve(*problem)
        return replace(solution, vector=solution.vector * (np.arange(len(solution.vector)) > 3))

    monkeypatch.setattr(sllc, "solve_hinge", without_the_first_features)
    with pytest.raises(InputError, match=r"1 differ.*The code or a library has changed"):
        report_agreement(refits(runs, code_digest="earlier", **entries), tmp_path / "verify.md")
    assert f"{TRIALS} refits with other last digits do not explain it" in (tmp_path / "verify.md").read_text()


def test_a_solver_that_is_off_by_a_thousandth_fails_a_study(monkeypatch):
    params = {"sizes": [30], "feature_rows": 30, "settings": {"strong": {"beta": 1, "gamma": 1}}}
    study = {"kind": "sllc-bound", "dataset": "toy", "params": params}
    job = StudyJob(name="it", study=Study.model_validate(study), data=DATA, solver="fast", code_digest="")
    runs, solve = as_stored(study_seed(job, 0)), sllc.solve_hinge
    assert [check["agrees"] for check in refits(runs, studies={"it": study})] == [True]
    monkeypatch.setattr(sllc, "solve_hinge", lambda rows, penalty, *rest: solve(rows, 1.001 * penalty, *rest))
    assert [check["agrees"] for check in refits(runs, studies={"it": study})] == [False]


class Chaotic:
    """A similarity that the last digits of the data decide."""

    def fit(self, X, y):
        return self

    def pairwise(self, X, landmarks):
        return np.sin(1e18 * (X @ landmarks.T))


def test_a_result_that_hangs_on_the_last_digits_passes_as_rounding(tmp_path):
    method = {"estimator": f"{__name__}:Chaotic", "classifiers": ["knn"]}
    checks = refits(fitted(method, trial=TRIALS + 1), methods={"it": method})
    tally = report_agreement(checks, tmp_path / "verify.md")
    assert "0 checks agree, 0 differ, 0 were not run. 1 more agree up to rounding. Published with another" in tally
    assert "| rounding |" in (tmp_path / "verify.md").read_text()


def test_the_same_code_is_not_blamed_for_one_altered_answer(tmp_path):
    runs = fitted(SLLC)
    runs["accuracy"] -= 1 / runs["n_test"]
    with pytest.raises(InputError, match="Check that the records, the data") as caught:
        report_agreement(refits(runs, methods={"it": SLLC}), tmp_path / "verify.md")
    assert "code" not in str(caught.value).replace(str(tmp_path), "")


@pytest.mark.parametrize(
    ("stored", "agrees"),
    [
        ({"accuracy": 0.815}, True),
        ({"accuracy": 0.785}, False),  # the refits vary, but not so far
        ({"accuracy": 0.81, "n_landmarks": 6}, False),  # another column varies
        ({"parameters": '{"lam": 10}'}, True),
        ({"parameters": '{"lam": 5}'}, False),  # no refit chooses it
        ({"accuracy": float("nan")}, False),
        ({"data_digest": "1"}, False),
    ],
)
def test_rounding_explains_only_what_it_moves_and_only_as_far(stored, agrees):
    def refit(trial):
        odd = trial % 2
        varying = {"accuracy": 0.8 + odd / 100, "parameters": {"lam": 10**odd}, "data_digest": str(trial)}
        return [varying | {"n_landmarks": 5}]

    check = compare([stored], refit)
    assert (check["agrees"], check.get("rounding", False)) == (agrees, agrees)


def test_times_and_columns_that_the_records_lack_are_no_differences():
    fresh = [{"accuracy": 0.8, "seconds": 2, "predict_seconds": 2, "roc_auc": 0.9}]
    check = compare([{"accuracy": 0.8, "seconds": 1, "predict_seconds": 1}], lambda trial: fresh)
    assert check == {"agrees": True, "finding": "1 row(s) equal"}


def test_no_two_trials_have_the_same_grid():
    method = Method(estimator="goodsim:GESL", grid={"beta": [0.1, 0.3, 1, 1e-4, 1.9]})
    grids = [[point["beta"] for point in nudged_method(method, trial).points()] for trial in range(TRIALS + 1)]
    assert [len(set(values)) for values in zip(*grids, strict=True)] == [TRIALS + 1] * 5


@given(trial=st.integers(1, TRIALS))
def test_a_trial_changes_last_digits_and_keeps_equal_values_equal(trial):
    X = np.tile(DATA.examples.X[:50], (2, 1))
    nudged = nudged_examples(replace(DATA.examples, X=X), trial).X
    assert 0 < np.abs(nudged / X - 1).max() < 1.2e-15
    assert (nudged[:50] == nudged[50:]).all()
    method = Method(estimator="goodsim:GESL", grid={"beta": 1, "n_partners": 4, "pairing": "random"})
    (point,) = nudged_method(method, trial).points()
    assert 0 < 1 - point.pop("beta") < 3e-15
    assert point == {"n_partners": 4, "pairing": "random"}


LANDMARKS = {"estimator": "goodsim:LandmarkClassifier", "params": {"n_landmarks": 4}, "spaces": ["raw"]}


def test_learned_landmarks_are_held_to_two_standard_errors_on_the_same_rows():
    runs, entries = fitted(LANDMARKS), {"methods": {"it": LANDMARKS}}
    assert (runs.loc[0, "accuracy"], runs.loc[0, "n_test"]) == (1, 30)

    def verdict(**stored):
        (check,) = refits(runs.assign(**stored), **entries)
        return check["agrees"], bool(check.get("rounding"))

    assert verdict() == (True, False)
    assert verdict(accuracy=27 / 30) == (True, True)  # 2·√(29/34 · 5/34 / 34) = 0.121
    assert verdict(accuracy=25 / 30) == (False, False)  # 2·√(27/34 · 7/34 / 34) = 0.139
    assert verdict(split_digest="another") == (False, False)
    assert verdict(status="failed") == (False, False)
