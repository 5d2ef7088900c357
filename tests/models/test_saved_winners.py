"""Whatever `compare` runs can be saved, and predicts from its file what it predicted when it was fitted."""

import io
from pathlib import Path

import numpy as np
import pytest
import skops.io
from commands import call
from scipy.spatial.distance import cdist
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC

from goodsim.cli.methods import method_entries
from goodsim.cli.options import dataset_entry, read_data
from goodsim.models import foreign
from goodsim.models.fitting import fit_model
from goodsim.models.storage import load_model, save_model
from goodsim.protocol.method import Method
from goodsim.support.errors import InputError

Y = np.arange(45) % 3
X = np.random.default_rng(0).normal(4 * np.eye(3)[Y])
LABELS = np.array(list("abc"))[Y].tolist()


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, header, cells):
        Path(name).write_text(header + "".join(f"{one}{label}\n" for one, label in zip(cells, LABELS, strict=True)))

    write("t.csv", "x,y,z,class\n", [f"{a},{b},{c}," for a, b, c in X])
    write("w.csv", "word,class\n", [f"{label * 3}{row}," for row, label in enumerate(LABELS)])
    write(
        "s.ts", "@classLabel true a b c\n@data\n", [f"{'0,' * (n % 4)}{a},{b},9,{c}:" for n, (a, b, c) in enumerate(X)]
    )
    write("y.txt", "", [""] * len(Y))
    np.save("d.npy", cdist(X, X))
    Path("mine.py").write_text("def apart(first, second):\n    return abs(first - second).sum()\n")


def predictions(*arguments):
    return call("predict", "m.model", *arguments).out.split()[1:]


@pytest.mark.parametrize(
    ("file", "name"),
    [
        *(("t.csv", name) for name in ("logistic", "rbf-svm", "nystroem", "boosting", "majority")),
        *(("t.csv", f"sklearn.{name}") for name in ("decomposition:PCA", "tree:DecisionTreeClassifier")),
        *(("w.csv", name) for name in ("ngram-logistic", "ngram-pruned")),
    ],
)
def test_a_saved_rival_predicts_as_the_fitted_one(file, name):
    data = read_data(dataset_entry({}, [Path(file)]))
    (entry,) = method_entries([name], data.schema.kind, len(Y)).values()
    method = Method(**entry)
    quick = {"grid": [{key: [value] for key, value in method.points()[-1].items()}], "inner_folds": None}
    model = fit_model(data, name, method.model_copy(update=quick), test=0)
    assert not save_model(model, "m.model", method.estimator)
    assert predictions(file) == model.predict(data.X).tolist()
    assert name in call("explain", "m.model").out


def test_fit_tunes_for_a_metric_and_prints_it():
    done = call("fit", "t.csv", "--method", "logistic", "--metric", "neg_log_loss", "--out", "m.model")
    # Every C parts these classes, so accuracy would choose the first.
    assert load_model("m.model").summary.parameters["C"] > 1
    assert "Held-out negative log" in done.out


def test_a_function_is_named_again_to_use_its_model():
    call("fit", "t.csv", "--method", "mine.py:apart", "--returns", "distance", "--out", "m.model")
    assert "--code" in call("predict", "m.model", "t.csv", succeeds=False).err
    assert predictions("t.csv", "--code", "mine.py:apart") == LABELS
    Path("mine.py").write_text("def apart(first, second):\n    return abs(first - second).max()\n")
    assert "no longer gives" in call("predict", "m.model", "t.csv", "--code", "mine.py:apart", succeeds=False).err


@pytest.mark.parametrize("flags", [[], ["--classifier", "knn"], ["--method", "svm-flip"]])
def test_a_matrix_model_takes_new_items_rows(flags):
    call("fit", "d.npy", "--labels", "y.txt", "--holds", "distances", "--out", "m.model", *flags)
    np.savetxt("new.csv", cdist(4 * np.eye(3)[[2, 0]], X), delimiter=",")
    assert predictions("new.csv") == ["c", "a"]
    assert call("explain", "m.model").out
    np.save("short.npy", np.ones((2, 44)))
    assert "to all 45 items" in call("predict", "m.model", "short.npy", succeeds=False).err


@pytest.mark.parametrize("classifier", ["linear", "knn"])
def test_a_series_model_takes_a_wide_table(classifier):
    call("fit", "s.ts", "--method", "goodsim:DTW", "--classifier", classifier, "--out", "m.model")
    Path("new.csv").write_text("t1,t2,t3,t4,t5\n0,0,0,9,4\n4,0,9,0,\n")
    assert predictions("new.csv") == ["c", "a"]
    assert call("explain", "m.model").out


def test_only_listed_types_are_stored_or_opened():
    with pytest.raises(InputError, match="algorithm to brute"):
        foreign.packed(KNeighborsClassifier().fit(X, Y), "It")
    with pytest.raises(TypeError, match="Untrusted"):
        foreign.unpacked(np.frombuffer(skops.io.dumps(FunctionTransformer(io.text_encoding)), np.uint8))


@pytest.mark.parametrize(
    ("estimator", "damaged"),
    [
        (RandomForestClassifier(2), lambda model: model.estimators_[1].tree_.feature),
        (HistGradientBoostingClassifier(max_iter=1), lambda model: model._predictors[0][0].nodes["left"]),
        (SVC(), lambda model: model._n_support),
    ],
)
def test_damaged_indices_are_refused_before_compiled_code_reads_them(estimator, damaged):
    estimator.fit(X, Y)
    assert foreign.unpacked(foreign.packed(estimator, "It")).predict(X).tolist() == estimator.predict(X).tolist()
    damaged(estimator)[0] = 99
    with pytest.raises(ValueError, match=r"outside|do not match"):
        foreign.unpacked(foreign.packed(estimator, "It"))
