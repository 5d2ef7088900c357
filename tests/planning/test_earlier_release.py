"""Configs and programs that were written for version 0.1 keep their results."""

import importlib
import json

import numpy as np
import pytest
import yaml
from problems import blobs
from shipped import CONFIG, ROOT, raw_config
from studies import goodsim

from goodsim.planning.config import parse_config
from goodsim.planning.overlay import overlaid

EARLIER = yaml.safe_load((ROOT / "tests/samples/config-v1.yaml").read_text(encoding="utf-8"))


def over_the_shipped(own):
    return parse_config(overlaid(raw_config(), own))


def methods_in(entry):
    if not isinstance(entry, dict):
        return []
    return [entry] * ("estimator" in entry) + [method for part in entry.values() for method in methods_in(part)]


def test_a_copy_of_the_earlier_config_inherits_nothing_that_changes_a_result():
    # Two defaults have changed since, and the shipped entries spell out the earlier ones.
    meant = json.loads(json.dumps(EARLIER))
    for method in [*methods_in(meant["methods"]), *methods_in(meant["studies"])]:
        if "kinds" not in method:
            method.setdefault("spaces", ["original"])
    for name, dataset in meant["datasets"].items():
        if CONFIG.datasets[name].split.independent_rows:
            dataset.setdefault("split", {})["independent_rows"] = True
    alone, laid = parse_config(meant), over_the_shipped(EARLIER)
    for group in ("datasets", "methods", "studies"):
        assert {name: getattr(laid, group)[name] for name in EARLIER[group]} == getattr(alone, group)
    for name, experiment in alone.experiments.items():
        assert not set(experiment.methods) & {
            one for few in laid.experiments[name].fewer_splits.values() for one in few
        }
        assert laid.experiments[name].model_copy(update={"reference": [], "fewer_splits": {}}) == experiment


@pytest.mark.parametrize("name", sorted(set(CONFIG.methods) - set(EARLIER["methods"])))
def test_a_users_method_inherits_nothing_from_a_later_shipped_one_of_its_name(name):
    own = {"estimator": "sklearn.svm:SVC"}
    alone = parse_config(EARLIER | {"methods": EARLIER["methods"] | {name: own}})
    assert over_the_shipped({"methods": {name: own}}).methods[name] == alone.methods[name]


@pytest.mark.parametrize("name", CONFIG.methods)
def test_a_copy_of_a_present_entry_is_that_entry(name):
    assert over_the_shipped({"methods": {name: raw_config()["methods"][name]}}).methods[name] == CONFIG.methods[name]


def test_a_new_label_keeps_the_present_search_and_an_own_grid_the_earlier_one():
    labelled, narrowed = (
        over_the_shipped({"methods": {"rbf-svm": entry}}).methods["rbf-svm"]
        for entry in ({"label": "SVM"}, {"grid": {"C": [1]}})
    )
    assert (labelled.spaces, labelled.inner_folds) == (["standard"], 3)
    assert (narrowed.spaces, narrowed.points()[0]) == (["original"], {"C": 1, "scale": 4})


def test_the_workflow_lays_a_config_over_the_shipped_one_in_the_same_way(tmp_path):
    own = {"methods": {"rbf-svm": EARLIER["methods"]["rbf-svm"]}, "experiments": {"demo": {"methods": ["rbf-svm"]}}}
    own["experiments"]["demo"] |= {"datasets": ["rings"], "studies": []}
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(own))
    goodsim(tmp_path, "run", "--dry-run")
    (job,) = tmp_path.glob("results/_work/fits/*/rbf-svm.*/job.json")
    assert yaml.safe_load(job.read_text())["method"]["spaces"] == ["original"]


@pytest.mark.parametrize(
    "name",
    ["config:Method", "config:suggestion", "digests:fitting_digest", "evaluation:evaluate", "jobs:FitJob",
     "methods:build", "plan:write_job", "preflight:require_files", "readable:readable_parts", "records:OWN_CLASSIFIER",
     "resources:fit_memory", "running:fit_batch", "studies:KINDS", "studies.bounds:SllcBound", "verify:recheck_sample",
     "wiring:Wiring"],
)  # fmt: skip
def test_a_moved_module_keeps_its_path(name):
    module, attribute = name.split(":")
    assert hasattr(importlib.import_module(f"goodsim.experiment.{module}"), attribute)


def test_the_earlier_tuner_still_tunes_on_stages_made_by_hand():
    from goodsim.experiment.stages import Part, Stage, Training
    from goodsim.experiment.tuning import Tuner

    X, y = blobs(0, n=90, gap=2)
    rows = Part({"kpca-ball": X, "kpca-box": X / 2}, y)
    fit, final = rows.rows(slice(60)), Stage(rows, rows, 7)
    tuner = Tuner(CONFIG.methods["ki"], 0)
    choice = tuner.fit(Training(Stage(fit, fit, 7), rows.rows(slice(60, None)), final))["linear"]
    assert np.mean(choice.model.predict(rows.spaces[choice.space]) == y) > 0.9
    assert choice.kernel_evaluations(final) == choice.n_landmarks + 7
    assert [step.parameters["lam"] for step in tuner.path(choice, final)] == CONFIG.methods["ki"].lams
