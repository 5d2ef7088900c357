"""The page of `explain --html`, and the plots that the library draws."""

import re
from base64 import b64decode
from html import unescape
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from commands import call
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from shipped import ROOT

import goodsim
from goodsim.plots import Plots

SAMPLES = ROOT / "tests" / "samples"
PRICE, TOWN, LONG, YES = "$ in US$ <b>", "城市", "a long name " * 9 + "ends", "<script>$x^$"
CONFIG = (
    "methods: {few: {estimator: 'goodsim:LandmarkClassifier', spaces: [raw], params: {n_landmarks: 3, family: short}}}"
)


def table(n_classes=2):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({PRICE: rng.normal(size=150).round(2), TOWN: rng.choice(["北京", "$a_$", "_b"], 150)})
    frame[LONG] = np.where(rng.random(150) < 0.2, np.nan, rng.normal(size=150).round(2))
    score = frame[PRICE] + (frame[TOWN] == "北京") + frame[LONG].fillna(1)
    return frame, np.array(["no", YES, "_c"])[np.digitize(score, [1, 2][: n_classes - 1])], score


def axes():
    return Figure().add_subplot()


def page_of(folder, model, *arguments):
    """Its HTML, and the texts in its plots."""
    call("explain", model, *arguments, "--html", folder / "page.html")
    html = (folder / "page.html").read_text(encoding="utf-8")
    sources = re.findall(r'(?:src|href)="([^"]*)"', html)
    assert all(source.startswith("data:image/svg+xml;base64,") for source in sources)
    assert not re.search(r"<script|url\(|@import|://", html)
    plots = [ElementTree.fromstring(b64decode(source.partition(",")[2])) for source in sources]
    return html, [[one.text for one in plot.iterfind(".//{*}text")] for plot in plots]


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    folder, (frame, y, _) = tmp_path_factory.mktemp("page"), table()
    frame.assign(y=y).to_csv(folder / "t.csv", index=False)
    (folder / "few.yaml").write_text(CONFIG)
    flags = ["--configfile", folder / "few.yaml", "--method", "few", "--threshold", 0.3, "--positive", YES]
    call("fit", folder / "t.csv", *flags, "--out", folder / "t.model")
    return folder


def test_the_page_has_all_that_explain_prints_and_keeps_text_as_text(fitted):
    html, plots = page_of(fitted, fitted / "t.model", fitted / "t.csv", "--keep", "y")
    text = unescape(re.sub("<[^>]*>", "", html))
    printed = call("explain", fitted / "t.model").out.splitlines()
    assert [line for line in printed if line not in text] == ["The file holds no training row."]
    assert "Confusion at the threshold 0.3" in text
    assert text.count("Predicted: ") == 3
    confusion, _, importance, *others = plots
    assert YES in confusion
    assert {PRICE, TOWN} <= set(importance)
    assert any(one.endswith("a long name ends") for one in importance)
    assert any({"北京", "$a_$"} <= set(plot) for plot in others)


def test_the_held_out_plots_are_of_the_stored_figures(fitted):
    model = goodsim.load_model(fitted / "t.model")
    found, plots = model.summary.worse, Plots(model)
    counts = [found.confusion[truth].get(said, 0) for truth in (YES, "no") for said in (YES, "no")]
    assert [float(one.get_text()) for one in plots.confusion(axes()).texts] == counts
    dots = plots.calibration(axes()).collections[0].get_offsets()
    assert np.allclose(dots, [(one.n_expected / one.n_rows, one.n_found / one.n_rows) for one in found.calibration])
    frame = table()[0]
    bars = Plots(model, frame).breakdown(0, ax=axes())  # for the positive class, which sorts first
    chance = model.predict_proba(frame)[0, 0]
    assert float(bars.get_xlabel().split()[-2]) == pytest.approx(np.log(chance / (1 - chance)), rel=0.01)


def test_a_loaded_model_gives_the_shapley_values_of_a_frame(fitted):
    model, frame = goodsim.load_model(fitted / "t.model"), table()[0]
    values, chances = model.shapley_values(frame[[LONG, TOWN, PRICE]].assign(spare=1)), model.predict_proba(frame)
    assert model.classifier.columns_.names == [PRICE, TOWN, LONG]
    assert values.sum(axis=1) + model.expected_value_ == pytest.approx(np.log(chances[:, 1] / chances[:, 0]))
    with pytest.raises(ValueError, match="only learned landmarks"):
        goodsim.load_model(SAMPLES / "logistic-v2.model").shapley_values(frame)


def test_only_a_page_as_goodsim_wrote_it_is_replaced(tmp_path):
    model, target = SAMPLES / "table-v1.model", tmp_path / "page.html"
    first = page_of(tmp_path, model)
    assert page_of(tmp_path, model) == first
    for mine in ("<p>mine</p>", first[0].replace("<body>", "<body>My notes")):
        target.write_text(mine, encoding="utf-8")
        assert "left as it is" in call("explain", model, "--html", target, succeeds=False).err
        assert target.read_text(encoding="utf-8") == mine


def test_training_rows_are_shown_only_if_they_are_given(tmp_path):
    words = [f"{stem}{end}" for stem in ("walk", "sing", "read", "mang", "parl", "dans") for end in ("ing", "er")]
    labels = ["en", "fr"] * 6
    pd.DataFrame({"word": words, "y": labels}).to_csv(tmp_path / "all.csv", index=False)
    (tmp_path / "new.csv").write_text("item,word\ntalking,talking\n")
    call("fit", tmp_path / "all.csv", "--method", "levenshtein", "--test", 0, "--out", tmp_path / "linear.model")
    goodsim.save_model(goodsim.LandmarkClassifier(2, family="whole").fit(words, labels), tmp_path / "whole.model")
    for model in (tmp_path / "linear.model", tmp_path / "whole.model"):
        held = {word for word in words if word in call("explain", model).out}
        assert held
        for data in ([], [tmp_path / "new.csv"]):
            html = page_of(tmp_path, model, *data, "--column", "word")[0]
            assert not re.search("|".join([*words, "all.csv"]), html)
        html = page_of(tmp_path, model, tmp_path / "all.csv", "--column", "word")[0]
        assert all(word in html for word in held)
        assert "not shown" not in html


@pytest.mark.parametrize("name", ["logistic-v2", "neighbors-v1", "regression-v2", "motifs-v2", "series-v2", "trees-v2"])
def test_stored_models_of_every_sort_get_a_page(name, tmp_path):
    html, _ = page_of(tmp_path, SAMPLES / f"{name}.model", SAMPLES / f"{name}.csv", "--top", 1)
    shown = re.findall(r'line (\d+)</h3><p>Predicted: <b>"?([^",<]*)', unescape(html))
    model = goodsim.load_model(SAMPLES / f"{name}.model")
    answers = dict(
        zip(model.read(SAMPLES / f"{name}.csv").lines, model.predict_file(SAMPLES / f"{name}.csv"), strict=True)
    )
    assert len(shown) == 3
    assert all(said == model.summary.task.shown_target(answers[int(line)]).strip('"') for line, said in shown)


@pytest.mark.parametrize("n_classes", [None, 2, 3])
def test_the_plots_of_a_table_show_its_shapley_values(n_classes):
    frame, y, score = table(n_classes or 2)
    model = goodsim.LandmarkClassifier(3).fit(frame, y) if n_classes else goodsim.LandmarkRegressor(3).fit(frame, score)
    plots, values = Plots(model, frame), model.shapley_values(frame)
    totals = model.decision_function(frame) if n_classes else model.predict(frame)
    if n_classes == 3:
        side = totals[4].argmax()
        values, totals = (1.5 * (one - one.mean(axis=-1, keepdims=True))[..., side] for one in (values, totals))
    widths = [bar.get_width() for bar in plots.importance(ax=axes()).patches]
    assert widths == pytest.approx(sorted(model.mean_effects_, reverse=True))
    dots = plots.effect(PRICE, axes()).collections[side if n_classes == 3 else 0].get_offsets()
    assert np.allclose(sorted(dots.tolist()), sorted(zip(frame[PRICE], values[:, 0], strict=True)), atol=1e-4)
    ax = plots.breakdown(4, 1, axes())
    largest = max(values[4], key=abs)
    assert [bar.get_width() for bar in ax.patches] == pytest.approx([largest, values[4].sum() - largest], abs=1e-4)
    assert float(ax.get_xlabel().split()[-2]) == pytest.approx(totals[4], rel=0.01)
    for fault in (lambda: plots.effect("none"), lambda: plots.breakdown(150), plots.confusion, plots.errors):
        with pytest.raises(ValueError, match="it needs"):
            fault()


@pytest.fixture(scope="module")
def few():
    frame, y, _ = table()
    return goodsim.LandmarkClassifier(3).fit(frame, y), frame


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.lists(st.floats(-1e12, 1e12) | st.just(np.nan), min_size=1, max_size=4))
def test_any_cells_give_an_effect_with_finite_places(few, cells):
    model, frame = few
    ax = Plots(model, frame[: len(cells)].assign(**{LONG: cells})).effect(LONG, axes())
    assert len(means := ax.lines[1].get_xydata())
    assert np.isfinite(means).all()


def test_a_logo_has_the_shares_of_the_matches():
    words = ["xcat", "catx", "ycat", "caty", "xdog", "dogx", "ydog", "dogy"]
    model = goodsim.LandmarkClassifier(1).fit(words, [0] * 4 + [1] * 4)
    model.fitted_.function.pieces[0] = type(model.landmarks_[0])("cat", 2)
    ax = Plots(model, ["cat", "xcatx", "a cat", "cut", "ct", "dog"]).landmark(0, axes())
    heights = [one.get_path().get_extents().height for one in ax.patches]
    assert heights == pytest.approx([1, 0.75, 0.25, 1], abs=0.03)


def test_a_shapelet_lies_on_the_series_that_holds_it():
    rng = np.random.default_rng(0)
    series = rng.normal(size=(20, 30)) / 10
    series[::2, 10:14] += 3
    model = goodsim.LandmarkClassifier(1, kind="series").fit(series, [1, 0] * 10)
    whole, piece = Plots(model, series).landmark(0, axes()).lines
    gaps = whole.get_ydata()[piece.get_xdata() - 1] - piece.get_ydata()
    assert any(np.array_equal(whole.get_ydata(), one) for one in series)
    assert np.sqrt(np.mean(gaps**2)) < model.landmarks_[0].reach


def test_a_whole_series_is_drawn_as_the_nearest_of_those_given():
    series = np.random.default_rng(0).normal(size=(20, 30)) / 10 + np.arange(20)[:, None] % 2 * np.linspace(0, 3, 30)
    model = goodsim.LandmarkClassifier(2, family="whole", kind="series").fit(series, [0, 1] * 10)
    (line,) = Plots(model, given := series + 0.01).landmark(1, axes()).lines
    assert np.array_equal(line.get_ydata(), given[model.similarities(given)[:, 1].argmax()])
    assert Plots(model).pieces == []


def test_bars_tell_long_names_apart_and_show_plain_cells():
    names = [f"Curricular units {term} sem (approved)" for term in ("1st", "2nd")]
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 2)).round(2), columns=names)
    plots = Plots(goodsim.LandmarkRegressor(2).fit(frame, frame.sum(axis=1)), frame)
    importance, row = (
        {one.get_text().replace("\n", " ") for one in ax.get_yticklabels()}
        for ax in (plots.importance(ax=axes()), plots.breakdown(0, ax=axes()))
    )
    assert importance == set(names)
    assert row == {f"{name} = {frame[name][0]}" for name in names}
