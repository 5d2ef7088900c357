"""Where the figures put what the records hold, and that their text stays on the page."""

import numpy as np
import pytest
from made_records import rows_of, store
from matplotlib.text import Text

from goodsim.report.figures.across import critical_difference_figures
from goodsim.report.figures.maps import edit_cost_figure, map_figures
from goodsim.report.figures.marks import mark
from goodsim.report.figures.score_panels import PanelScale, sparsity_figure
from goodsim.report.figures.style import Look, round_ticks, tick_text
from goodsim.report.figures.writing import all_figures
from goodsim.report.results import Results
from goodsim.report.statistics.scores import scores
from goodsim.report.tables.writing import all_tables

A = [0.8, 0.7, 0.9, 0.75, 0.8]
UNCOUNTED = {"n_landmarks": None, "kernel_evaluations": None}


@pytest.fixture(autouse=True)
def style():
    with Look().applied():
        yield


def sparsity(results):
    ((_, figure),) = sparsity_figure(results)
    return figure


def lines_of(results, figure, method):
    """Its interval, its point, and any line to its cost."""
    return [line for line in figure.axes[0].lines if line.get_color() == mark(results, method)["color"]]


def ticks_of(axis):
    return {label.get_text(): label.get_position()[0] for label in axis.get_xticklabels()}


def test_no_landmarks_are_drawn_at_0_and_a_mean_under_1_where_it_is(tmp_path):
    sizes = {"none": 0, "seldom": [0, 0, 0, 1, 1], "one": 1}
    rows = [row for name, n in sizes.items() for row in rows_of(name, A, n_landmarks=n, kernel_evaluations=n)]
    figure = sparsity(results := store(tmp_path, rows))
    none, seldom, one = (lines_of(results, figure, name)[1].get_xdata()[0] for name in sizes)
    ticks = ticks_of(figure.axes[0])
    assert (none, seldom, one) == (ticks["0"], 0.4, ticks["1"])
    assert figure.axes[0].get_xlim()[0] < none < seldom


def test_one_landmark_behind_a_kpca_is_shown_with_its_whole_cost(tmp_path):
    results = store(tmp_path, rows_of("sllc", A, n_landmarks=1, kernel_evaluations=489) + rows_of("plain", A))
    figure = sparsity(results)
    assert list(lines_of(results, figure, "sllc")[2].get_xdata()) == [1, 489]
    assert figure.axes[0].get_xlim()[1] > 489
    assert len(lines_of(results, figure, "plain")) == 2


def test_equal_methods_and_baselines_each_show_their_interval(tmp_path):
    rows = rows_of("rbf-svm", A) + rows_of("twin", A)
    results = store(tmp_path, rows + rows_of("logistic", A, **UNCOUNTED) + rows_of("boosting", A, **UNCOUNTED))
    figure = sparsity(results)
    inches = []
    for score in scores(results):
        bar, point = lines_of(results, figure, score.method)
        assert bar.get_ydata() == pytest.approx(100 * np.array(score.interval))
        inches.append(point.get_transform().transform(point.get_xydata())[0, 0] / figure.dpi)
    assert np.diff(inches).min() > 0.06
    assert list(ticks_of(figure.axes[0])) == ["5", "10", "n/a"]


@pytest.mark.parametrize("low", [0.01, 0.4, 1, 2.1, 4.6, 21, 101, 5516])
@pytest.mark.parametrize("ratio", [1, 1.5, 4, 4.9, 9, 30, 1e3, 1e7])
def test_any_counts_get_two_to_four_labelled_ticks(low, ratio):
    scale = PanelScale.of([low, low * ratio], 0)
    assert scale.low < low <= low * ratio < scale.high
    assert 2 <= len(round_ticks(scale.low, scale.high, 4)) <= 4


def test_short_tick_labels_lose_no_digit():
    assert [tick_text(value) for value in (0.003, 500, 1024, 1500, 1e4, 2e6)] == [
        "0.003", "500", "1024", "1.5k", "10k", "2M",
    ]  # fmt: skip


def test_a_score_in_tiny_units_fills_its_panel(tmp_path):
    rows = rows_of("a", A, error=[-1e-6 * value for value in A])
    figure = sparsity(store(tmp_path, rows, metrics={"error": {"label": "Negative error", "is_share": False}}))
    low, high = figure.axes[0].get_ylim()
    assert -1.1e-6 < low < high < -0.5e-6


def test_long_and_many_names_stay_on_the_page_and_under_the_panel(tmp_path):
    names = ["a method whose name is far too long for one line of a narrow figure's legend", *"bcdefg"]
    figure = sparsity(store(tmp_path, [row for name in names for row in rows_of(name, A)]))
    figure.draw_without_rendering()
    legend, note = figure.legends[0].get_window_extent(), figure.texts[-1].get_window_extent()
    assert 0 <= note.y0 < note.y1 <= legend.y0 < legend.y1 <= figure.axes[0].get_tightbbox().y0
    for text in (*figure.legends[0].findobj(Text), *figure.texts):
        assert 0 <= text.get_window_extent().x0 <= text.get_window_extent().x1 <= figure.bbox.x1


@pytest.mark.parametrize(("n_datasets", "is_powerless"), [(5, True), (6, False)])
def test_no_rank_diagram_is_drawn_where_its_test_can_part_no_methods(tmp_path, n_datasets, is_powerless):
    rows = [
        row
        for place in range(n_datasets)
        for name, accuracy in (("good", 0.9), ("bad", 0.5 + place / 100))
        for row in rows_of(name, [accuracy], dataset=f"set-{place}")
    ]
    assert len(list(critical_difference_figures(store(tmp_path, rows)))) == (not is_powerless)


def test_a_map_of_one_component_counts_its_points(tmp_path):
    results = store(tmp_path, rows_of("a", A))
    flat = {"points": [[-1, 0]] * 3 + [[1, 0]] * 2, "labels": [0, 0, 0, 1, 1], "variance": [1, 0]}
    details = [{"dataset": "toy", "method": "a", "map": flat}]
    ((_, figure),) = map_figures(Results(results.runs, details, results.manifest))
    assert [patch.get_data().values[[0, -1]].tolist() for patch in figure.axes[0].patches] == [[3, 0], [0, 2]]


def test_only_edits_that_cost_nothing_are_blank(tmp_path):
    entry = {"dataset": "toy", "method": "a", "costs": {"symbols": ["x"], "values": [[0, 0.001], [2, 0]]}}
    (image,) = edit_cost_figure(store(tmp_path, rows_of("a", A)), entry).axes[0].images
    assert image.get_array().tolist() == [[None, 0.001], [2, None]]


def test_nearest_neighbours_are_shown_where_they_are_a_methods_only_classifier(tmp_path):
    voting = {"classifier": "knn", "n_landmarks": 70, "kernel_evaluations": 70}
    results = store(tmp_path, rows_of("both", A) + rows_of("both", A, **voting) + rows_of("1-nn", A, **voting))
    figure = sparsity(results)
    assert [[line.get_xdata()[0] for line in lines_of(results, figure, name)] for name in ("both", "1-nn")] == [
        [5, 5], [70, 70],
    ]  # fmt: skip


def test_methods_without_landmarks_or_accuracy_get_a_figure_of_their_scores(tmp_path):
    rows = [row for name in "ab" for row in rows_of(name, [None] * 5, recall_at_1=A, **UNCOUNTED)]
    task = {"metrics": {"recall_at_1": {"label": "Recall at 1", "is_share": True}}}
    stored = store(tmp_path, [row | {"accuracy": 0.5} for row in rows], **task)
    results = Results(stored.runs.assign(accuracy=np.nan), [], stored.manifest | task)
    ((name, figure),) = all_figures(results)
    bar, point = lines_of(results, figure, "b")
    assert (name, figure.axes[0].get_xlabel()) == ("scores", "test recall at 1, %")
    assert [*point.get_xdata(), *bar.get_xdata()] == pytest.approx([79, *(100 * np.array(scores(results)[1].interval))])
    assert "ccuracy" not in "".join(table.markdown() for table in all_tables(results))


def test_more_panels_than_fit_on_a_page_go_to_a_further_figure(tmp_path):
    results = store(tmp_path, [row for k in range(14) for row in rows_of("a", A[:2], dataset=f"d{k}")])
    with Look(3.4).applied():
        figures = dict(sparsity_figure(results))
    assert list(figures) == ["accuracy-sparsity", "accuracy-sparsity-2"]
    assert [axis.get_title() for one in figures.values() for axis in one.axes] == [f"d{k}" for k in range(14)]
    assert max(one.get_figheight() for one in figures.values()) < 9


def test_symbols_that_cannot_be_named_at_this_width_give_way_to_those_with_dearer_edits(tmp_path):
    symbols = [f"s{k}" for k in range(40)]
    costs = {"symbols": symbols, "values": np.add.outer(range(41), range(41)).tolist()}
    with Look(3.4).applied():
        figure = edit_cost_figure(store(tmp_path, rows_of("a", A)), {"dataset": "toy", "method": "a", "costs": costs})
    first, *named = (label.get_text() for label in figure.axes[0].get_yticklabels())
    assert (first, named) == ("(none)", symbols[-len(named) :])
    assert f"the {len(named)} with the dearest edits" in figure.get_label()
