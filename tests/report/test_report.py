"""What the tables and figures say of records whose scores are known."""

import numpy as np
import pytest
from made_records import rows_of, sheet, store, tables_of
from scipy import stats

from goodsim.protocol.records import pack_bits
from goodsim.report.figures.marks import mark
from goodsim.report.figures.score_panels import sparsity_figure
from goodsim.report.statistics import intervals
from goodsim.report.statistics.scores import against_the_best, is_level, scores
from goodsim.report.sweep import sweep_figures
from goodsim.report.tables.writing import macros
from goodsim.support.errors import InputError

A, B = [0.8, 0.7, 0.9, 0.75, 0.8], [0.82, 0.8, 0.88, 0.85, 0.9]
METRICS = {
    "neg_log_loss": {"label": "Negative log loss", "is_share": False},
    "roc_auc": {"label": "ROC AUC", "is_share": True},
}


def difference_in(row):
    return [float(row[column] or "nan") for column in ("Difference", "Difference low", "Difference high")]


def expected(differences, ratio):
    error = np.std(differences, ddof=1) * np.sqrt(1 / len(differences) + ratio)
    return np.array([np.mean(differences), *stats.t.interval(0.95, len(differences) - 1, np.mean(differences), error)])


@pytest.mark.parametrize(("split", "ratio"), [({}, 30 / 70), ({"folds": 5}, 1 / 4)])
@pytest.mark.parametrize("labels", [70, 20])
def test_the_interval_follows_the_split_and_not_the_labels_that_a_method_used(tmp_path, split, ratio, labels):
    tables = tables_of(store(tmp_path, rows_of("a", A, n_train=labels) + rows_of("b", B), {"split": split}))
    for name in ("differences", "vectors"):
        row = sheet(tables[name])["b"]
        assert difference_in(row) == pytest.approx(100 * expected(np.subtract(B, A), ratio), abs=0.0051)
        assert row.get("Notes", "") == ("[70 labels against 20]" if labels == 20 else "")
    own = sheet(tables["vectors"])["a"]
    assert (float(own["Low"]), own["Labels"]) == (pytest.approx(100 * expected(A, ratio)[1], abs=0.0051), str(labels))
    assert ("only 20 labels" in tables["linear"].markdown()) == (labels == 20)


def test_methods_are_paired_by_seed_on_the_splits_that_both_ran(tmp_path):
    tables = tables_of(store(tmp_path, rows_of("a", A) + rows_of("b", B[:3], seed=[4, 0, 2])))
    row = sheet(tables["differences"])["b"]
    assert difference_in(row) == pytest.approx(100 * expected([0.02, 0, -0.02], 3 / 7), abs=0.0051)
    assert (row["Shared splits"], tables["linear"].rows[1][1]) == ("3", "83.33 (5) [3 splits]")
    assert tables["differences"].rows[1][1].endswith("[3 shared splits]")


@pytest.mark.parametrize(("named", "reference"), [([], "a"), (["absent", "broken", "b", "a"], "b")])
def test_the_reference_is_the_first_named_method_with_a_score(tmp_path, named, reference):
    rows = rows_of("broken", [None], status="failed") + rows_of("a", A) + rows_of("b", B)
    table = tables_of(store(tmp_path, rows, reference=named))["differences"]
    assert [method for method, cell in table.rows if cell.startswith("reference")] == [reference]


def single_split(**columns):
    first, second = np.arange(30) < 9, np.abs(np.arange(30) - 9) < 2
    rows = [
        rows_of(name, [1 - wrong.mean()], details={"errors": pack_bits(wrong)}, **columns)[0]
        for name, wrong in (("a", first), ("b", second))
    ]
    return rows, intervals.tango_interval(second, first)


def test_a_single_split_takes_its_interval_from_the_stored_errors(tmp_path):
    rows, (low, high) = single_split()
    row = sheet(tables_of(store(tmp_path, rows))["vectors"])["b"]
    assert difference_in(row) == pytest.approx([20, 100 * low, 100 * high], abs=0.0051)
    rows[1]["accuracy"] = 0.95
    with pytest.raises(InputError, match=r"details\.1\.errors"):
        store(tmp_path, rows)


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        (single_split(roc_auc=0.9)[0], {"metrics": {"roc_auc": METRICS["roc_auc"]}}),
        (single_split()[0], {"dataset": {"split": {"groups": "subject"}}}),
        (rows_of("a", A) + rows_of("b", B), {"dataset": {"test_file": {"path": "test.csv"}}}),
    ],
)
def test_no_interval_is_invented(tmp_path, rows, options):
    table = tables_of(store(tmp_path, rows, **options))["vectors"]
    row = sheet(table)["b"]
    assert row["Difference"]
    assert [row[column] for column in ("Low", "High", "Difference low", "Difference high")] == [""] * 4
    assert "no sound one" in table.note


def test_the_first_metric_leads_and_an_empty_cell_is_shown(tmp_path):
    first, second = [-3.0, -2.0, -2.5, -4.0, -2.0], [-0.5, -0.4, None, -0.7, -0.3]
    rows = rows_of("a", A, neg_log_loss=first, roc_auc=None, message="no scores")
    rows += rows_of("b", B, neg_log_loss=second, roc_auc=0.9, message=[None, None, "one class", None, None])
    tables = tables_of(results := store(tmp_path, rows, metrics=METRICS))
    assert tables["overall"].rows[1] == ["b", "-0.4750 (5) [1/5 without negative log loss]"]
    assert "b: one class." in tables["overall"].note
    a, b = sheet(tables["vectors"]).values()
    assert difference_in(b) == pytest.approx(expected([2.5, 1.6, 3.3, 1.7], 3 / 7), abs=6e-5)
    assert (b["ROC AUC %"], b["Accuracy %"], a["ROC AUC %"]) == ("90.00", "85.00", "")
    assert a["Notes"] == "reference [5/5 without ROC AUC]"
    for name, text in (("score", "-0.4750"), ("roc_auc", "90.00"), ("accuracy", "85.00"), ("difference", "+2.2750")):
        assert f"goodsim/e/toy/b/linear/{name}\\endcsname{{{text}}}" in macros(results)
    ((_, figure),) = sparsity_figure(results)
    assert figure.get_supylabel() == "test negative log loss"
    assert figure.axes[0].get_ylim()[0] < -2.7
    with pytest.raises(InputError, match=r"line 9: .*neg_log_loss is empty, but message gives no reason"):
        store(tmp_path, [row | {"message": None} if row["method"] == "b" else row for row in rows], metrics=METRICS)


def test_a_constant_model_keeps_its_score_is_flagged_and_never_on_target(tmp_path):
    rows = rows_of("rbf-svm", A, classifier="own", kernel_evaluations=100, constant=False)
    rows += rows_of("sound", A, constant=False) + rows_of("stuck", B, constant=[True, False, False, False, True])
    rows += rows_of("majority", B, classifier="own", n_landmarks=None, kernel_evaluations=None, constant=True)
    tables = tables_of(results := store(tmp_path, rows))
    assert tables["overall"].rows[2:] == [["stuck", "85.00 (5) [2/5 constant]"], ["majority", "85.00"]]
    for name in ("linear", "differences", "vectors", "svm", "cost"):
        assert tables[name].markdown().count("/5 constant]") == 1, name
    assert [row["On target"] for row in sheet(tables["svm"]).values()] == ["", "yes", "no", ""]
    assert [row["Constant models"] for row in sheet(tables["diagnostics"]).values()] == ["0", "0", "2", "5"]
    svm, _, stuck, _ = against_the_best(results, scores(results))
    assert (stuck, is_level(svm)) == (1, True)  # it learnt on three splits, and has the highest mean
    assert svm < 1


def test_only_the_cost_table_depends_on_measured_times(tmp_path):
    def timed(seconds):
        columns = {"seconds": seconds, "predict_seconds": seconds / 1000}
        rows = rows_of("a", A, **columns) + rows_of("a", B, classifier="knn", **columns)
        results = store(tmp_path, rows)
        return tables_of(results) | {"macros": macros(results)}

    quick, slow = timed(0.3), timed(0.6)
    assert [name for name in quick if quick[name] != slow[name]] == ["cost"]
    assert quick["cost"].rows[0][3:] == ["5", "0.6", "10"]


def test_any_kind_classifier_and_grid_gets_its_tables_and_figure(tmp_path):
    grid = [{"similarity__width": [1, 2, 4, None], "mode": ["a", ["b"], {"c": 1}]}]
    rows = rows_of("a", A, classifier="my vote", parameters={"similarity__width": 4, "mode": ["b"]})
    results = store(tmp_path, rows + rows_of("b", B), {"kind": "time/series"}, {"grid": grid})
    tables = tables_of(results)
    assert list(tables) == ["scores", "differences", "kind-time-series", "cost", "diagnostics"]
    assert tables["diagnostics"].rows[0][2:4] == ["my vote", "similarity__width = 4 in 100%"]
    ((_, figure),) = sparsity_figure(results)
    assert [text.get_text() for text in figure.legends[0].get_texts()] == ["a", "b"]


def test_the_largest_class_does_not_flatten_the_figures(tmp_path):
    rows = rows_of("rbf-svm", A, classifier="own") + rows_of("b", B)
    results = store(tmp_path, rows + rows_of("majority", [0.1] * 5, classifier="own", constant=True))
    for _, figure in sparsity_figure(results):
        assert 50 < figure.axes[0].get_ylim()[0] < 79
        assert "baseline: 10.00" in figure.axes[0].get_title()


def test_any_number_of_methods_get_distinct_colours(tmp_path):
    names = [
        "ki", "sllc", "lmnn", "itml", "levenshtein", "gesl", "ngram-logistic", "stochastic", "gesl-mean", "gesl-ngrams",
        "ngram-sllc", "ngram-cosine", "levenshtein-pooled", "gesl-pooled", "gesl-mean-pooled", "ngram-pruned",
        "logistic", "nystroem", "boosting", "majority", *(f"mine-{number}" for number in range(20)),
    ]  # fmt: skip
    results = store(tmp_path, [row for name in names for row in rows_of(name, [0.5])])
    assert len({mark(results, name)["color"].lower() for name in names}) == len(names)


def test_every_metric_has_the_interval_that_it_would_have_as_the_first(tmp_path):
    areas = {"a": [0.9, 0.8, 0.85, 0.95, 0.9], "b": [0.7, 0.75, 0.8, 0.7, 0.9]}
    rows = rows_of("a", A, roc_auc=areas["a"]) + rows_of("b", B, roc_auc=areas["b"])
    first = sheet(tables_of(store(tmp_path, rows))["vectors"])["b"]
    results = store(tmp_path, rows, metrics={"roc_auc": METRICS["roc_auc"]})
    own, lead = (sheet(tables_of(results)[name])["b"] for name in ("metrics", "metric-differences"))
    assert (own["Accuracy low"], own["Accuracy high"]) == (first["Low"], first["High"])
    assert (lead["Accuracy low"], lead["Accuracy high"]) == (first["Difference low"], first["Difference high"])
    reach = stats.t.ppf(0.975, 4) * np.sqrt(1 / 5 + 30 / 70) * np.std(areas["b"], ddof=1)
    assert (own["ROC AUC low"], lead["ROC AUC %"]) == (f"{77 - 100 * reach:.2f}", "-11.00")
    assert f"goodsim/e/toy/b/linear/accuracy-low\\endcsname{{{first['Low']}}}" in macros(results)


def test_a_sweep_has_intervals_and_needs_no_landmarks(tmp_path):
    point = {"setting": "s/a", "study": "s", "curve": "a", "swept": 5, "n_landmarks": None}
    studies = {"s": {"kind": "sweep", "params": {"vary": "k"}}}
    results = store(tmp_path, rows_of("a", A) + rows_of("a", A, **point), studies=studies)
    swept, main = (sheet(tables_of(results)[name])["a"] for name in ("s", "vectors"))
    assert (swept["Accuracy low"], swept["Accuracy high"]) == (main["Low"], main["High"])
    ((_, figure),) = sweep_figures(results)
    assert "Landmarks" not in swept
    assert len(figure.axes) == 1


def test_the_diagnostics_count_the_choices_at_the_end_of_a_widening_grid(tmp_path):
    rows = rows_of("rbf-svm", [0.9] * 4, classifier="own", parameters=[{"C": C} for C in (1, 10, 10, 100)])
    results = store(tmp_path, rows, method={"grid": [{"C": [0.1, 1, 10, 100]}], "start_within": {"C": [1, 10]}})
    shown = tables_of(results)["diagnostics"]
    assert sheet(shown)["rbf-svm"]["Often at the edge of its grid"] == "C = 100 in 25%"
    assert "over all data sets: rbf-svm 1 of 4." in shown.note
