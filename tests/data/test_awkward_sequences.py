"""Sequences, series and test files as people bring them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord
from commands import call
from hypothesis import given
from hypothesis import strategies as st

from goodsim import DTW, LandmarkClassifier, load_model
from goodsim.cli.options import dataset_entry, read_data
from goodsim.support.errors import InputError

_RNG = np.random.default_rng(0)
DNA = ["".join(_RNG.choice(list("ACGT"), 8)) + ["CCCCCC", "TGACGT"][row % 2] for row in range(20)]
CLASSES = ["none", "site"] * 10


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(name, lines):
    Path(name).write_text("".join(f"{line}\n" for line in lines))
    return Path(name)


def table(name, items):
    return written(name, ["sequence,class", *map('"{}",{}'.format, items, CLASSES)])


def fasta(name, headers, items=DNA):
    return written(name, map(">{}\n{}".format, headers, items))


def read(path, **options):
    return read_data(dataset_entry(options, [path]))


def test_fit_takes_the_classifier_that_the_method_lists():
    written("c.yaml", ["methods: {mine: {estimator: 'goodsim:Levenshtein', kinds: [strings], classifiers: [knn]}}"])
    call("fit", table("t.csv", DNA), "--configfile", "c.yaml", "--method", "mine", "--out", "m.model")
    assert load_model("m.model").summary.classifier == "knn"


def test_a_saved_model_reads_dna_in_the_other_case():
    call("fit", table("t.csv", map(str.lower, DNA)), "--out", "m.model")
    done = call("predict", "m.model", fasta("new.fa", range(20), map(str.lower, DNA)))
    assert done.out.split()[1:] == CLASSES and "20 sequence(s) were put in lower case" in done.err


def test_a_test_file_gets_the_case_of_training_dna_but_not_that_of_words():
    data = read(table("t.csv", DNA), test_file=table("u.csv", map(str.title, DNA)))
    assert data.X.tolist() == DNA * 2
    words = [f"word{letter}" for letter in "abcdefghijklmnopqrst"]
    assert read(table("t.csv", words), test_file=table("u.csv", map(str.title, words))).X[20] == "Worda"


def test_mixed_case_dna_is_read_in_one_case_and_lists_of_numbers_are_series():
    data = read(table("t.csv", map(str.title, DNA)))
    assert data.X.tolist() == DNA and read("t.csv", match_case=True).X[0] == DNA[0].title()
    data = read(table("t.csv", [[row + 0.5, -1, 2e-9] for row in range(20)]))
    assert data.schema.kind == "series" and data.X[1].ravel().tolist() == [1.5, -1, 2e-9]
    assert read("t.csv", kind="strings").schema.kind == "strings"


@given(
    st.sampled_from(
        [
            {"pos": "pos_test", "neg": "neg_test_2"},
            {"pos": "positive", "neg": "negatives"},
            {"coding": "coding_a", "non_coding": "non_coding_b"},
            {"coding": "coding", "non_coding": "non_coding", "other": "rest"},
            {"class1": "class1_a", "class10": "class10_b"},
        ]
    ).flatmap(lambda pairs: st.permutations(list(pairs.items())))
)
def test_test_files_find_their_classes_in_any_order(pairs):
    files = [Path(f"{label}.fa") for label, _ in sorted(pairs)]
    entry = dataset_entry({"test_file": [f"test/{name}.fa" for _, name in pairs]}, files)
    assert {label: Path(one["path"]).stem for label, one in entry["test_files"].items()} == dict(pairs)


def test_a_test_file_has_its_own_style_of_headers():
    bare, full = fasta("bare.fa", CLASSES), fasta("full.fa", map("s{} {}".format, range(20), CLASSES))
    for training, test in ((bare, full), (full, bare)):
        assert read(training, test_file=test).y.tolist() == CLASSES * 2
    assert read(bare, test_file=fasta("two.fa", CLASSES[:2])).y.tolist() == CLASSES + CLASSES[:2]
    with pytest.raises(InputError, match=r"ids\.fa: its headers hold ids and no labels"):
        read(bare, test_file=fasta("ids.fa", range(20)))


@pytest.mark.parametrize("has_header", [False, True])
@pytest.mark.parametrize("at", [0, 4])
@pytest.mark.parametrize("scale", [1, 0.25])
def test_the_class_may_come_first_or_last_among_series_of_any_numbers(has_header, at, scale):
    frame = pd.DataFrame(scale * np.random.default_rng(0).integers(9, size=(20, 4)), columns=["t1", "t2", "t3", "t4"])
    values = frame.to_numpy().tolist()
    frame.insert(at, "label", [1, 2] * 10)
    frame.to_csv("t.csv", index=False, header=has_header)
    data = read(Path("t.csv"), kind="series")
    assert data.y.tolist() == ["1", "2"] * 10 and [one.ravel().tolist() for one in data.X] == values


def test_a_lone_numbered_column_is_no_time_point():
    rows = [f"{row % 3},1.5,2,3,4,5,{row},7,{label}" for row, label in enumerate(CLASSES)]
    data = read(written("t.csv", ["sensor2,x1,x2,x3,y1,y2,y3,trial1,class", *rows]), kind="series")
    assert data.X[0].T.tolist() == [[1.5, 2, 3], [4, 5, 0]]
    data = read(written("t.csv", ["t-7,t-6,t-5,t-4,t-3,t-2,t-1,t0,class", *rows]), kind="series")
    assert data.X[0].shape == (8, 1)


@pytest.mark.parametrize(
    ("name", "lines", "advice"),
    [
        ("t.csv", ["1,0.5,2", "2,0.5,2,3,4", "1,3,4,5", "2,1.5"], "fill them up with empty cells"),
        ("t.ts", ["@data", "1,2:a", "3,4:b"], "@classLabel true"),
    ],
)
def test_series_whose_classes_are_not_found_say_why(name, lines, advice):
    with pytest.raises(InputError, match=advice):
        read(written(name, lines), kind="series")


def test_an_array_with_its_channels_before_its_time_points_is_refused():
    for estimator in (DTW(), LandmarkClassifier()):
        with pytest.raises(InputError, match=r"transpose\(0, 2, 1\)"):
            estimator.fit(np.ones((4, 2, 9)), [0, 1, 0, 1])


@pytest.mark.parametrize("wrap", [Seq, lambda text: SeqRecord(Seq(text))])
def test_biopython_sequences_of_equal_length_are_strings_and_no_table(wrap):
    model, plain = (LandmarkClassifier(2).fit(X, CLASSES) for X in (list(map(wrap, DNA)), DNA))
    np.testing.assert_array_equal(model.decision_function(list(map(wrap, DNA))), plain.decision_function(DNA))
