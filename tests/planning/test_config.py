import pytest
from shipped import CONFIG, raw_config

from goodsim.planning.config import parse_config
from goodsim.planning.plan import Plan
from goodsim.support.errors import InputError


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def plan_with(path=None, value=None, experiment="demo"):
    raw = node = raw_config()
    if path:
        *parents, last = path.split(".")
        for key in parents:
            node = node[key]
        node[last] = value
    return Plan(parse_config(raw), experiment)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("miror", "x", 'miror: unknown key. Did you mean "mirror"'),
        ("datasets.rings.splt", {}, 'datasets.rings.splt: unknown key. Did you mean "split"'),
        ("datasets.rings.stratify", True, 'stratify: unknown key. It belongs under "split"'),
        ("datasets.rings.split", {"shuffle": True}, "shuffle: unknown key. Check its indentation. Choose from: train"),
        ("datasets.rings.split", {"folds": 5, "test": 9}, "leave train and test out"),
        ("datasets.rings.kind", "vector", 'Did you mean "vectors"'),
        ("experiments.demo.metrics", ["roc_acu"], 'demo.metrics: .*Did you mean "roc_auc"'),
        ("experiments.demo.reference", ["slc"], 'Did you mean "sllc"'),
        ("experiments.demo.metrics", ["sklearn.metrics:f1_score"], "Wrap a metric in sklearn.metrics.make_scorer"),
        ("datasets.rings.split", {"splitter": "math:pi"}, "Check split.splitter"),
        ("methods.ki.spaces", ["standart"], 'Did you mean "standard"'),
        ("methods.ki.classifiers", ["sklearn.svm:SVC"], "is not a classifier. Derive it from"),
        ("datasets.rings.file", "a.csv", "exactly one of file, load"),
        ("datasets.rings.load", "nowhere.py:f", "nowhere.py: no such file"),
        ("skip", ["codrna"], 'Did you mean "cod-rna"'),
        ("solver", "mosek", "'fast' or 'cvxpy'"),
        ("experiments.demo.splits", 0, "experiments.demo.splits: .*greater than 0"),
        ("experiments.demo.methods", ["slc"], 'Did you mean "sllc"'),
        ("experiments.demo.methods", ["ki", "ki"], "listed twice"),
        ("experiments.demo.methods", ["ki"], 'no listed method takes "wordfreq"'),
        ("experiments.published", {}, "uses this name itself"),
        ("methods.sllc.grid", {"strenght": [1]}, 'methods.sllc: .*Did you mean "strength"'),
        ("methods.sllc.grid", {"strength": [1, -1]}, "methods.sllc: .*strength=-1"),
        ("methods.lmnn.params", {"push": 2}, "methods.lmnn: .*push=2"),
        ("methods.sllc.grid", {"strength": []}, "at least 1 item"),
        ("methods.ki.estimator", "goodsim:Cosin", 'defines no "Cosin"'),
        ("methods.ki.estimator", "sklearn.model_selection:LeaveOneOut", "neither a similarity nor a classifier"),
        ("studies.sllc-bound-wdbc.params.size", [1], "sllc-bound-wdbc.params.size: unknown key"),
        ("studies.sllc-bound-wdbc.dataset", "wordfreq", "takes a data set of vectors"),
    ],
)
def test_a_fault_in_the_config_is_named_before_any_job(path, value, message):
    with pytest.raises(InputError, match=message):
        plan_with(path, value)


def test_scientific_notation_is_a_number():
    assert CONFIG.methods["itml"].points()[0] == {"slack": 0.0001}


@pytest.mark.parametrize("experiment", CONFIG.experiments)
def test_every_shipped_experiment_can_be_planned(experiment, monkeypatch):
    monkeypatch.setattr("goodsim.classifiers.boosters.find_spec", bool)  # as if the extra `rivals` were installed
    assert plan_with(experiment=experiment).batches


def test_the_demo_needs_no_file():
    assert plan_with().downloads == {}


@pytest.mark.parametrize(
    ("path", "value", "rerun"),
    [
        ("methods.sllc.grid", {"strength": [1]}, {"sllc"}),
        ("methods.sllc.label", "Ours", set()),
        ("datasets.rings.note", "Round.", set()),
        ("datasets.rings.params", {"n": 1001}, {"ki", "sllc", "lmnn", "itml", "landmarks"}),
        ("mirror", "somewhere", set()),
    ],
)
def test_a_change_renames_only_the_jobs_that_it_touches(path, value, rerun):
    fresh = set(plan_with(path, value).batches) - set(plan_with().batches)
    assert {batch.parent.name.partition(".")[0] for batch in fresh} == rerun
