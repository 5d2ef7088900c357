"""Scores such as recall are about the class that a user expects, and say which."""

from pathlib import Path

import numpy as np
import pytest
from commands import call
from hypothesis import given
from hypothesis import strategies as st
from made_records import rows_of, store
from sklearn import metrics
from sklearn.metrics import make_scorer

from goodsim.data.examples import Examples, load
from goodsim.data.spec import Dataset, SplitPolicy
from goodsim.protocol.evaluation import evaluate
from goodsim.protocol.method import Method
from goodsim.protocol.preparation import prepare
from goodsim.protocol.splitting.splits import make_split
from goodsim.report.figures.roc import roc_figures
from goodsim.report.tables.writing import all_tables
from goodsim.report.verdict import verdict
from goodsim.support.errors import InputError

CASES = Path(__file__).parents[1] / "cases" / "case-control.csv"
LOGISTIC = Method(estimator="sklearn.linear_model:LogisticRegression")

own_f2 = make_scorer(metrics.fbeta_score, beta=2)
own_area = make_scorer(metrics.average_precision_score, response_method="decision_function")
of_controls = make_scorer(metrics.recall_score, pos_label="control")
averaged = make_scorer(metrics.recall_score, average="macro")


def examples(y, **fields):
    return Examples(np.arange(len(y), dtype=float)[:, None], np.array(y), **fields)


def evaluated(names, positive=None):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(120, 2))
    rows = Examples(X, np.where(X[:, 0] + rng.normal(size=120) > 0.6, "case", "control")).with_positive(positive)
    split = prepare(rows, make_split(rows, SplitPolicy(), 0), 0)
    return evaluate(LOGISTIC, split, metrics=names, keep_predictions=True)[0]


@given(
    st.sampled_from(
        [
            (1, 0),
            (1.0, -1.0),
            (True, False),
            ("+1", "-1"),
            ("1.0", "2.0"),
            ("YES", "no"),
            ("True", "unknown"),
            ("Y", "N"),
        ]
    ),
    st.integers(1, 5),
    st.integers(1, 5),
)
def test_one_true_and_yes_are_positive_however_common(classes, n_positive, n_other):
    assert examples([classes[1]] * n_other + [classes[0]] * n_positive).positive == classes[0]


def test_otherwise_the_rarer_class_is_and_no_test_file_or_split_has_a_say():
    y = ["a", "b", "b", "b", "a"]
    assert examples(y).positive == examples(y + ["a"] * 9, n_given_test=9).positive == "a"
    assert examples(y).only(np.array([0, 1, 4])).positive == "a"
    assert examples(y, weights=np.array([9.0, 1, 1, 1, 1])).positive == "b"
    assert [examples(y).positive for y in (["9", "10"], ["A", "T", "T"], ["a", "b", "c"])] == ["10", "A", None]


@pytest.mark.parametrize(
    ("classes", "named", "found"),
    [(["no", "yes"], False, "no"), (["0.0", "1.0"], 0, "0.0"), ([-1, 1], "-1", -1), (["a", "B"], "A", "a")],
)
def test_a_config_names_the_class_in_any_spelling(classes, named, found):
    dataset = Dataset(load=f"{__name__}:two_rows", params={"classes": classes}, positive=named)
    assert load(dataset, {}).positive == found


def two_rows(classes):
    return [[0], [1]], classes


def test_a_class_that_cannot_be_positive_is_refused():
    with pytest.raises(InputError, match="one of two classes, and there are 3"):
        examples(["a", "b", "c"]).with_positive("a")
    with pytest.raises(InputError, match="no classes"):
        examples([0.0, 1.0], task_name="regression").with_positive("1")


@pytest.mark.parametrize(("named", "positive"), [(None, "case"), ("control", "control")])
def test_shipped_and_own_scorers_and_the_kept_scores_are_about_the_same_class(named, positive):
    own = [f"{__name__}:{name}" for name in ("own_f2", "own_area", "of_controls", "averaged")]
    record = evaluated(["average_precision", "recall", *own], named)
    kept = {name: np.array(values) for name, values in record["predictions"].items()}
    truth, said = kept["label"] == positive, kept["prediction"] == positive
    assert {record["positive"], *kept["positive"]} == {positive}
    assert ((kept["score"] > 0) == said).all()
    assert record["recall"] == metrics.recall_score(truth, said)
    assert record["own_f2"] == pytest.approx(metrics.fbeta_score(truth, said, beta=2))
    area = metrics.average_precision_score(truth, kept["score"])
    assert [record["average_precision"], record["own_area"]] == pytest.approx([area, area])
    assert record["of_controls"] == metrics.recall_score(kept["label"], kept["prediction"], pos_label="control")
    assert record["averaged"] == pytest.approx(metrics.balanced_accuracy_score(truth, said))


def test_records_name_no_class_if_no_score_depends_on_it():
    assert "positive" not in evaluated(["roc_auc", f"{__name__}:of_controls", f"{__name__}:averaged"])


def test_fit_gives_no_recall_to_a_model_that_never_finds_a_case(tmp_path):
    command = ["fit", CASES, "--out", tmp_path / "m", "--metric", "recall", "--method", "majority"]
    assert 'recall: 0.00% (the positive class is "case"' in call(*command).out
    assert 'recall: 100.00% (the positive class is "control"' in call(*command, "--positive", "control").out


@pytest.mark.parametrize("command", ["fit", "compare"])
def test_an_unknown_class_is_refused_before_anything_is_written(tmp_path, command):
    said = call(command, CASES, "--out", tmp_path / "m", "--positive", "sick", succeeds=False).err
    assert '"sick" is not a class' in said and '"control"' in said and not (tmp_path / "m").exists()


def test_tables_curves_and_the_verdict_name_the_class(tmp_path):
    kept = {"row": [0, 1], "label": ["01", "02"], "prediction": ["02"] * 2, "score": [-1, -2], "positive": ["01"] * 2}
    rows = rows_of("a", [0.8, 0.9], recall=0.5, positive="01", predictions=kept)
    results = store(tmp_path, rows, metrics={"recall": {"label": "Recall", "is_share": True}})
    assert "toy (positive: 01)" in {table.name: table for table in all_tables(results)}["scores"].markdown()
    assert 'The positive class is "01"' in verdict(results, "toy")[1][-1]
    ((_, figure),) = roc_figures(results)
    assert "for class 01" in figure.get_label()


@pytest.mark.parametrize(
    ("accuracies", "is_chance"),
    [([0.5, 0.6, 0.48, 0.55], True), ([0.4] * 4, True), ([0.9, 0.92, 0.88, 0.9], False)],
)
@pytest.mark.parametrize("metric", ["accuracy", "recall"])
def test_the_verdict_says_first_if_no_method_beats_chance(tmp_path, accuracies, is_chance, metric):
    rows = rows_of("a", accuracies, recall=0.6) + rows_of("majority", [0.5] * 4, recall=0.0, constant=True)
    first = verdict(store(tmp_path, rows, metrics={metric: {"label": metric, "is_share": True}}), "toy")[1][0]
    assert first.startswith("No better than chance") == ("commonest training class" in first) == is_chance
