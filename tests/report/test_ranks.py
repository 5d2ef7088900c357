"""What is said across data sets, of records whose scores are known."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_records import rows_of, sheet, store, tables_of
from scipy import stats

from goodsim.report.figures import across
from goodsim.report.statistics import intervals
from goodsim.report.statistics.ranks import leagues
from goodsim.report.statistics.scores import by_method
from goodsim.report.tables.render import ReportTable

LEADS = {
    "rbf-svm": [0] * 10,
    "near": [1, -2, 3, -4, 5, 0, 0.5, -1.5, 2.5, -3.5],
    "far": [-11, -12, -13, -14, -15, -16, -17, -18, -19, -20],
}
COSTS = {"rbf-svm": [100] * 10, "near": [5, 20] * 5, "far": [None] * 10}


def records(leads=LEADS):
    return [
        row
        for method, points in leads.items()
        for place, lead in enumerate(points)
        for row in rows_of(
            method, [0.7 + lead / 100, 0.8 + lead / 100], dataset=f"d{place}", kernel_evaluations=COSTS[method][place]
        )
    ]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    floor = [row for place in range(10) for row in rows_of("majority", [0.1, 0.1], dataset=f"d{place}")]
    return store(tmp_path_factory.mktemp("ranks"), records() + floor, reference=["rbf-svm"])


def test_ranks_leads_and_tests_are_those_of_scipy(results):
    tables = tables_of(results)
    rows = sheet(tables["ranks"])
    ranks = stats.rankdata(-np.array(list(LEADS.values())), axis=0).mean(axis=1)
    assert {name: float(row["Mean rank"]) for name, row in rows.items()} == pytest.approx(
        dict(zip(LEADS, ranks, strict=True))
    )
    near, interval = rows["near"], stats.ttest_1samp(LEADS["near"], 0).confidence_interval()
    found = [float(near[name]) for name in ("Mean lead", "Lead low", "Lead high", "Worst lead", "Cost %")]
    assert found == pytest.approx([0.1, *interval, -4, 10], abs=0.0051)
    assert [near[name] for name in ("Wins", "Ties", "Losses")] == ["5", "1", "4"]
    assert float(rows["far"]["p"]) == pytest.approx(2 * stats.wilcoxon(LEADS["far"]).pvalue, rel=0.01)
    assert tables["wins"].rows[0] == ["near", "", "5–1–4", "10–0–0*"]
    assert "Not ranked here: majority" in tables["ranks"].note
    assert leagues(results)[0].groups == [["near", "rbf-svm"]]
    assert tables["scores"].header[0] == "Data set"
    assert tables["scores"].rows[0][:3] == ["d0", "75.00 ± 7.07", "76.00 ± 7.07"]


def test_the_table_of_scores_closes_with_the_mean_ranks(results):
    table = tables_of(results)["scores"]
    assert table.header == ["Data set", "rbf-svm", "near", "far", "majority"]
    assert "\\midrule\nMean rank & 1.55 & 1.45 & 3.00 &  \\\\\n\\bottomrule" in table.latex()
    assert "Mean rank" not in table.csv()


def test_the_figures_show_the_tables_numbers(results):
    ((_, figure),) = across.cost_figure(results)
    leads, costs = ([text.get_text() for text in axis.texts] for axis in figure.axes)
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()] == ["near", "rbf-svm", "far"]
    assert (leads, costs) == (["+0.10", "-15.50"], ["0.1×", "n/a"])
    ((_, figure),) = across.critical_difference_figures(results)
    assert [text.get_text().strip() for text in figure.axes[0].texts] == ["near (1.45)", "rbf-svm (1.55)", "far (3.00)"]


@pytest.mark.parametrize("broken", ["near", "rbf-svm"])
def test_a_method_that_failed_on_a_data_set_comes_last_there(tmp_path, broken):
    rows = records({name: leads[:3] for name, leads in LEADS.items()})
    for row in rows:
        if (row["method"], row["dataset"]) == (broken, "d0"):
            row |= {"status": "failed", "accuracy": None}
    stored = store(tmp_path, rows)
    assert leagues(stored)[0].tally(broken, "far") == (2, 0, 1)
    assert "no score, so last, on 1 data set" in sheet(tables_of(stored)["ranks"])[broken]["Notes"]


def test_only_methods_that_ran_on_the_same_data_sets_are_ranked_together(tmp_path):
    cells = [(f"table{n}", method) for n in range(4) for method in "abc"] + [("table4", "a"), ("table4", "b")]
    cells += [(f"words{n}", method) for n in range(3) for method in "xy"]
    stored = store(tmp_path, [row for dataset, method in cells for row in rows_of(method, [0.5], dataset=dataset)])
    assert [(len(league.scores), league.methods) for league in leagues(stored)] == [(4, [*"abc"]), (3, [*"xy"])]


def test_each_split_takes_the_classifier_that_validated_best_whatever_it_tested(tmp_path):
    rows = rows_of(
        "a", [0.1, 0.9, 0.3, None], validation_accuracy=[0.8, 0.6, 0.7, None], status=["ok"] * 3 + ["failed"]
    )
    rows += rows_of("a", [0.9, 0.2, 0.9, 0.4], classifier="knn", validation_accuracy=[0.7, 0.7, 0.7, None])
    stored = store(tmp_path, rows)
    assert by_method(stored)["toy"][0].values.tolist() == [0.1, 0.2, 0.3, 0.4]
    assert tables_of(stored)["knn"].rows == [["a", "60.00 (5)"]]


@settings(max_examples=15, deadline=None)
@given(st.lists(st.integers(-4, 4), min_size=1, max_size=6))
def test_wilcoxons_p_is_the_share_of_sign_flips_as_extreme(differences):
    unequal = np.array([number for number in differences if number])
    ranks = stats.rankdata(abs(unequal))
    sums = [abs(ranks @ (2 * np.array(signs) - 1)) for signs in np.ndindex(*[2] * len(unequal))]
    expected = np.mean(np.array(sums) >= abs(ranks @ np.sign(unequal)))
    assert intervals.wilcoxon_p_value(np.array(differences, float)) == pytest.approx(expected)


def test_latex_turns_flags_into_footnotes_and_leaves_names_alone():
    rows = [["a [my own]", "1 ± 2 [1/5 failed]"], ["b", "3 [2 splits] [1/5 failed]"]]
    lines = ReportTable("t", "", ["Method", "x [in cm]"], rows).latex().splitlines()
    assert lines[2] == r"Method & x {[}in cm{]} \\"
    assert lines[4:6] == [r"a {[}my own{]} & 1 $\pm$ 2\textsuperscript{a} \\", r"b & 3\textsuperscript{b,a} \\"]
    assert lines[7] == r"\multicolumn{2}{l}{\footnotesize\textsuperscript{a} 1/5 failed} \\"


def test_a_data_set_may_lead_with_another_metric(tmp_path):
    rows = [row for name in ("plain", "ranked") for row in rows_of("a", [0.5], dataset=name, roc_auc=0.9)]
    metrics = {"accuracy": {"label": "Accuracy", "is_share": True}, "roc_auc": {"label": "ROC AUC", "is_share": True}}
    table = tables_of(store(tmp_path, rows, metrics=metrics, lead_with={"ranked": "roc_auc"}))["scores"]
    assert (table.header[1:], table.rows) == (["plain (accuracy)", "ranked (ROC AUC)"], [["a", "50.00", "90.00"]])
    assert table.title.startswith("Test accuracy or ROC AUC")


def test_leads_in_an_error_do_not_depend_on_each_data_sets_unit(tmp_path):
    column, ratios = "neg_root_mean_squared_error", {"rbf-svm": [1, 1, 1], "other": [0.5, 2, 0.8]}
    rows = [
        row
        for method, factors in ratios.items()
        for place, (unit, factor) in enumerate(zip([1e-6, 1, 1e6], factors, strict=True))
        for row in rows_of(method, [None] * 2, dataset=f"d{place}", **{column: [-unit * factor, -3 * unit * factor]})
    ]
    metrics = {column: {"label": "RMSE", "is_share": False, "is_loss": True}}
    found = sheet(tables_of(store(tmp_path, rows, metrics=metrics, predicts_numbers=True))["ranks"])["other"]
    assert float(found["Mean lead"]) == pytest.approx(100 * np.log(1 / 0.8) / 3, abs=0.01)
    assert [found[name] for name in ("Worst lead", "Wins", "Losses")] == ["-69.31", "2", "1"]
