import pytest
from problems import words

from goodsim.data.examples import Examples
from goodsim.data.spec import Dataset
from goodsim.planning.config import Study
from goodsim.planning.jobs import DataJob, StudyJob
from goodsim.planning.running import study_seed
from goodsim.support.errors import InputError
from goodsim.support.validation import as_items

EDIT = {"kinds": ["strings"], "classifiers": ["linear"], "lams": [1]}
CURVES = {name: {"estimator": f"goodsim:{name}", **EDIT} for name in ("Levenshtein", "GESL")}


def swept(**params):
    X, y = words(0, 120)
    dataset = Dataset(load="made:below", kind="strings", split={"test": 30, "validation": 20, "similarity": 40})
    data = DataJob(name="toy", dataset=dataset, paths={}, markers=[], code_digest="")
    vars(data)["examples"] = Examples(as_items(dataset, X), y)
    study = Study(kind="sweep", dataset="toy", params={"vary": "similarity_rows", "curves": CURVES} | params)
    return list(study_seed(StudyJob(name="s", study=study, data=data, solver="fast", code_digest=""), 0))


def test_a_sweep_shrinks_the_similaritys_sample_but_not_that_of_a_reference():
    sizes = [
        (row["method"], row["swept"], row["n_train"]) for row in swept(values=[10, 40], references=["Levenshtein"])
    ]
    assert sizes == [("Levenshtein", 10, 30), ("GESL", 10, 40), ("Levenshtein", 40, 30), ("GESL", 40, 70)]


@pytest.mark.parametrize(
    ("params", "message"), [({"values": [41]}, "no 41 rows"), ({"values": [9], "references": ["x"]}, '"x" is not one')]
)
def test_an_impossible_sweep_is_refused(params, message):
    with pytest.raises(InputError, match=message):
        swept(**params)


def test_a_grid_does_not_override_the_swept_value():
    curve = {"estimator": "goodsim:GESL", "grid": {"n_partners": [4, 6], "eta": [0.3]}, **EDIT}
    rows = swept(vary="n_partners", values=[2, 20], curves={"tuned": curve})
    fixed = swept(vary="n_partners", values=[2, 20], curves={"fixed": curve | {"grid": {"eta": [0.3]}}})
    outcomes = [[(row["accuracy"], row["similarity_gap"], row["parameters"]) for row in one] for one in (rows, fixed)]
    assert outcomes[0] == outcomes[1]
    assert outcomes[0][0] != outcomes[0][1]
