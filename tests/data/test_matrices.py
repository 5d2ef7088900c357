"""Given matrices: their files, their methods, and that no test column reaches a fit."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.io import savemat
from scipy.spatial.distance import cdist
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from goodsim import NeighborsClassifier, SparseLinearClassifier
from goodsim.classifiers.spectrum import SpectrumSVM
from goodsim.cli.options import dataset_entry, read_data
from goodsim.data.examples import Examples
from goodsim.data.spec import SplitPolicy
from goodsim.protocol.method import Method
from goodsim.protocol.preparation import prepare
from goodsim.protocol.search import Search
from goodsim.protocol.splitting.splits import make_split
from goodsim.similarities.precomputed import Precomputed
from goodsim.support.errors import InputError

# Asymmetric, and its first row could pass for the header that pandas writes.
D = np.array([[0, 1, 2, 3], [1.5, 0, 4, 5], [2.5, 4.5, 0, 6], [3.5, 5.5, 6.5, 0]])
NAMES, LABELS = ["p", "q", "r", "s"], ["a", "a", "b", "b"]
FRAME = pd.DataFrame(D, NAMES, NAMES)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("y.txt").write_text("\n".join(LABELS))


def read(name, labels="y.txt", **flags):
    return read_data(dataset_entry({"labels": labels, "holds": "distances", **flags}, [Path(name)]))


def distances(n=60, seed=0):
    generator, y = np.random.default_rng(seed), np.arange(n) % 2
    points = generator.normal(2.0 * y[:, None], size=(n, 2))
    return cdist(points, points) * generator.uniform(1, 1.3, (n, n)), y


WRITERS = {
    "d.npy": lambda name: np.save(name, D),
    "d.npz": lambda name: np.savez_compressed(name, d=D, other=[1, 2]),
    "sparse.npz": lambda name: sparse.save_npz(name, sparse.csr_array(D)),
    "d.mat": lambda name: savemat(name, {"A": D, "C": [1, 1, 2, 2]}),
    "bare.csv": lambda name: np.savetxt(name, D, "%g", ","),
    "bare.txt": lambda name: np.savetxt(name, D),
    "named.csv": FRAME.to_csv,
    "header.csv": lambda name: FRAME.to_csv(name, index=False),
    "rows.tsv": lambda name: FRAME.to_csv(name, sep="\t", header=False),
    "shuffled.csv": lambda name: FRAME[NAMES[::-1]].to_csv(name, sep=";", decimal=",", index_label="id"),
    "pandas.csv": pd.DataFrame(D).to_csv,
    "numbered.csv": pd.DataFrame(D, [7, 9, 8, 21], [7, 9, 8, 21]).to_csv,
    "d.xlsx": FRAME.to_excel,
}


@pytest.mark.parametrize("name", WRITERS)
def test_each_format_gives_the_same_matrix_and_is_read_again_as_new_rows(name):
    WRITERS[name](name)
    data = read(name)
    assert (data.X.tolist(), data.y.tolist()) == ((-D).tolist(), LABELS)
    schema = data.schema.known_from(data.X, np.array([2, 0]))
    assert schema.encode(schema.read(Path(name))).tolist() == (-D[:, [2, 0]]).tolist()


@pytest.mark.parametrize(
    "text",
    ["label\na\na\nb\nb\n", "a,a,b,b\n", "a a b b", "id,class\ns,b\np,a\nr,b\nq,a\n", "b\ts\na\tp\nb\tr\na\tq\n"],
)
@pytest.mark.parametrize("name", ["y.txt", "y.csv"])
def test_labels_as_people_have_them(name, text):
    FRAME.to_csv("d.csv")
    Path(name).write_text(text)
    assert read("d.csv", name).y.tolist() == LABELS


def test_labels_may_be_in_the_matrixs_file_or_in_an_array():
    savemat("d.mat", {"A": D, "C": np.array(LABELS, dtype=object)})
    FRAME.assign(kind=LABELS).to_csv("d.csv")
    np.save("y.npy", LABELS)
    for data in (read("d.mat", None), read("d.csv", None), read("d.csv", None, target="kind"), read("d.mat", "y.npy")):
        assert (data.X.tolist(), data.y.tolist()) == ((-D).tolist(), LABELS)


def test_an_item_without_a_label_loses_its_row_and_its_column():
    np.save("d.npy", D)
    Path("y.txt").write_text("a\n?\nb\nb\n")
    assert read("d.npy").X.tolist() == (-D[np.ix_([0, 2, 3], [0, 2, 3])]).tolist()


@pytest.mark.parametrize(
    ("matrix", "flags", "cause"),
    [
        (D[:, :3], {}, "4 rows and 3 columns"),
        (D[:3, :3], {}, "4 labels, and d.npy has 3 rows"),
        (np.where(D == 4, np.nan, D), {}, 'row 2, column "3": the value is missing'),
        (D.astype(object), {}, "would run code"),
        (D + 0j, {}, "no single matrix"),
        (D, {"holds": None}, "set holds to distances or similarities"),
        (D, {"labels": None}, "not clear where the classes are"),
        (D, {"labels": None, "holds": None}, "set kind to matrix"),
    ],
)
def test_faults_are_named(matrix, flags, cause):
    np.save("d.npy", matrix)
    with pytest.raises(InputError, match=cause):
        read("d.npy", **flags)


class Spy(DummyClassifier):
    seen = []

    def fit(self, X, y):
        self.seen.append(X)
        return super().fit(X, y)


@pytest.mark.parametrize("policy", [{}, {"inner_folds": 3}, {"folds": 3}])
def test_no_test_column_reaches_a_fit(policy):
    n = 30
    examples = Examples(np.arange(n * n, dtype=float).reshape(n, n), np.arange(n) % 2, kind_name="matrix")
    split = make_split(examples, SplitPolicy(**policy), 0)
    prepared, Spy.seen = prepare(examples, split, 0), []
    Search(Method(estimator=f"{__name__}:Spy"), prepared.training).run()
    assert len(Spy.seen) == policy.get("inner_folds", 1) + 1
    for X in Spy.seen:
        rows, columns = np.divmod(X.astype(int), n)
        assert rows[:, 0].tolist() == columns[0].tolist()  # nor a validation column
        assert not np.isin([rows, columns], split.test).any()
    assert (prepared.test.X[0] % n).tolist() == columns[0].tolist()


@pytest.mark.parametrize("estimator", ["similarities.precomputed:Precomputed", "classifiers.spectrum:SpectrumSVM"])
def test_spoiling_the_test_columns_changes_no_score(estimator):
    (given, y), scores = distances(), []
    split = make_split(Examples(given, y), SplitPolicy(), 0)
    spoilt = given.copy()
    spoilt[:, split.test] = 1e6
    for matrix in (given, spoilt):
        prepared = prepare(Examples(-matrix, y, kind_name="matrix"), split, 0)
        found = Search(Method(estimator=f"goodsim.{estimator}", tuning_rows=20), prepared.training).run().values()
        scores.append([pipeline.decision_function(prepared.test.X).tolist() for pipeline in found])
        assert all(np.mean(pipeline.predict(prepared.test.X) == prepared.test.y) > 0.7 for pipeline in found)
    assert scores[0] == scores[1]


def test_the_classifiers_on_given_distances_equal_their_oracles():
    given, y = distances()
    ours = cross_val_predict(NeighborsClassifier(Precomputed()), -given, y)
    assert ours.tolist() == cross_val_predict(KNeighborsClassifier(3, metric="precomputed"), given, y).tolist()
    K = 1 - 2 * given / given.max()
    expected = SparseLinearClassifier("precomputed").fit(K, y).decision_function(K)
    assert SparseLinearClassifier(Precomputed()).fit(-given, y).decision_function(-given) == pytest.approx(expected)


@given(st.sampled_from(["clip", "flip", "shift"]), st.integers(0, 20))
def test_the_svms_follow_chens_formulas(spectrum, seed):
    given, y = distances(30, seed)
    whole = np.exp(-(given**3))
    S, new = (whole[:20, :20] + whole[:20, :20].T) / 2, whole[20:, :20]
    values, U = np.linalg.eigh(S)
    P = U * {"clip": values >= 0, "flip": np.sign(values), "shift": 1}[spectrum] @ U.T
    mended = S - min(values[0], 0) * np.eye(20) if spectrum == "shift" else P @ S
    assert np.linalg.eigvalsh(mended)[0] > -1e-9
    expected = SVC(kernel="precomputed").fit(mended, y[:20]).decision_function(new @ P)
    found = SpectrumSVM(spectrum).fit(5 * whole[:20, :20], y[:20]).decision_function(5 * new)
    assert found == pytest.approx(expected, abs=5e-3)


def test_names_in_another_order_with_one_misspelt_are_refused():
    FRAME.to_csv("d.csv")
    Path("y.csv").write_text("id,class\ns,b\nr,b\nQ,a\np,a\n")
    with pytest.raises(InputError, match=r'y\.csv: .* lacks "q"'):
        read("d.csv", "y.csv")
    FRAME[NAMES[::-1]].rename(columns={"q": "Q"}).to_csv("d.csv")
    with pytest.raises(InputError, match='none is named "q"'):
        read("d.csv")


def test_names_in_the_same_order_may_be_spelt_otherwise():
    FRAME.rename(columns={"q": "Q"}).to_csv("d.csv")
    Path("y.csv").write_text("id,class\np,a\nQ,a\nr,b\ns,b\n")
    assert read("d.csv", "y.csv").X.tolist() == (-D).tolist()
