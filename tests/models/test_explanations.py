"""What `explain` and `--why` print is about the columns and places that decide."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from commands import call

from goodsim import LandmarkClassifier, LandmarkRegressor
from goodsim.explanations import Legend
from goodsim.landmarks.pieces.motifs import Motif
from goodsim.landmarks.pieces.piece import Pieces
from goodsim.landmarks.wide.bumps import Bumps


def explained(model, X, y):
    legend = Legend([], str)
    return list(model.explanation(Legend([], str, model.prototypes(X, y, legend, None))))


def test_on_384_columns_it_is_a_screenful_that_leads_with_the_columns_that_count():
    X = np.random.default_rng(0).normal(size=(400, 384))
    y = 300 * X[:, 17] + 100 * X[:, 250]
    lines = explained(model := LandmarkRegressor(12, max_iter=10).fit(X, y), X, y)
    assert len(lines) < 40 and max(map(len, lines)) <= 120
    (first, effect, _), (second, *_) = map(str.split, lines[2:4])
    assert (first, second) == ("17", "250") and lines[12].startswith("(374 more)")
    assert float(effect) == pytest.approx(np.abs(model.shapley_values(X)[:, 17]).mean(), rel=0.01)


def test_a_wide_landmark_says_how_much_of_its_effect_the_named_columns_have():
    X = np.random.default_rng(0).normal(size=(200, 6))
    y = X @ [1, 2, 3, 4, 5, 6]
    sizes = np.abs((model := LandmarkRegressor(1).fit(X, y)).shapley_values(X)).mean(axis=0)
    first, line = np.argsort(-sizes)[:3], explained(model, X, y)[-1]
    assert line.startswith(f"  {sizes[first].sum() / sizes.sum():.0%} of its effect: ")
    assert re.findall(r"(\d) near", line) == list(map(str, first))


def test_a_column_in_which_landmarks_cancel_each_other_is_not_named_first():
    X = np.random.default_rng(0).normal(size=(300, 2))
    family = (model := LandmarkRegressor(2).fit(X, X[:, 1])).fitted_
    family.function = Bumps(*map(np.float32, ([[2, 1], [2, -1]], [[0.1, 0.02]] * 2, [[5], [-5]], [0])))
    family.knows_training = False
    family.summarise(family.encode(X))
    assert [one.columns[0].column for one in model.describe()] == [1, 1]


def test_motifs_that_match_the_same_places_stand_together():
    rng = np.random.default_rng(0)
    X = [f"{'x' * rng.integers(9)}{'GATTACA' * (row % 2)}xx{'CCGG' * (row % 4 > 0)}" for row in range(60)]
    model = LandmarkClassifier(1).fit(X, y := np.arange(60) % 2)
    motifs = [Motif(text, 1) for text in ("GATTA", "CCGG", "TTACA")]
    model.fitted_.function = Pieces(motifs, np.array([[0.0, 1.0]] * 3), np.zeros(2))
    assert [line[:3].rstrip() for line in explained(model, X, y)[-3:]] == ["1", "  3", "2"]


def test_why_gives_a_rare_category_and_an_amount_as_the_user_wrote_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    amounts, wards = rng.integers(100, 900, 80), rng.choice(["north", "south"], 80)
    table = {"paid": [f"${amount}" for amount in amounts], "ward": wards, "y": amounts + 300.5 * (wards == "north")}
    pd.DataFrame(table).to_csv("t.csv", index=False)
    Path("new.csv").write_text("ward,paid\nwest,$880\nnorth,\n")
    Path("small.yaml").write_text("methods: {landmarks: {params: {family: wide, n_landmarks: 3}}}")
    call("fit", "t.csv", "--task", "regression", "--configfile", "small.yaml", "--out", "m.model")
    _, first, second = call("predict", "m.model", "new.csv", "--why").out.splitlines()
    assert re.search(r",paid=\$880 \(\+\d+\); ward=west \(", first)
    assert re.search(r",ward=north \(\+\d+\); paid is missing \(", second)


def test_a_model_of_an_earlier_release_names_columns_only_by_the_data_given():
    model, data = (Path(__file__).parents[1] / "samples" / f"landmarks-v3.{suffix}" for suffix in ("model", "csv"))
    assert " near " not in call("explain", model).out
    assert re.search(r"(?s)over the rows given.*% of its effect", call("explain", model, data).out)
    assert "among the rows given" in call("predict", model, data, "--why").out
