"""A model file holds only the training rows that it predicts from, and says how many."""

import io
import re
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from commands import call
from hypothesis import given
from hypothesis import strategies as st
from problems import random_tree

from goodsim import LandmarkClassifier, load_model
from goodsim.classifiers.nystroem import NystroemLogistic
from goodsim.cli.methods import method_entries
from goodsim.cli.options import dataset_entry, read_data
from goodsim.data.kinds import kind_named
from goodsim.data.tasks import task_named
from goodsim.models.fitting import fit_model
from goodsim.models.held_rows import held_rows
from goodsim.models.storage import save_model
from goodsim.protocol.method import Method
from goodsim.protocol.suitability import method_for

THIRTY = Path(__file__).parents[1] / "cases" / "thirty.csv"
N = 48
Y = np.arange(N) % 2
X = np.random.default_rng(0).normal(1.5 * Y[:, None], size=(N, 3)) * [1, 10, 100] + 50
MINE = """
import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.pipeline import make_pipeline
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import OneHotEncoder
from sklearn.linear_model import LogisticRegression

class Means(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.classes_, self.kept_ = np.unique(y), self.keep(X)
        self.means_ = np.array([X[y == label].mean(axis=0) for label in self.classes_])
        return self
    def keep(self, X):
        return None
    def predict(self, X):
        return self.classes_[((X[:, None] - self.means_) ** 2).sum(axis=2).argmin(axis=1)]

def keeping(name, keep):
    return type(name, (Means,), {"keep": staticmethod(keep), "__module__": __name__})

Lists = keeping("Lists", lambda X: X[:5].tolist())
Keys = keeping("Keys", lambda X: {tuple(row): 1 for row in X[:6].tolist()})
Single = keeping("Single", lambda X: X[:7].T.astype("float32"))
Lone = keeping("Lone", lambda X: X[3].copy())
Scaled = keeping("Scaled", lambda X: ((X - X.mean(axis=0)) / X.std(axis=0))[:4])
Bent = keeping("Bent", lambda X: np.tanh(X[:, :2]))

def projected():
    return make_pipeline(PCA(2), KNeighborsClassifier(algorithm="brute"))

class Whole(Means):
    def predict(self, X):
        if (X != X.round()).any():
            raise ValueError("whole numbers only")
        return super().predict(X)
"""


@pytest.fixture(scope="module", autouse=True)
def files(tmp_path_factory):
    rng, labels = np.random.default_rng(0), np.array(["a", "b"])[Y]
    tables = {
        "table": pd.DataFrame(X, columns=list("xyz")),
        "survey": pd.DataFrame(
            np.where(rng.random((N, 4)) < 0.3 + 0.4 * Y[:, None], "yes", "no"), columns=list("pqrs")
        ),
        "whole": pd.DataFrame(X.round(), columns=list("xyz")),
        "words": pd.DataFrame({"word": ["".join(rng.choice(list("ACDEKL"[y : y + 5]), 14)) for y in Y]}),
        "trees": pd.DataFrame({"tree": [str(random_tree(n, 9, ("abc", "bcd")[y])) for n, y in enumerate(Y)]}),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("held"))
        for name, table in tables.items():
            table.assign(label=labels).to_csv(f"{name}.csv", index=False)
        tables["table"].assign(amount=X[:, 0] + Y).to_csv("numbers.csv", index=False)
        rows = (f"{','.join(map(str, rng.normal(y, size=12)))}:{label}" for y, label in zip(Y, labels, strict=True))
        Path("series.ts").write_text("\n".join(["@classLabel true a b", "@data", *rows]))
        Path("mine.py").write_text(MINE)
        yield


def saved(file, name, **changes):
    """With one point of the method's grid, on all rows."""
    task = "regression" if file == "numbers.csv" else "classification"
    data = read_data(dataset_entry({"task": task}, [Path(file)]))
    (entry,) = method_entries([name], data.schema.kind, N).values()
    method = method_for(task_named(task), name, Method(**entry | changes))
    quick = {"grid": [{key: [value] for key, value in method.points()[-1].items()}], "inner_folds": None}
    save_model(fit_model(data, name, method.model_copy(update=quick), test=0), "m.model", method.estimator)
    return load_model("m.model", method.estimator)


def stored_numbers(path):
    with zipfile.ZipFile(path) as archive:
        arrays = [np.load(io.BytesIO(archive.read(name))) for name in archive.namelist() if name.endswith(".npy")]
        text = archive.read("model.json").decode()
    return np.concatenate([array.ravel() for array in arrays if array.dtype.kind == "f"]), text


@pytest.mark.usefixtures("small_teacher")
@pytest.mark.parametrize("method", ["landmarks-short", "landmarks-wide", "logistic", "boosting"])
def test_no_row_of_thirty_columns_is_in_the_file_but_those_that_it_owns_up_to(method):
    model = saved(THIRTY, method, **{"params": {"max_iter": 5}} if method == "boosting" else {})
    rows = pd.read_csv(THIRTY).iloc[:, :-1].to_numpy()
    numbers, text = stored_numbers("m.model")
    # A median or a threshold is a cell of some row.
    for image in (rows, model.mapped(rows)):
        assert np.isin(image, numbers).sum(axis=1).max() < 10
    assert ", line " not in text
    # A wide landmark starts at a row. If it hardly moves, it gives that row away although no cell is equal.
    points = np.array(model.classifier.landmarks_, float) if method == "landmarks-wide" else rows[:0]
    n_near = (np.abs(points[:, None] - rows) < 0.1 * rows.std(axis=0)).all(axis=2).any(axis=0).sum()
    said = f"holds {n_near} of the 400 training rows" if n_near else "holds no training row."
    assert n_near <= 1 and said in call("explain", "m.model").out


def test_fit_says_that_a_kernel_pca_holds_every_training_row():
    out = call("fit", "table.csv", "--method", "ki", "--out", "m.model").out
    assert f"holds all {re.search(r'Trained on (.+?) ', out)[1]} training rows" in out


def prototypes(model):
    return len(model.classifier.landmark_indices_)


@pytest.mark.parametrize(
    ("file", "name", "changes", "expected"),
    [
        *(("table.csv", name, {}, 0) for name in ("linear-svm", "majority", "mine.py:Means")),
        ("survey.csv", "logistic", {}, 0),
        ("survey.csv", "landmarks-short", {}, 0),
        # Two settle on common answers. More also sit on rare rows, which they then give away.
        ("survey.csv", "landmarks", {"params": {"family": "wide", "n_landmarks": 2}}, 0),
        ("numbers.csv", "ridge", {}, 0),
        *(("words.csv", name, {}, 0) for name in ("ngram-logistic", "ngram-tfidf", "ngram-pruned-100")),
        ("table.csv", "rbf-svm", {}, prototypes),
        ("table.csv", "gaussian", {}, prototypes),
        *(("numbers.csv", name, {}, prototypes) for name in ("rbf-svr", "kar-jain")),
        ("words.csv", "levenshtein", {}, prototypes),
        ("trees.csv", "levenshtein", {}, lambda model: len(set(model.classifier.landmarks_))),
        ("table.csv", "sllc", {"classifiers": ["linear"]}, N),
        ("survey.csv", "gaussian", {"classifiers": ["knn"]}, N),
        ("numbers.csv", "kernel-ridge", {}, N),
        ("words.csv", "liao-noble", {}, N),
        ("series.ts", "dtw-1nn", {}, N),
        *(("table.csv", f"mine.py:{name}", {}, count) for name, count in {"Lists": 5, "Keys": 6, "Single": 7}.items()),
        *(
            ("table.csv", f"mine.py:{name}", {}, count)
            for name, count in {"Lone": 1, "Bent": N, "projected": N}.items()
        ),
    ],
)
def test_the_rows_that_a_method_keeps_are_counted(file, name, changes, expected):
    model = saved(file, name, **changes)
    assert model.n_rows_held == (expected(model) if callable(expected) else expected)
    assert len(model.probe) and (model.n_rows_held > 0) == bool(expected)
    assert name.startswith("mine") or "skops" not in stored_numbers("m.model")[1]


def test_rows_that_a_user_standardised_by_hand_are_counted():
    assert saved("table.csv", "mine.py:Scaled", spaces=["raw"]).n_rows_held == 4


def test_a_centre_that_is_one_row_counts():
    rows = np.vstack([X[:-1], X[-1] + 1e4])
    assert np.flatnonzero(held_rows(None, NystroemLogistic(2).fit(rows, Y), rows, np.arange(N))).tolist() == [N - 1]
    model = LandmarkClassifier(3).fit(X, Y)
    assert not held_rows(None, model, X, np.arange(N)).any()
    model.fitted_.function.centres[1] = model._rows(X)[5]
    assert np.flatnonzero(held_rows(None, model, X, np.arange(N))).tolist() == [5]


def test_a_landmark_that_hardly_left_its_row_counts():
    rows = np.random.default_rng(0).normal(size=(N, 30))
    model = LandmarkClassifier(2, sharpness=4, pull=30, max_iter=5).fit(rows, Y)
    assert held_rows(None, model, rows, np.arange(N)).sum() == 2


def test_a_method_that_refuses_made_up_rows_is_saved_without_any():
    model = saved("whole.csv", "mine.py:Whole", spaces=["raw"])
    assert (len(model.probe), model.n_rows_held) == (0, 0)
    assert set(model.predict(X.round())) == {"a", "b"}


@given(st.lists(st.text("ab", max_size=3), min_size=1), st.integers(0, 99))
def test_a_made_up_row_is_no_training_row(words, seed):
    assert not set(kind_named("strings").made_up(np.array(words, dtype=object), 8, np.random.default_rng(0))) & set(
        words
    )
    rows = np.vstack([np.random.default_rng(seed).integers(2, size=(20, 2)), [0, 0], [1, 1]]).astype(float)
    made = kind_named("vectors").made_up(rows, 8, np.random.default_rng(0))
    assert ((made > 0) & (made < 1)).all()
