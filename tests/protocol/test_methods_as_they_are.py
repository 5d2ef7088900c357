"""Transformers, functions and matrices enter a study with no wrapper, and `check` understands them."""

from pathlib import Path

import numpy as np
import pytest
from commands import call
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import KNeighborsClassifier, NeighborhoodComponentsAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from studies import run_steps, runs

from goodsim import check_similarity
from goodsim.data.examples import Examples, load
from goodsim.data.spec import Dataset, SplitPolicy
from goodsim.protocol.estimators import check_method
from goodsim.protocol.method import Method
from goodsim.protocol.preparation import prepare
from goodsim.protocol.search import search
from goodsim.protocol.splitting.splits import make_split
from goodsim.similarities.embedded import Embedded
from goodsim.support.errors import InputError

NCA = "sklearn.neighbors:NeighborhoodComponentsAnalysis"
MINE = """
def apart(first, second, power=1):
    return (abs(first - second) ** power).sum()
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(MINE)


def by_hand(X, y, split, *steps, metric="euclidean"):
    pipeline = make_pipeline(StandardScaler(), *steps, KNeighborsClassifier(3, metric=metric))
    return pipeline.fit(X[split.training], y[split.training])


def test_one_study_runs_nca_a_distance_function_and_a_matrix_file(tmp_path):
    X, y = (part[:130:2] for part in load_wine(return_X_y=True))
    np.savetxt("wine.csv", np.column_stack([X, y]), "%g", ",")
    np.save("d.npy", D := cdist(X, X))
    np.savetxt("y.txt", y, "%d")
    study = {
        "datasets": {
            "wine": {"file": "wine.csv"},
            "given": {"kind": "matrix", "file": "d.npy", "labels": "y.txt", "holds": "distances"},
        },
        "methods": {"nca": {"estimator": NCA}, "apart": {"function": "mine.py:apart", "returns": "distance"}},
        "experiments": {
            "small": {"datasets": ["wine", "given"], "methods": ["nca", "apart", "precomputed"], "splits": 1}
        },
    }
    run_steps(tmp_path, study, "small")
    rows = runs(tmp_path)
    assert [row["status"] for row in rows] == ["ok"] * 6
    assert all("standard" in row["parameters"] for row in rows if row["dataset"] == "wine")
    split = make_split(Examples(X, y), SplitPolicy(), 0)
    train, test = split.training, split.test
    on_matrix = KNeighborsClassifier(3, metric="precomputed").fit(D[np.ix_(train, train)], y[train])
    assert {row["method"]: float(row["accuracy"]) for row in rows if row["classifier"] == "knn"} == pytest.approx(
        {
            "nca": by_hand(X, y, split, NeighborhoodComponentsAnalysis()).score(X[test], y[test]),
            "apart": by_hand(X, y, split, metric="cityblock").score(X[test], y[test]),
            "precomputed": on_matrix.score(D[np.ix_(test, train)], y[test]),
        },
        abs=1e-4,
    )


def test_nca_with_three_neighbours_on_vehicle_equals_a_hand_written_pipeline(mirror):
    examples = load(Dataset(file="vehicle.arff"), {"file": mirror / "openml" / "vehicle.arff"})
    prepared = prepare(examples, split := make_split(examples, SplitPolicy(), 0), 0)
    theirs, X = by_hand(examples.X, examples.y, split, NeighborhoodComponentsAnalysis()), examples.X[split.test]
    ours = search(Method(estimator=NCA, classifiers="knn", ties="first"), prepared.training)
    assert ours.predict(X).tolist() == theirs.predict(X).tolist()
    # By default, the nearest of three neighbours that all disagree has the casting vote.
    ours[-1].ties = "nearest"
    assert ours.predict(X).tolist() != theirs.predict(X).tolist()
    theirs[-1].weights = lambda distances: np.ones_like(distances) + np.array([0.1, 0, 0])
    assert ours.predict(X).tolist() == theirs.predict(X).tolist()


@given(st.integers(0, 99), st.sampled_from([1, 1e6]))
def test_a_transformer_gives_the_distances_of_its_outputs(seed, offset):
    rows = np.random.default_rng(seed).normal(offset, size=(9, 3))
    placed = PCA(2).fit_transform(rows)
    squares = cdist(placed, placed, "sqeuclidean")
    assert Embedded(PCA(2)).fit(rows).pairwise(rows, rows) == pytest.approx(1 - 2 * squares / squares.max(), abs=1e-6)


def test_every_kind_of_method_defaults_to_the_standard_space():
    entries = [
        {"estimator": NCA},
        {"function": "mine.py:apart", "returns": "distance"},
        {"estimator": NCA, "spaces": "original"},
        {"estimator": "goodsim:LMNN"},
        {"estimator": "sklearn.discriminant_analysis:LinearDiscriminantAnalysis"},
    ]
    assert [Method(**entry).spaces[0] for entry in entries] == ["standard"] * 2 + ["original"] + ["standard"] * 2


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"function": "mine.py:apart"}, "say what the function returns"),
        ({"estimator": "mine.py:apart"}, "function of two items"),
        ({"function": "mine.py:apart", "returns": "distance", "grid": {"powr": 2}}, "powr"),
        ({"function": NCA, "returns": "distance"}, "no function of two items"),
        ({"estimator": NCA, "params": {"n_components": -1}}, "n_components"),
    ],
)
def test_a_faulty_entry_is_named_before_any_job(entry, cause):
    with pytest.raises(ValueError, match=cause):
        check_method("mine", Method(**entry))


def test_check_takes_functions_and_data_and_notices_a_distance_passed_as_a_similarity():
    Path("t.csv").write_text("a,b,c\n" + "".join(f"{row},{row % 5 or ''},{'xyz'[row % 3]}\n" for row in range(12)))
    assert call("check", "mine.py:apart", "--returns", "distance", "--data", "t.csv").out.count("ok ") == 8
    assert "looks like a distance" in call("check", "mine.py:apart", "--returns", "similarity", succeeds=False).err
    assert "Add --returns" in call("check", "mine.py:apart", succeeds=False).err
    Path("w.txt").write_text("word,c\n" + "".join(f"{'a' * row}b,{'xy'[row % 2]}\n" for row in range(12)))
    assert (
        "on strings" in call("check", "mine.py:apart", "--returns", "distance", "--data", "w.txt", succeeds=False).err
    )
    far = type("Far", (), {"fit": lambda self, X, y: self, "pairwise": lambda self, X, others: cdist(X, others)})
    with pytest.raises(InputError, match="looks like a distance"):
        check_similarity(far())
    with pytest.raises(InputError, match="unchanged"):
        check_similarity(lambda a, b: a.sort(axis=0) or abs(a.mean() - b.mean()), "series", returns="distance")
    assert check_similarity(PCA(2))
    wants_numbers = {"fit": lambda self, X, y: y.astype(int), "transform": lambda self, X: X}
    assert check_similarity(type("Learner", (), wants_numbers)())
    assert check_similarity(TfidfVectorizer(analyzer="char"), "strings")
