"""Nonsense is refused with its cause and the way out, and its ordinary neighbours are not."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from commands import call
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from tables import CASES, read

from goodsim import NeighborsClassifier, SimilarityClustering
from goodsim.classifiers.spectrum import SpectrumSVM
from goodsim.data import from_function
from goodsim.data.spec import Dataset
from goodsim.models.storage import load_model
from goodsim.similarities.function import FunctionSimilarity
from goodsim.similarities.precomputed import Precomputed
from goodsim.support.errors import InputError
from goodsim.support.likeness import require_likeness

QUICK = ("--method", "sklearn.tree:DecisionTreeClassifier", "--out", "m.model")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def with_labels(labels, **options):
    return read(Path("t.csv"), "a;y\n" + "".join(f"{row % 7}.5;{one}\n" for row, one in enumerate(labels)), **options)


def given_back(X, y):
    return np.array(X), np.array(y)


def loaded(X, y, **keys):
    """Through JSON, as a job gets it."""
    dataset = Dataset(load=f"{__file__}:given_back", params={"X": X.tolist(), "y": y.tolist()}, **keys)
    return from_function.load(Dataset.model_validate_json(dataset.model_dump_json()), {})


QUANTITIES = {
    "prices": lambda rng: rng.integers(1, 101, 400),
    "ages": lambda rng: rng.integers(20, 46, 400),
    "counts": lambda rng: rng.negative_binomial(2, 0.25, 2000),
    "halves": lambda rng: rng.integers(0, 15, 400) / 2,
    "a few rows": lambda rng: rng.permutation(100)[:18],
    "money": lambda rng: np.array([f"${one}" for one in rng.integers(5, 90, 400)]),
    "top-coded": lambda rng: np.array([str(one) if one < 90 else "90+" for one in rng.integers(30, 99, 400)]),
}
CLASSES = {
    "22 from 1": lambda rng: rng.integers(1, 23, 400),
    "26 from 0": lambda rng: rng.integers(0, 26, 200),
    "26, uneven": lambda rng: np.repeat(np.arange(26), rng.integers(5, 60, 26)),
    "100, even": lambda rng: np.arange(500) % 100,
    "ratings": lambda rng: rng.integers(1, 11, 400),
    "codes": lambda rng: np.array([f"{one:03}" for one in rng.integers(0, 60, 400)]),
    "words": lambda rng: np.array([f"kind {one}" for one in rng.integers(0, 79, 400)]),
}


@given(st.sampled_from(list(QUANTITIES)), st.integers(0, 50))
def test_a_quantity_is_taken_for_classes_only_if_the_user_says_so(name, seed):
    y = QUANTITIES[name](np.random.default_rng(seed))
    for reader in (with_labels, lambda y, **keys: loaded(np.ones((len(y), 1)), y, **keys)):
        with pytest.raises(InputError, match=r"--task regression \(in a config, task: regression\)"):
            reader(y)
        assert len(set(reader(y, task="classification").y)) == len(set(y))


@given(st.sampled_from(list(CLASSES)), st.integers(0, 50))
def test_numbered_classes_need_no_flag(name, seed):
    y = CLASSES[name](np.random.default_rng(seed))
    assert len(set(with_labels(y).y)) == len(set(loaded(np.ones((len(y), 1)), y).y)) == len(set(y))


def test_numbers_that_a_format_declares_as_classes_need_no_flag():
    labels = [str(label) for label in range(40, 80)]
    arff = f"@relation r\n@attribute x real\n@attribute y {{{','.join(labels)}}}\n@data\n"
    ts = f"@classLabel true {' '.join(labels)}\n@data\n"
    for name, top, row in (("t.arff", arff, "1,{}\n"), ("t.ts", ts, "1,2:{}\n")):
        assert len(set(read(Path(name), top + "".join(map(row.format, labels * 3))).y)) == 40


@pytest.mark.parametrize("command", ["fit", "compare", "cluster"])
def test_every_command_refuses_prices(command):
    assert "--task" in call(command, CASES / "price.csv", "--target", "price", "--out", "out", succeeds=False).err
    assert not Path("out").exists()


def test_the_flag_allows_prices_as_classes():
    call("fit", CASES / "price.csv", "--task", "classification", *QUICK)
    assert len(load_model("m.model").classifier.classes_) > 90


def distances(seed=0, n=30, dimension=3, metric="euclidean"):
    points = np.random.default_rng(seed).normal(size=(n, dimension))
    return cdist(points, points, metric) * (1 - np.eye(n))


@given(st.integers(0, 99), st.integers(15, 60), st.integers(2, 8), st.sampled_from(["euclidean", "cosine"]))
def test_exactly_one_direction_of_a_matrix_is_accepted(seed, n, dimension, metric):
    apart = distances(seed, n, dimension, metric)
    alike = np.exp(-apart / apart.mean())
    for likeness in (-apart, alike, alike - np.eye(n)):
        require_likeness("K", likeness)
        with pytest.raises(InputError, match="furthest apart"):
            require_likeness("K", -likeness)


@pytest.mark.parametrize("command", ["fit", "compare", "cluster", "cluster without labels"])
@pytest.mark.parametrize(
    ("values", "holds", "cause"),
    [
        (distances(), "similarities", "--holds distances"),
        (np.exp(-distances()), "distances", "--holds similarities"),
        (np.tril(np.exp(-distances())), "similarities", "half a matrix"),
    ],
)
def test_every_command_refuses_a_wrong_matrix(command, values, holds, cause):
    np.save("d.npy", values)
    Path("y.txt").write_text("a\nb\n" * 15)
    labels = [] if " " in command else ["--labels", "y.txt"]
    assert cause in call(command.split()[0], "d.npy", *labels, "--holds", holds, "--out", "out", succeeds=False).err


def test_the_library_and_a_loader_refuse_distances_as_similarities():
    y = np.arange(30) % 2
    models = NeighborsClassifier(Precomputed()), NeighborsClassifier("precomputed"), SpectrumSVM()
    for model in (*models, SimilarityClustering("precomputed")):
        model.fit(-distances(), y)
        with pytest.raises(InputError, match="negate them"):
            model.fit(distances(), y)
    with pytest.raises(InputError, match="holds: distances"):
        loaded(distances(), y, kind="matrix", holds="similarities")


@pytest.mark.parametrize(
    ("function", "right", "wrong"),
    [
        (lambda a, b: np.abs(a - b).sum(), "distance", "similarity"),
        (lambda a, b: -np.abs(a - b).sum(), "similarity", "distance"),
        (lambda a, b: np.exp(-np.abs(a - b).sum()), "similarity", "distance"),
        (np.dot, "similarity", "distance"),
    ],
)
def test_a_function_with_the_wrong_returns_is_refused(function, right, wrong):
    X = np.random.default_rng(0).normal(size=(20, 4))
    FunctionSimilarity(function, right).fit(X)
    with pytest.raises(InputError, match=f"--returns {right}"):
        FunctionSimilarity(function, wrong).fit(X)


def test_a_leading_row_number_is_refused_at_predict_and_in_a_test_file():
    numbered = shutil.copy(CASES / "headerless-numbered.csv", "new.csv")
    call("fit", CASES / "headerless.csv", *QUICK)
    assert "shifted" in call("predict", "m.model", numbered, succeeds=False).err
    with pytest.raises(InputError, match=r'column 5 holds "0\.949", which is no class'):
        load_model("m.model").predict_file(numbered)
    assert "shifted" in call("fit", CASES / "headerless.csv", "--test-file", numbered, *QUICK, succeeds=False).err


def bare(path, *columns):
    pd.DataFrame(dict(enumerate(columns))).to_csv(path, header=False, index=False)
    return Path(path)


@pytest.mark.parametrize("target", ["1", "4"])
@pytest.mark.parametrize("targets", ["words", "numbered", "quantity"])
def test_a_file_without_a_header_gives_the_same_rows_or_a_refusal(target, targets):
    rng = np.random.default_rng(0)
    a, b, c, counter = *rng.normal(size=(2, 30)).round(3), rng.integers(0, 2, 30), np.arange(1, 31)
    y = {"words": np.where(a > 0, "p", "q"), "numbered": (a > 0) * 1, "quantity": a + b}[targets]
    whole = [y, a, b, c] if target == "1" else [a, b, c, y]
    task = "regression" if targets == "quantity" else "classification"
    data = read(bare("t.csv", *whole), target=target, task=task)

    def encoded(*columns):
        return data.schema.encode(data.schema.read(bare("new.csv", *columns))).tolist()

    assert encoded(*whole) == encoded(a, b, c) == data.X.tolist()
    assert encoded(a[:1], b[:1], c[:1]) == data.X[:1].tolist()
    assert np.array_equal(encoded(a[:1], [""], c[:1]), [[a[0], np.nan, c[0]]], equal_nan=True)
    wrong = [[counter, *whole], [*whole, a], [a, b], [counter, a, b]]
    wrong += [[counter, a, b, c], [rng.permutation(9000)[:30], a, b, c]] * (target == "4")
    for columns in wrong:
        with pytest.raises(InputError, match="shifted"):
            encoded(*columns)


def test_numbered_strings_are_not_taken_for_the_strings():
    words = [f"{'ab' * (row % 5)}{'c' * row}x" for row in range(30)]
    schema = read(bare("t.csv", words, ["p", "q"] * 15), reading={"header": False}).schema
    with pytest.raises(InputError, match="shifted"):
        schema.read(bare("new.csv", range(30), words))


@pytest.fixture
def soils():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"ph": rng.normal(size=80).round(2), "soil": rng.choice(["loam", "sand"], 80)})
    rows["seldom"] = np.where(np.arange(80) % 8, np.nan, rng.normal(size=80).round(2))
    rows["y"] = np.where(rows["ph"] > 0, "good", "poor")
    rows.to_csv("t.csv", index=False)
    call("fit", "t.csv", *QUICK)
    return rows


@pytest.mark.parametrize(("column", "cell"), [("ph", ""), ("ph", "null"), ("soil", "NA"), ("soil", "Lehm")])
def test_a_wholly_empty_or_unseen_column_is_refused_unless_the_rows_are_few(soils, column, cell):
    void, model = soils.assign(**{column: cell}), load_model("m.model")
    void.to_csv("new.csv", index=False)
    assert f'column "{column}"' in call("predict", "m.model", "new.csv", succeeds=False).err
    assert f'column "{column}", which' in call("fit", "t.csv", "--test-file", "new.csv", *QUICK, succeeds=False).err
    with pytest.raises(InputError, match=f'column "{column}"'):
        model.predict_file("new.csv")
    for rows in (void[:1], void[:4], pd.concat([void, soils[:1]])):
        rows.to_csv("new.csv", index=False)
        assert len(model.predict_file("new.csv")) == len(rows)


def test_a_column_that_was_mostly_empty_in_training_may_be_empty(soils):
    soils[:20].assign(seldom="").to_csv("new.csv", index=False)
    assert load_model("m.model").predict_file("new.csv").tolist() == soils["y"][:20].tolist()


def test_test_files_for_each_class_are_judged_together(soils):
    for label, rows in soils.groupby("y"):
        rows.drop(columns="y").to_csv(f"{label}.csv", index=False)
        rows.drop(columns="y").assign(ph="").to_csv(f"{label}-void.csv", index=False)
    fit = ("fit", "good.csv", "poor.csv", *QUICK, "--test-file", "good-void.csv", "--test-file")
    assert 'column "ph", which' in call(*fit, "poor-void.csv", succeeds=False).err
    call(*fit, "poor.csv")
