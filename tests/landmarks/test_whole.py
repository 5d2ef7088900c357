"""Whole items as landmarks, alone and beside the pieces."""

import pickle
import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from commands import call
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone

from goodsim import LandmarkClassifier, LandmarkClassifierCV, LandmarkRegressorCV, load_model, parse_tree
from goodsim.landmarks.goals import CLASSES
from goodsim.landmarks.search import Folds
from goodsim.landmarks.whole.measures import Grams
from goodsim.landmarks.whole.patterns import _TRIPLES, Patterns
from goodsim.landmarks.whole.ridge import Ridge
from goodsim.landmarks.whole.tuning import candidates, search_whole

SIDES = np.arange(48) % 2
FAMILIES = ["whole", "both"]


def strings(sides, seed=0):
    """Noisy copies of two strings over two letters, so that any short piece is common in both classes."""
    rng, models = np.random.default_rng(seed), np.random.default_rng(9).integers(2, size=(2, 60))
    return ["".join("ab"[bit] for bit in models[side] ^ (rng.random(60) < 0.25)) for side in sides]


def items(kind, sides, seed=0):
    rng = np.random.default_rng(seed)
    if kind == "series":
        times = [np.linspace(0, 6, rng.integers(20, 30))[:, None] for _ in sides]
        return [
            np.sin(t * [1 + side, 1]) + rng.normal(0, 0.2, (len(t), 2)) for t, side in zip(times, sides, strict=True)
        ]
    words = ["".join(rng.choice(list("abcdef"[2 * side : 2 * side + 4]), 12)) for side in sides]
    if kind == "trees":
        return [parse_tree("{r" + "".join(f"{{{letter}}}" for letter in word) + "}") for word in words]
    return words if kind == "strings" else [tuple(map(ord, word)) for word in words]


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("kind", ["strings", "tokens", "trees", "series"])
def test_it_learns_each_kind_as_a_scikit_learn_classifier(kind, family):
    X, new = items(kind, SIDES), items(kind, SIDES, 1)
    model = LandmarkClassifier(6, family=family, kind=kind.replace("tokens", "strings"))
    before = model.get_params()
    assert model.fit(X, SIDES) is model
    assert (model.get_params(), model.family_) == (before, family)
    assert model.score(new, SIDES) > 0.9
    assert len(model.landmarks_) == model.n_landmarks_ <= 6
    similarities, decisions = model.similarities(new), model.decision_function(new)
    assert 0 <= similarities.min() < similarities.max() <= 1
    assert model.contributions(new).sum(axis=1) + model.intercept_ == pytest.approx(decisions, abs=1e-4)
    assert model.decision_function(new[:1]) == pytest.approx(decisions[:1], abs=1e-4)
    for twin in (pickle.loads(pickle.dumps(model)), clone(model).fit(X, SIDES)):
        assert twin.decision_function(new).tolist() == decisions.tolist()


@pytest.mark.parametrize("family", FAMILIES)
def test_it_predicts_numbers(family):
    rng = np.random.default_rng(0)
    heights = rng.uniform(1, 3, 80)
    X = [height * np.sin(np.arange(20.0)) + rng.normal(0, 0.05, 20) for height in heights]
    model = LandmarkRegressorCV(8, family=family, kind="series").fit(X[:60], 100 * heights[:60])
    assert model.score(X[60:], 100 * heights[60:]) > 0.95


def test_auto_takes_whole_items_where_no_piece_tells_and_pieces_where_one_does():
    model = LandmarkClassifierCV().fit(strings(SIDES), SIDES)
    assert model.family_ in FAMILIES
    assert set(model.cv_results_["family"]) == {"pieces", *FAMILIES}
    assert model.score(strings(SIDES, 1), SIDES) > 0.9
    marked = [
        text[:at] + "xy"[side] + text[at:]
        for at, (text, side) in enumerate(zip(strings(0 * SIDES), SIDES, strict=True))
    ]
    assert LandmarkClassifierCV().fit(marked, SIDES).family_ == "pieces"


def test_no_held_out_item_is_a_landmark_in_its_fold():
    """Labels at random can then not be predicted, though each row is most like itself."""
    rng = np.random.default_rng(0)
    targets = np.eye(2, dtype=np.float32)[rng.integers(2, size=90)]
    folds = Folds.of(np.array(strings([0] * 90), dtype=object), targets, None, rng)
    assert search_whole(folds, "strings", None, 90, rng, lambda _: None).choice.loss > 0.4


def test_rows_without_weight_are_no_landmarks_and_a_rare_class_has_some():
    X = strings(SIDES)
    model = LandmarkClassifierCV(family="whole").fit(X, SIDES, sample_weight=np.arange(48) < 20)
    assert sorted(model.landmarks_) == sorted(X[:20])
    assert {0, 1, 2} <= set(candidates(np.eye(2)[[1] * 3 + [0] * 997], 10, np.random.default_rng(0)))


def test_sequences_too_long_to_align_are_compared_by_their_runs():
    rng = np.random.default_rng(0)
    X = ["".join(rng.choice(list("ACGT"[side:]), 20_000)) for side in SIDES[:14]]
    model = LandmarkClassifierCV(family="whole").fit(X[:12], SIDES[:12])
    assert {type(one) for one in model.fitted_.function.likeness.measures} == {Grams}
    assert model.predict(X[12:]).tolist() == [0, 1]


@pytest.mark.parametrize("X", [[""] * 6, ["a"] * 6, [np.zeros(1)] * 6, [np.ones(n) for n in range(1, 7)]])
@pytest.mark.parametrize("family", FAMILIES)
def test_rows_that_tell_nothing_give_finite_probabilities(X, family):
    kind = "strings" if isinstance(X[0], str) else "series"
    for size in (1, None):
        model = LandmarkClassifierCV(size, family=family, kind=kind).fit(X, SIDES[:6])
        assert model.predict_proba(X).sum(axis=1) == pytest.approx(1)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(st.text("abc", max_size=6), min_size=2, max_size=4))
def test_the_distance_of_runs_is_hellingers(words):
    def roots(word):
        marked = f"#{word}#"
        counts = Counter(marked[at : at + n] for n in (1, 2, 3) for at in range(len(marked) - n + 1))
        return {run: (count / counts.total()) ** 0.5 for run, count in counts.items()}

    shared = [sum(value * roots(words[0]).get(run, 0) for run, value in roots(word).items()) for word in words]
    assert 1 - Grams(3).distances(words, words[:1])[:, 0] ** 2 == pytest.approx(shared)


def test_a_patterns_frequency_is_that_of_its_definition():
    X = np.fromiter(items("series", SIDES[:6]), dtype=object)
    patterns = Patterns.of(X, np.ones(2), np.random.default_rng(0))
    found = (patterns._frequencies(X)[0] * patterns.spreads).reshape(patterns.levels.shape)
    places = np.arange(len(X[0]))[:, None] + patterns.steps[-1] * np.arange(-4, 5)
    for triple, channel, levels, shares in zip(
        _TRIPLES, patterns.channels[-1], patterns.levels[-1], found[-1], strict=True
    ):
        windows = X[0][:, channel].take(places, mode="clip")
        heights = windows[:, triple].mean(axis=1) - windows.mean(axis=1)
        assert shares == pytest.approx((heights[:, None] > levels).mean(axis=0))


def test_forward_selection_takes_what_lowers_the_penalised_error_most():
    rng = np.random.default_rng(0)
    ridge = Ridge(rng.random((30, 8)), np.eye(3)[rng.integers(3, size=30)] * rng.uniform(1, 2, (30, 1)), CLASSES)
    chosen = []
    for _ in range(4):
        options = [[*chosen, j] for j in range(8) if j not in chosen]
        chosen = max(options, key=lambda some: (ridge.solve(some, 0.1)[0] * ridge.moments[some]).sum())
    assert ridge.best(4, 0.1).tolist() == chosen


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("kind", ["strings", "trees", "series"])
def test_a_saved_model_says_what_it_holds_and_explains_itself(kind, family, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = [" ".join(f"{x:.3f}" for x in one[:, 0]) if kind == "series" else str(one) for one in items(kind, SIDES)]
    pd.DataFrame({"item": cells, "side": np.array(["left", "right"])[SIDES]}).to_csv("d.csv", index=False)
    (tmp_path / "c.yaml").write_text(f"methods: {{landmarks: {{params: {{family: {family}, n_landmarks: 6}}}}}}")
    said = call("fit", "d.csv", "--configfile", "c.yaml", "--out", "m.model")
    count = {"whole": 6, "both": 3}[family]
    assert f"The file holds {count} of the " in said.out + said.err
    assert load_model("m.model").classifier.kind_ == kind
    text = call("explain", "m.model", "d.csv").out
    assert "Rows are compared with them by " in text
    assert sum(" like " in line and "d.csv, line" in line for line in text.splitlines()) == count
    _, *rows = call("predict", "m.model", "d.csv", "--why").out.splitlines()
    assert (
        np.mean([row.partition(",")[0] == ["left", "right"][side] for row, side in zip(rows, SIDES, strict=True)]) > 0.9
    )
    assert any("landmark " in row for row in rows)
    if family == "both":  # a piece, which says where it matched, comes before the whole rows
        assert any(re.search(r"landmark [123] .*landmark [456] ", row) for row in rows)
        assert not any(re.search(r"landmark [456] .*landmark [123] ", row) for row in rows)
