"""Where the figures put what the records hold, and that their text stays on the page."""

import matplotlib as mpl
import numpy as np
import pytest
from made_records import rows_of, store
from matplotlib.text import Text

from goodsim.papers.bounds.report import bound_figures
from goodsim.report.figures.across import critical_difference_figures
from goodsim.report.figures.maps import edit_cost_figure, map_figures
from goodsim.report.figures.score_panels import PanelScale, sparsity_figure
from goodsim.report.figures.style import STYLE, method_colour, round_ticks, tick_text
from goodsim.report.results import Results
from goodsim.report.statistics.scores import scores

A = [0.8, 0.7, 0.9, 0.75, 0.8]
UNCOUNTED = {"n_landmarks": None, "kernel_evaluations": None}


@pytest.fixture(autouse=True)
def style():
    with mpl.rc_context(STYLE):
        yield


def sparsity(results):
    ((_, figure),) = sparsity_figure(results)
    return figure


def lines_of(results, figure, method):
    """Its interval, its point, and any line to its cost."""
    return [line for line in figure.axes[0].lines if line.get_color() == method_colour(results, method)]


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
    assert np.diff(inches).min() > 0.03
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
def test_the_rank_diagram_says_when_its_test_can_part_no_methods(tmp_path, n_datasets, is_powerless):
    rows = [
        row
        for place in range(n_datasets)
        for name, accuracy in (("good", 0.9), ("bad", 0.5 + place / 100))
        for row in rows_of(name, [accuracy], dataset=f"set-{place}")
    ]
    ((_, figure),) = critical_difference_figures(store(tmp_path, rows))
    assert ("never can" in " ".join(figure.texts[-1].get_text().split())) == is_powerless
    assert any(line.get_color() == "black" for line in figure.axes[0].lines) == is_powerless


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


@pytest.mark.parametrize("bound", [1e4, np.inf])
def test_a_huge_bound_does_not_flatten_the_losses(tmp_path, bound):
    stored = store(tmp_path, rows_of("sllc", A[:2], n_train=[10, 100]))
    runs = stored.runs.assign(study="b", bound=bound, held_out_loss=[0.7, 0.6])
    ((_, figure),) = bound_figures(Results(runs, [], stored.manifest | {"studies": {"b": {"kind": "sllc-bound"}}}))
    above, below = figure.axes
    assert above.get_ylim()[0] < 1 < above.get_ylim()[1]
    assert list(below.lines[0].get_ydata()) == [0.7, 0.6]
    assert below.get_ylim()[1] < 2
