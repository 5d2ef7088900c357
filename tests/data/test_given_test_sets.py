"""Test sets of one file for each class, and FASTA headers that are labels or ids."""

from pathlib import Path

import pytest

from goodsim.cli.options import dataset_entry, read_data
from goodsim.data.examples import load
from goodsim.data.spec import Dataset
from goodsim.support.errors import InputError

FILES = {
    "at.tr.fa": ">a1\nAT\n>a2\nTA\n",
    "at.more.fa": ">a3\nAA\n",
    "gc.tr.fa": ">g1\nGC\n",
    "at.te.fa": ">a4\nTT\n",
    "gc.te.fa": ">g2\nGG\n>g3\nCC\n",
    "labels.fa": ">1\nat\n>1\nta\n>0\nGC\n>0\nCG\n",
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)


def loaded(**entry):
    dataset = Dataset(kind="strings", **entry)
    return load(dataset, {role: Path(source.path) for role, source in dataset.sources.items()})


def second_lines(first, second):
    return [path.read_text().split()[1] for path in (first, second)], ["at", "gc"]


def test_a_class_may_have_several_files_and_a_test_file():
    files = {"at": ["at.tr.fa", "at.more.fa"], "gc": "gc.tr.fa"}
    found = loaded(files=files, test_files={"gc": "gc.te.fa", "at": "at.te.fa"})
    assert (" ".join(found.X), " ".join(found.y)) == ("AT TA AA GC GG CC TT", "at at at gc gc gc at")
    assert found.n_given_test == 3
    assert "3 rows of strings in 2 classes" in found.notices[1]
    with pytest.raises(ValueError, match='the class "GC", which files lacks'):
        loaded(files=files, test_files={"GC": "gc.te.fa"})


def test_a_function_is_called_again_for_the_test_files():
    training, test = ({"first": f"at.{part}.fa", "second": f"gc.{part}.fa"} for part in ("tr", "te"))
    found = loaded(load=f"{__name__}:second_lines", files=training, test_files=test)
    assert (" ".join(found.X), found.n_given_test) == ("AT GC TT GG", 2)


def test_test_files_are_matched_by_name_whatever_their_order_and_ids_follow_the_rows():
    training = [Path("at.tr.fa"), Path("gc.tr.fa")]
    data = read_data(dataset_entry({"test_file": ["gc.te.fa", "at.te.fa"]}, training))
    ids = [name for table in data.tables for name in table.ids]
    assert ids == ["a1", "a2", "g1", "g2", "g3", "a4"]
    assert [label[0] for label in data.y] == [name[0] for name in ids]
    with pytest.raises(InputError, match="as many as there are training files, 2"):
        dataset_entry({"test_file": ["at.te.fa"]}, training)


def test_headers_that_are_just_the_label_give_classes_and_letter_case_gives_nothing_away():
    data = read_data(dataset_entry({"test_file": ["labels.fa"]}, [Path("labels.fa")]))
    assert (data.X.tolist(), "".join(data.y)) == (["AT", "TA", "GC", "CG"] * 2, "11001100")
    assert not any(table.ids for table in data.tables)
    with pytest.raises(InputError, match="ids and no labels"):
        loaded(file="at.tr.fa")
