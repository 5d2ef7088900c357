"""Figures for a paper: their width, their text, their marks, and the user's style."""

from itertools import combinations
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pytest
from made_records import rows_of, store
from matplotlib.image import imread
from matplotlib.text import Text
from typer.testing import CliRunner

from goodsim.cli.main import app
from goodsim.report.figures import marks
from goodsim.report.figures.score_panels import sparsity_figure
from goodsim.report.figures.style import MARKER_SIZE, STYLE, Look
from goodsim.report.figures.writing import all_figures
from goodsim.report.results import Results
from goodsim.support.errors import InputError

PAPER = Path(__file__).parents[2] / "results" / "published" / "paper"
A = [0.8, 0.7, 0.9]


def figures(*words):
    return CliRunner().invoke(app, ["figures", *map(str, words)], catch_exceptions=False)


def test_at_a_columns_width_the_papers_text_has_7_points_and_stays_clear(monkeypatch):
    drawn, draw = {}, Text.draw

    def noting(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text():
            drawn[text] = Text.get_window_extent(text, renderer).padded(-1)

    monkeypatch.setattr(Text, "draw", noting)
    with Look(3.4).applied():
        found = dict(all_figures(Results.read(PAPER)))
        assert {"accuracy-sparsity", "costs-words-gesl", "map-rings", "gesl-bound-words"} <= found.keys()
        for name, figure in found.items():
            drawn.clear()
            figure.draw_without_rendering()
            assert figure.get_figwidth() == 3.4, name
            assert min(text.get_fontsize() for text in drawn) >= 7, name
            assert not [text for text in drawn if "$" in text.get_text()], name  # an exponent would be smaller
            assert all(figure.bbox.count_contains(box.corners()) == 4 for box in drawn.values()), name
            assert not [(a, b) for a, b in combinations(drawn, 2) if drawn[a].overlaps(drawn[b])], name


@pytest.mark.parametrize("n_methods", [8, 14])
def test_equal_points_do_not_hide_each_other_or_leave_the_panel(tmp_path, n_methods):
    rows = [row for k in range(n_methods) for name in "xy" for row in rows_of(f"m{k}", A, dataset=name)]
    with Look(3.4).applied():
        ((_, figure),) = sparsity_figure(store(tmp_path, rows))
        figure.draw_without_rendering()
    axis = figure.axes[0]
    places = sorted(line.get_transform().transform(line.get_xydata())[0, 0] for line in axis.lines[1::2])
    assert len(places) == n_methods
    assert np.diff(places).min() / figure.dpi * 72 > MARKER_SIZE
    assert axis.bbox.x0 < places[0] < places[-1] < axis.bbox.x1


def test_a_method_keeps_its_colour_and_marker_in_other_figures_and_experiments(tmp_path):
    shown = {"sllc": set(), "mine": set()}
    for names in (["rbf-svm", "sllc", "mine"], ["mine", "ki", "sllc", "rbf-svm"]):
        rows = [row for name in names for k in range(9) for row in rows_of(name, A[:2], dataset=f"d{k}")]
        results = store(tmp_path, rows)
        found = dict(all_figures(results))
        assert len(found) == 3
        for name, seen in shown.items():
            colour = marks.mark(results, name)["color"]
            for figure in found.values():
                own = {line.get_marker() for line in figure.axes[0].lines if line.get_color() == colour}
                (shape,) = own - {"None", "|"}
                seen.add((colour, shape))
    assert [len(seen) for seen in shown.values()] == [1, 1]
    assert len(set(marks._SHIPPED.values())) == len(marks._SHIPPED)


def test_the_users_settings_come_before_ours(tmp_path, monkeypatch):
    (tmp_path / "matplotlibrc").write_text("axes.spines.top: True\n")
    (tmp_path / "mine.mplstyle").write_text("lines.linewidth: 3\n")
    monkeypatch.chdir(tmp_path)
    with mpl.rc_context({"font.size": 9}), Look(styles=["mine.mplstyle"]).applied():
        found = [mpl.rcParams[key] for key in ("axes.spines.top", "font.size", "lines.linewidth", "axes.spines.right")]
    assert found == [True, 9, 3, False]


def test_one_command_writes_the_chosen_figures_with_their_captions_apart(tmp_path):
    (folder := tmp_path / "e").mkdir()
    store(folder, [row for name in "ab" for k in range(6) for row in rows_of(name, A, dataset=f"d{k}")])
    figures(folder, "--width", "column", "--only", "critical*", "--out", tmp_path / "full")
    figures(folder, "--width", "3.25", "--only", "critical*", "--bare", "--out", tmp_path / "bare")
    assert sorted(path.name for path in tmp_path.glob("bare/e-*")) == [
        f"e-critical-difference.{ending}" for ending in ("pdf", "png", "txt")
    ]
    assert (tmp_path / "bare/e-critical-difference.txt").read_text().startswith("Mean rank by test accuracy on 6")
    full, bare = (imread(tmp_path / name / "e-critical-difference.png").shape for name in ("full", "bare"))
    assert (full[1], bare[1]) == pytest.approx((3.4 * STYLE["savefig.dpi"], 3.25 * STYLE["savefig.dpi"]), abs=1)
    assert bare[0] < 0.7 * full[0]
    assert not (folder / "figures").exists()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--width wide", "Give column, page, or inches"),
        ("--width nan", "Give column, page, or inches"),
        ("--style none", "none is no style"),
        ("--only map", "Add --out"),
        ("--only map --out out", "no figure is named map. These records give accuracy-sparsity"),
    ],
)
def test_a_wrong_flag_is_explained(tmp_path, monkeypatch, flags, message):
    store(tmp_path, rows_of("a", A))
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=message):
        figures(tmp_path, *flags.split())
