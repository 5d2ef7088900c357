"""fit, predict and explain, and the model file."""

import csv
import io
import json
import re
import shutil
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from commands import call
from hypothesis import given
from hypothesis import strategies as st
from problems import blobs, random_tree, words
from scipy.stats import binom
from shipped import CONFIG, ROOT

from goodsim import load_model
from goodsim.data.examples import Examples
from goodsim.data.labelled import read_labelled
from goodsim.data.spec import Dataset, SplitPolicy
from goodsim.models.fitting import fit_model
from goodsim.models.storage import save_model
from goodsim.protocol.estimators import build, is_similarity
from goodsim.protocol.evaluation import evaluate
from goodsim.protocol.preparation import prepare
from goodsim.protocol.splitting.splits import make_split
from goodsim.support.errors import InputError

EXAMPLE, SAMPLES = ROOT / "examples" / "own_study", Path(__file__).parents[1] / "samples"
RELEASED = ROOT.parent / "shared" / "released"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def table(kind="vectors", n=60, n_classes=2):
    if kind == "vectors":
        X, y = blobs(0, n, 3, gap=2, n_classes=n_classes)
        frame = pd.DataFrame(X, columns=["a", "b", "c"]).assign(site=np.resize(["x", "y", "z"], n))
        frame.loc[3, "a"] = np.nan
    else:
        items, y = words(0, n)
        trees = [str(random_tree(row, 5, ("ab", "bc")[label])) for row, label in enumerate(y)]
        frame = pd.DataFrame({"item": items if kind == "strings" else trees})
    return frame.assign(label=np.array(["007", "sí", "+1"])[np.unique(y, return_inverse=True)[1]])


def labelled(frame, kind=None):
    frame.to_csv("t.csv", index=False)
    return read_labelled(Dataset(file="t.csv"), {"file": Path("t.csv")}, kind)


def predictions(*arguments):
    return [row["prediction"] for row in csv.DictReader(io.StringIO(call("predict", *arguments).out))]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "m.model"
    call("fit", EXAMPLE / "synthetic.csv", "--out", path, "--method", "ki")
    return path


SHIPPED = [
    (name, kind, classifier)
    for name, method in CONFIG.methods.items()
    if name not in ("lmnn-early", "ebm", "catboost")  # the first warns by design, and the others need an extra
    and is_similarity(build(method, method.points()[0], 0))
    for kind in method.kinds
    if kind not in ("series", "matrix")  # test_saved_winners.py has their files
    for classifier in method.classifiers
]


@pytest.mark.parametrize(("name", "kind", "classifier"), SHIPPED)
def test_a_reloaded_model_predicts_exactly_as_the_fitted_one(name, kind, classifier):
    method, data = CONFIG.methods[name], labelled(table(kind), kind)
    method = method.model_copy(update={"grid": [{key: [value] for key, value in method.points()[0].items()}]})
    fitted = fit_model(data, name, method.model_copy(update={"classifiers": [classifier]}))
    save_model(fitted, "m.model")
    loaded = load_model("m.model")
    assert loaded.predict_file("t.csv").tolist() == fitted.predict(data.X).tolist()
    scores = "decision_function" if classifier == "linear" else "kneighbors"
    np.testing.assert_array_equal(*(getattr(one.classifier, scores)(one.mapped(data.X)) for one in (loaded, fitted)))


def test_the_printed_figures_are_the_pipelines_and_those_of_the_saved_model_on_unseen_rows(small_teacher):
    data = labelled(table(n=500, n_classes=3).assign(b=0.5, c=lambda frame: frame.index % 7))
    out = call("fit", "t.csv", "--target", "LABEL", "--out", "m.model").out
    split = make_split(data, SplitPolicy(), 0)
    wrong = (np.array(predictions("m.model", "t.csv")) != data.y)[split.test]
    assert 0 < wrong.sum() < 75
    assert f"accuracy: {1 - wrong.mean():.2%} on 150 rows" in out
    assert evaluate(CONFIG.methods["landmarks"], prepare(data, split, 0))[0]["accuracy"] == 1 - wrong.mean()
    bound = float(re.search(r"at most ([\d.]+)%", out)[1]) / 100
    assert 0.049 < binom.cdf(wrong.sum(), 150, bound) <= 0.05


def test_held_out_rows_change_nothing_but_the_score():
    frame = table()
    held_out = make_split(Examples(np.zeros((60, 1)), np.zeros(60)), SplitPolicy(), 0).test
    first = fit_model(labelled(frame), "sllc", CONFIG.methods["sllc"])
    frame.loc[held_out, ["a", "site"]] = 1e6, "new"
    second = fit_model(labelled(frame), "sllc", CONFIG.methods["sllc"])
    assert first.schema == second.schema
    np.testing.assert_array_equal(first.classifier.coef_, second.classifier.coef_)


def test_predict_matches_columns_by_name_and_keeps_the_order_of_rows(saved):
    frame = pd.read_csv(EXAMPLE / "synthetic.csv")
    expected = predictions(saved, EXAMPLE / "synthetic.csv")
    assert set(expected) == {"pass", "fail"}
    shuffled = frame.sample(frac=1, random_state=0)[["site", "weight", "id", "length"]].rename(columns=str.upper)
    shuffled.assign(SITE=shuffled.SITE.str.title()).to_csv("n.csv", sep=";", decimal=",", encoding="utf-16")
    assert predictions(saved, "n.csv") == [expected[row] for row in shuffled.index]
    frame.head(1).assign(id="=1+1", site="moon").to_csv("one.csv", index=False)
    done = call("predict", saved, "one.csv", "--keep", "id")
    assert done.out.startswith("id,prediction\n'=1+1,")
    assert '"moon" count as missing' in done.err
    frame.drop(columns="weight").to_csv("n.csv")
    assert 'no column "weight"' in call("predict", saved, "n.csv", succeeds=False).err


def test_libsvm_labels_come_back_as_written():
    X, y = blobs(0, gap=3)
    Path("t").write_text(
        "".join(f"{label:+d} 1:{row[0]} 2:{row[1]} 4:{row[2]}\n" for row, label in zip(X, y, strict=True))
    )
    call("fit", "t", "--out", "m.model", "--method", "ki")
    assert set(predictions("m.model", "t")) == {"+1", "-1"}


def test_explain_shows_the_prototypes_weights_and_costs_that_the_model_uses():
    frame = table("strings", 120).query("item != ''")
    for label, rows in frame.groupby("label"):
        Path(f"{label}.txt").write_text("\n".join(rows["item"]), encoding="utf-8")
    call("fit", "007.txt", "sí.txt", "--method", "gesl", "--out", "m.model")
    model, out = load_model("m.model").classifier, call("explain", "m.model", "--top", 99).out
    shown = re.findall(r"(?m)^([-+]\S+) +\S+ +(\S+\.txt), line (\d+) +(\S+)$", out)
    assert sorted((word, float(weight)) for weight, _, _, word in shown) == [
        (word, pytest.approx(weight, rel=1e-3))
        for word, weight in sorted(zip(model.landmarks_, model.coef_, strict=True))
    ]
    assert all(Path(name).read_text(encoding="utf-8").split()[int(line) - 1] == word for _, name, line, word in shown)
    cost, old, new = re.search(r'(?m)^(\S+) +"(.)" -> "(.)"', out).groups()
    place = model.similarity_.alphabet_.index
    assert float(cost) == pytest.approx(model.similarity_.costs_[place(old) + 1, place(new) + 1], rel=1e-3)
    Path("new.txt").write_text("aaéa\ndd字\nNA\n", encoding="utf-8")
    assert predictions("m.model", "new.txt") == ["007", "sí", *model.predict(["NA"])]
    Path("new.csv").write_text("id,name\n1,dd字\n2,aaéa\n", encoding="utf-8")
    assert predictions("m.model", "new.csv", "--column", "name") == ["sí", "007"]
    Path("new.txt").write_text("item\nabc\n", encoding="utf-8")
    assert "read as a header" in call("predict", "m.model", "new.txt").err


def test_own_code_runs_only_when_the_user_names_it():
    Path("mine.py").write_text((EXAMPLE / "mine.py").read_text("utf-8") + "\nopen('ran', 'w').close()\n", "utf-8")
    shutil.copy(EXAMPLE / "synthetic.csv", "t.csv")
    call("fit", "t.csv", "--method", "mine.py:Laplacian", "--out", "m.model")
    Path("ran").unlink()
    for name in [name for name in sys.modules if name.startswith("goodsim_user_")]:
        del sys.modules[name]
    assert "--code" in call("predict", "m.model", "t.csv", succeeds=False).err
    assert not Path("ran").exists()
    assert len(predictions("m.model", "t.csv", "--code", "mine.py:Laplacian")) == 120
    Path("mine.py").write_text(Path("mine.py").read_text("utf-8").replace("2 * np.exp", "3 * np.exp"), "utf-8")
    assert "no longer gives" in call("explain", "m.model", "--code", "mine.py:Laplacian", succeeds=False).err


def pickled_array():
    np.save(buffer := io.BytesIO(), np.array([{}]), allow_pickle=True)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("member", "change", "message"),
    [
        ("model.json", lambda text: json.dumps(json.loads(text) | {"version": 99}), "format 99.*Upgrade"),
        ("model.json", lambda text: text.replace(b'"Cosine"', b'"this.s"'), "'this.s' is unknown"),
        ("model.json", lambda text: text.replace(b'"coef_"', b'"weights_"'), "no longer gives"),
        ("model.json", lambda text: "[" * 100_000, "damaged"),
        ("0.npy", lambda content: pickled_array(), "damaged"),
    ],
)
def test_a_newer_or_altered_model_gets_a_clear_message(saved, member, change, message):
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile("m.model", "w") as target:
        for name in source.namelist():
            target.writestr(name, change(source.read(name)) if name == member else source.read(name))
    with pytest.raises(InputError, match=message):
        load_model("m.model")
    assert "this" not in sys.modules


@given(share=st.floats(0, 0.999), cut=st.booleans())
def test_a_damaged_model_is_refused_or_still_predicts_the_same(saved, share, cut):
    content = bytearray(saved.read_bytes())
    content[at := int(share * len(content))] ^= 0x10
    Path("m.model").write_bytes(content[:at] if cut else content)
    try:
        loaded = load_model("m.model")
    except InputError as error:
        assert "m.model" in str(error)
    else:
        assert not cut
        assert (loaded.predict(loaded.probe) == load_model(saved).predict(loaded.probe)).all()


@pytest.mark.parametrize(
    "name",
    [
        *("table-v1", "words-v1", "neighbors-v1", "trees-v1", "trees-v2", "series-v2", "logistic-v2", "motifs-v2"),
        *("landmarks-v3", "boosting-v3", "svm-v3", "kernel-pca-v3"),
    ],
)
def test_files_of_each_format_still_load_and_predict_as_when_they_were_saved(name):
    rows = SAMPLES / f"{name}.csv"
    expected = pd.read_csv(rows, dtype=str, keep_default_na=False)["prediction"].tolist()
    assert len(set(expected)) == 2
    assert predictions(SAMPLES / f"{name}.model", rows) == expected


@pytest.mark.parametrize(
    ("name", "labels"), [("trees-v1", {"β1-4", "β-D-Galp-", "1→4", "100"}), ("trees-v2", {"b1-4", "a1-4"})]
)
def test_a_model_reads_trees_as_it_read_its_training_rows_even_if_saved_again(name, labels):
    save_model(load_model(SAMPLES / f"{name}.model"), "again.model")
    model = load_model("again.model")
    trees = set(model.schema.encode(model.read(SAMPLES / f"{name}.csv")))
    assert trees >= set(model.classifier.landmarks_)
    assert labels <= {label for tree in trees for label in tree.labels}


@pytest.mark.skipif(not RELEASED.is_dir(), reason="the released models are not in ../shared/released")
@pytest.mark.parametrize("path", sorted(RELEASED.rglob("*.model")), ids=lambda path: path.stem)
def test_every_released_model_prints_its_stored_predictions(path):
    (rows,) = path.parent.glob(f"{path.stem.split('-')[0]}.*")
    printed, stored = call("predict", path, rows).out, path.with_suffix(".predicted.csv").read_text("utf-8")
    if rows.stem == "numbers":  # their last digit depends on the processor
        assert list(map(float, printed.split()[1:])) == pytest.approx(list(map(float, stored.split()[1:])), rel=1e-12)
    else:
        assert printed == stored
    assert "Held-out" in call("explain", path, rows).out


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--out", "t.csv"], "is not a model"),
        (["--target", "outcom"], 'Did you mean "outcome"'),
        (["--method", "slc"], 'Did you mean "sllc"'),
        (["--method", "gesl"], "takes strings"),
        (["--metric", "auc"], "--metric"),
        (["--method", "none.py:X"], "no such file"),
        (["--test", "30"], "between 0 and 1"),
        (["--decimal", "comma"], "--decimal"),
        (["--kind", "words"], "--kind"),
    ],
)
def test_a_bad_option_is_named_and_nothing_is_written(flags, message):
    shutil.copy(EXAMPLE / "synthetic.csv", "t.csv")
    assert message in call("fit", "t.csv", "--out", "m.model", *flags, succeeds=False).err
    assert [path.read_bytes() for path in Path().iterdir()] == [(EXAMPLE / "synthetic.csv").read_bytes()]
