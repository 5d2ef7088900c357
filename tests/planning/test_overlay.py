"""One rule says what a user's entry inherits from the shipped one of its name."""

import pytest
import yaml
from shipped import CONFIG, ROOT

from goodsim.data.spec import Dataset
from goodsim.planning.config import parse_config
from goodsim.planning.overlay import overlaid, shipped_config
from goodsim.protocol.method import Method
from goodsim.support.errors import InputError


def laid(**own):
    return parse_config(overlaid(shipped_config(), own))


@pytest.mark.parametrize("entry", [{"estimator": "sklearn.svm:SVC"}, {"function": "mine.py:f", "returns": "distance"}])
def test_a_method_with_its_own_code_inherits_nothing(entry):
    methods = laid(methods=dict.fromkeys(CONFIG.methods, entry)).methods
    assert methods == dict.fromkeys(CONFIG.methods, Method.model_validate(entry))


@pytest.mark.parametrize("entry", [{"file": "a.csv"}, {"load": "mine.py:f"}, {"files": {"a": "a.fa", "b": "b.fa"}}])
def test_a_data_set_with_its_own_rows_inherits_nothing(entry):
    datasets = laid(datasets=dict.fromkeys(CONFIG.datasets, entry)).datasets
    assert datasets == dict.fromkeys(CONFIG.datasets, Dataset.model_validate(entry))


def test_any_other_entry_keeps_the_shipped_keys():
    config = laid(methods={"rbf-svm": {"grid": {"C": [1]}}}, experiments={"tabular": {"methods": ["ki"]}})
    svm, tabular = config.methods["rbf-svm"], config.experiments["tabular"]
    assert (svm.points(), svm.inner_folds) == ([{"C": 1}], 3)
    assert (tabular.methods, tabular.splits) == (["ki"], 3)


def test_a_new_experiment_may_name_any_shipped_entry_but_only_a_listed_reference():
    mine = {"datasets": ["pima", "sonar"], "methods": ["sllc", "boosting"]}
    assert laid(experiments={"mine": mine}).experiments["mine"].methods == mine["methods"]
    with pytest.raises(InputError, match=r"mine\.reference"):
        laid(experiments={"mine": mine | {"reference": "ki"}})


def test_the_papers_design_stands_alone_and_each_other_experiment_has_a_file():
    alone = parse_config(yaml.safe_load((ROOT / "config.yaml").read_bytes())).experiments
    assert set(alone) == {"paper", "demo"}
    assert {path.stem for path in ROOT.glob("workflow/experiments/*")} == {*CONFIG.experiments, "methods"} - {*alone}
