"""The column that `split.groups` names gives each row a code, and is never a feature."""

import pytest

from goodsim.data.labelled import read_labelled
from goodsim.data.spec import Dataset
from goodsim.support.errors import InputError

TABLE = "dose,patient,outcome\n1.5,Ann,sick\n2.5,Bo,well\n3.5,ann,well\n4.5,Cy,sick\n5.5,Di,\n"


def read(folder, groups, texts, **options):
    paths = {role: folder / role for role in texts}
    for role, text in texts.items():
        paths[role].write_text(text)
    sources = {role: role for role in texts}
    dataset = Dataset(**(sources if "file" in texts else {"files": sources}), split={"groups": groups}, **options)
    return read_labelled(dataset, paths)


@pytest.mark.parametrize("groups", ["patient", "Patient", 2])
def test_groups_are_codes_and_no_feature(tmp_path, groups):
    data = read(tmp_path, groups, {"file": TABLE})
    assert data.groups.tolist() == [0, 1, 0, 2]
    assert data.schema.names == ["dose"]
    assert read(tmp_path, groups, {"file": TABLE}, match_case=True).groups.tolist() == [0, 1, 3, 2]
    assert read(tmp_path, None, {"file": TABLE}).groups is None


def test_the_class_is_the_last_other_column(tmp_path):
    data = read(tmp_path, "site", {"file": "dose,outcome,site\n1.5,a,7\n2.5,b,7.0\n3.5,a,8\n"})
    assert (data.y.tolist(), data.groups.tolist(), data.schema.names) == (["a", "b", "a"], [0, 0, 1], ["dose"])


@pytest.mark.parametrize(
    ("test", "codes"),
    [("patient,dose,outcome\nBO,1,sick\nEd,2,well\n", [1, 3]), ("dose,outcome\n1,sick\n2,well\n", [-1, -1])],
)
def test_a_test_file_shares_the_codes(tmp_path, test, codes):
    assert read(tmp_path, 2, {"file": TABLE, "test_file": test}).groups.tolist() == [0, 1, 0, 2, *codes]


@pytest.mark.parametrize(
    "texts",
    [
        {"a": "word,clan\ncat,x\ndog,y\n", "b": "clan,word\nY,chat\nz,chien\n"},
        {"a": ">1 clan=x\nAC\n>2 clan=y\nAG\n", "b": ">3 clan=y\nTT\n>4 clan=z\nTA\n"},
    ],
)
def test_one_file_for_each_class(tmp_path, texts):
    data = read(tmp_path, "clan", texts)
    assert (data.schema.kind, data.groups.tolist()) == ("strings", [0, 1, 1, 2])


@pytest.mark.parametrize(
    ("text", "groups", "options", "message"),
    [
        (TABLE.replace("Bo", ""), "patient", {}, 'line 3, column "patient": the row has no group'),
        (TABLE.replace("Bo", "NA"), "patient", {}, "the row has no group"),
        (TABLE, "ward", {}, 'there is no column "ward"'),
        (TABLE, "outcome", {"target": "outcome"}, "both the groups and the classes"),
        (TABLE, "patient", {"column": "patient"}, "both the groups and the only column to learn from"),
        ("word,language\ncat,en\nchat,fr\n", "word", {}, "both the groups and the only column"),
        (">1 a\nAC\n>2 b\nAG\n", "sequence", {}, "both the groups and the only column"),
    ],
)
def test_unusable_groups_are_refused(tmp_path, text, groups, options, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, groups, {"file": text}, **options)
