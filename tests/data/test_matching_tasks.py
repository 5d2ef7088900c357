"""The tasks matching and retrieval, from a file to a split, a model and a search."""

import csv
import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from commands import call
from hypothesis import given
from hypothesis import strategies as st
from problems import blobs, seeds, typos
from shipped import CONFIG, ROOT
from studies import runs

from goodsim import load_model
from goodsim.data.examples import Examples, load
from goodsim.data.spec import SplitPolicy
from goodsim.data.tasks import task_named
from goodsim.protocol.preparation import prepare
from goodsim.protocol.splitting.splits import make_split

PAIRS, NEW = typos(0, 60), typos(1, 20)
QUICK = ("--task", "matching", "--method", "stochastic-pairs", "--out", "m.model")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(PAIRS, columns=["typed", "meant"]).to_csv("pairs.csv", index=False)
    Path("queries.txt").write_text("\n".join(wrong for wrong, _ in NEW))
    Path("list.txt").write_text("\n".join(word for _, word in NEW))


def searched(*arguments):
    return list(csv.DictReader(io.StringIO(call("search", *arguments).out)))


def labelled():
    others = [(wrong, PAIRS[(at + 1) % 60][1], "No") for at, (wrong, _) in enumerate(PAIRS)]
    return pd.DataFrame([*((*pair, "yes") for pair in PAIRS), *others], columns=["typed", "meant", "same"])


def arranged(pairs, y, **fields):
    X = np.array(pairs, dtype=object)
    return task_named("matching").arranged(
        Examples(X, np.array(y), kind_name="strings", task_name="matching", **fields)
    )


def test_fit_reports_the_search_of_held_out_queries_that_the_command_repeats():
    out = call("fit", "pairs.csv", "--task", "matching", "--among", "list.txt", "--out", "m.model").out
    examples = arranged(PAIRS, [1] * 60)
    test, model = make_split(examples, SplitPolicy(test=0.3), 0).test, load_model("m.model").classifier
    items = list(dict.fromkeys(word for _, word in PAIRS + NEW))
    table = model.decision_function([(query, item) for query in examples.X[test, 0] for item in items]).reshape(18, -1)
    is_best = table == table.max(axis=1, keepdims=True)
    share = np.mean(is_best[np.arange(18), test] / is_best.sum(axis=1))
    assert f"recall at 1: {share:.2%} on 18 rows (always guessing at random among the {len(items)} items" in out
    assert "Certificate: none" in out and "holds no training row" in out and "chance" not in out
    rows, (scores, indices) = (
        searched("m.model", "queries.txt", "list.txt", "--top", 2),
        model.search(*zip(*NEW, strict=True), 2),
    )
    assert [(row["query"], row["rank"]) for row in rows] == [(wrong, rank) for wrong, _ in NEW for rank in "12"]
    assert [(row["match"], int(row["match_line"])) for row in rows] == [(NEW[at][1], at + 1) for at in indices.flat]
    assert [float(row["score"]) for row in rows] == pytest.approx(scores.ravel(), rel=1e-5)
    cheapest = call("explain", "m.model", "--top", 8).out.split("cheapest")[1].split("dearest")[0]
    assert cheapest.splitlines()[2].endswith('"e" -> "a"')


def test_pairs_that_teach_nothing_are_called_so():
    pd.DataFrame([(wrong, PAIRS[at - 7][1]) for at, (wrong, _) in enumerate(PAIRS)]).to_csv(
        "pairs.csv", header=["a", "b"]
    )
    assert "better than chance" in call("fit", "pairs.csv", *QUICK).out.splitlines()[0]


def test_a_query_earns_nothing_for_finding_itself():
    unrelated = [(PAIRS[at][1], PAIRS[at + 30][1]) for at in range(30)]
    pd.DataFrame([*unrelated, *(pair[::-1] for pair in unrelated)]).to_csv("both.csv", header=["a", "b"])
    assert "better than chance" in call("fit", "both.csv", *QUICK, "--method", "levenshtein").out.splitlines()[0]
    X = np.array([("a", "b"), ("b", "c"), ("d", "d"), ("e", "a")], object)
    asked = task_named("matching").queries(X, np.array([1, 1, 1, 0]), None)
    assert (asked.items.tolist(), asked.own.tolist()) == (list("bcda"), [3, 0, -1])


def test_queries_in_the_list_neither_reach_training_nor_spoil_the_score():
    Path("all.txt").write_text("\n".join(item for pair in PAIRS for item in pair))
    found = call("fit", "pairs.csv", *QUICK, "--among", "all.txt")
    assert found.out == call("fit", "pairs.csv", *QUICK).out and "queries were left out of the list" in found.err


def test_a_test_file_may_have_labels_that_the_training_file_lacks_and_the_reverse():
    new = pd.DataFrame(NEW, columns=["typed", "meant"])
    new.to_csv("new.csv", index=False)
    pd.concat([new.assign(same=1), new.assign(meant=np.roll(new["meant"], 1), same=0)]).to_csv("marked.csv")
    labelled().to_csv("labelled.csv", index=False)
    plain, marked = (call("fit", "pairs.csv", *QUICK, "--test-file", file).out for file in ("new.csv", "marked.csv"))
    assert set(plain.splitlines()) < set(marked.splitlines()) and "ROC AUC" in marked
    assert "balanced" not in call("fit", "labelled.csv", *QUICK, "--test-file", "new.csv").out


def test_each_way_of_saving_labelled_pairs_gives_the_same_model():
    frame, outputs = labelled(), set()
    frame.to_csv("plain.csv", index=False)
    frame[["same", "typed", "meant"]].replace({"yes": 1, "No": -1}).to_csv("first.csv", sep=";")
    frame.replace({"yes": "dup", "No": "new"}).assign(id=range(120)).to_excel("own.xlsx", index=False)
    frame.replace({"yes": 1, "No": 0}).to_csv("bare.tsv", sep="\t", index=False, header=False)
    for file in ("plain.csv", "first.csv", "own.xlsx --target same --positive dup --ignore id", "bare.tsv"):
        out = call("fit", *file.split(), *QUICK).out
        outputs.add((out.partition("Held-out")[2], call("search", "m.model", "queries.txt", "list.txt").out))
    assert len(outputs) == 1 and "balanced accuracy" in out and "ROC AUC" in out
    predicted = call("predict", "m.model", "bare.tsv").out.split()[1:]
    assert np.mean((np.array(predicted) == "1") == (frame["same"] == "yes")) > 0.9


def test_search_finds_its_columns_and_keeps_text_as_text():
    call("fit", "pairs.csv", *QUICK)
    Path("q.csv").write_text("id,TYPED\n1,=ebc\n")
    Path("l.csv").write_text("code,name\n007,=adbc\n008,other\n")
    (row,) = searched("m.model", "q.csv", "l.csv", "--list-column", "name", "--keep", "code")
    assert (row["query"], row["match"], row["code"]) == ("'=ebc", "'=adbc", "007")
    assert "--list-column" in call("search", "m.model", "q.csv", "l.csv", succeeds=False).err
    assert len(searched("m.model", "pairs.csv", "pairs.csv")) == 60
    assert all(
        "a matcher" in call("predict", "m.model", "pairs.csv", flag, succeeds=False).err
        for flag in ("--why", "--probabilities")
    )
    assert call("explain", "m.model", "--html", "page.html").out == "Wrote page.html\n"


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        ("word\nabc\nabd\n", "", "two columns of items"),
        ("a,b,c\nab,ac,ad\nbb,bc,bd\n", "", "Name a column of labels as target"),
        ("a,b,c\nab,ac,same\nbb,bc,other\n", "--target c", "line 2.*--positive"),
        ("a,b,c\nab,ac,1\nbb,bc,0\ncb,cc,maybe\n", "", 'line 4.*"maybe"'),
        ("a,b,c\nab,ac,0\nbb,bc,0\n", "", "does not mark a match"),
        ("a,b\nab,ac\nbb,ac\n", "", "split"),
        ("a,b\nab,ac\nbb,bc\n", "--new-classes", "retrieval"),
        ("a,b\nab,ac\nbb,bc\n", "--method itml", "Try ranked-edits"),
        ("a,b\nab,ac\nbb,bc\n", "--threshold 0.5", "goodsim search"),
    ],
)
def test_a_bad_file_of_pairs_is_refused_with_its_cause(text, flags, cause):
    Path("bad.csv").write_text(text)
    assert re.search(cause, call("fit", "bad.csv", *QUICK, *flags.split(), succeeds=False).err)


def test_a_model_without_a_similarity_cannot_search():
    assert "--task matching" in call("search", ROOT / "tests/samples/logistic-v2.model", "q", "l", succeeds=False).err


@given(seed=seeds, n_others=st.sampled_from([0, 10, 300]), n_given=st.sampled_from([0, 15]))
def test_no_item_is_on_two_sides_of_a_split(seed, n_others, n_given):
    rng = np.random.default_rng(seed)
    pairs = [(f"q{at}", f"w{rng.integers(80)}") for at in range(100)]
    pairs += [(f"q{rng.integers(100)}", f"w{rng.integers(90)}") for _ in range(n_others)]
    order = rng.permutation(len(pairs))
    examples = arranged([pairs[at] for at in order], (order < 100).astype(int), n_given_test=n_given)
    split = make_split(examples, SplitPolicy(), seed)
    test, validation, fit = (set(examples.X[rows].flat) for rows in (split.test, split.validation, split.fit))
    assert not (test & validation or test & fit or validation & fit)
    assert len(split.test) + len(split.training) + sum(int(one.split()[0]) for one in split.notices) == len(pairs)
    assert not n_given or len(split.test) == n_given


def test_training_never_meets_a_test_word_and_the_test_searches_all_words():
    examples = arranged([*PAIRS, (None, "further"), (None, PAIRS[0][1])], [1] * 62)
    prepared = prepare(examples, make_split(examples, SplitPolicy(), 0), 0)
    assert prepared.training.final.classifier.among.tolist() == ["further"]
    assert not set(prepared.training.tuning.validation.among) & set(prepared.test.X.flat)
    assert set(prepared.test.among) == {"further", *(word for _, word in PAIRS)}


def test_compare_on_pairs_names_a_command_that_fits_its_winner(no_snakemake):
    Path("mine.py").write_text("def apart(a, b):\n    return abs(len(a) - len(b))\n")
    mine = ("--method", "mine.py:apart", "--returns", "distance", "--skip", "ranked-edits")
    out = call(
        "compare", "pairs.csv", "--task", "matching", "--among", "list.txt", "--splits", 2, "--out", "c", *mine
    ).out
    found = pd.DataFrame(runs(Path("c"), "compare")).astype({"recall_at_1": float})
    means = found.groupby("method")["recall_at_1"].mean()
    assert set(found["status"]) == {"ok"} and means["stochastic-pairs"] > 0.8 > 0.1 > means["own-apart"]
    assert "recall at 1" in call(*out.splitlines()[-1].split()[1:]).out


def test_retrieval_tests_on_new_classes_and_its_model_searches(no_snakemake):
    rng, y = np.random.default_rng(0), np.repeat(np.arange(40), 4)
    X = np.column_stack([rng.normal(size=(40, 2))[y] + rng.normal(0, 0.02, (160, 2)), rng.normal(size=(160, 3))])
    pd.DataFrame(X).add_prefix("x").assign(kind=[f"k{code}" for code in y]).to_csv("t.csv", index=False)
    examples = Examples(X, y, task_name="retrieval")
    split = make_split(examples, SplitPolicy(new_classes=True), 0)
    assert sum(len(set(y[rows])) for rows in (split.test, split.validation, split.fit)) == 40
    flags = ("t.csv", "--task", "retrieval", "--new-classes")
    call("compare", *flags, "--skip", "itml", "--metric", "mean_average_precision", "--splits", 2, "--out", "c")
    means = pd.DataFrame(runs(Path("c"), "compare")).set_index("method")["mean_average_precision"].astype(float)
    assert means["lmnn"].min() > 0.9 > 0.6 > means["euclidean"].max()
    assert re.search(r"recall at 1: (100|9\d).* among the 47 items: 6.38%", call("fit", *flags, "--out", "m.model").out)
    rows = searched("m.model", "t.csv", "t.csv", "--top", 4, "--keep", "kind")
    assert np.mean([row["kind"] == f"k{y[at // 4]}" for at, row in enumerate(rows)]) > 0.9


def test_a_copy_of_a_query_is_no_find():
    X, y = blobs(0, n=10)
    asked = task_named("retrieval").queries(np.vstack([X, X]), np.append(y, y), None)
    assert len(asked.items) == len(asked.rows) == 10


@pytest.mark.parametrize(
    ("name", "n_rows", "n_classes"),
    [("spelling", 57_222, 1), ("melody-strings", 360, 26), ("melody-trees", 360, 26), ("census", 841, 503)],
)
def test_the_experiments_data_has_its_stated_size(name, n_rows, n_classes, mirror):
    dataset = CONFIG.datasets[name]
    examples = load(dataset, {role: mirror / source.name for role, source in dataset.sources.items()})
    assert (len(examples.y), len(set(examples.y))) == (n_rows, n_classes)
