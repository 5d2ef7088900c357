"""The landmark classifiers on strings, token lists, trees and series, in Python and on the command line."""

import io
import re
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from commands import call
from hypothesis import given, settings
from hypothesis import strategies as st

from goodsim import LandmarkClassifier, LandmarkClassifierCV, load_model, parse_tree
from goodsim.data.kinds import kind_of
from goodsim.landmarks.pieces import training
from goodsim.landmarks.pieces.strands import reverse_complement
from goodsim.support.errors import InputError

SITE = "TGACGTTATGCA"


def dna(seed, n=240, turned=False):
    """Every other sequence holds the site, with each base redrawn one time in eight."""
    rng, found = np.random.default_rng(seed), []
    for row in range(n):
        bases, at = rng.choice(list("ACGT"), 50), rng.integers(39)
        if row % 2:
            bases[at : at + 12] = np.where(rng.random(12) < 1 / 8, bases[at : at + 12], list(SITE))
        found.append(reverse_complement("".join(bases)) if turned and rng.random() < 0.5 else "".join(bases))
    return found, np.array(["none", "site"] * (n // 2))


def resembles_the_site(motif):
    return len(motif.content) >= 8 and motif.locate(SITE).distance <= 2


def words(seed, n=90):
    """Each holds ab: at the start, at the end or within."""
    rng = np.random.default_rng(seed)
    stems = ["".join(rng.choice(list("cdefg"), rng.integers(2, 6))) for _ in range(n)]
    found = [["ab" + stem, stem + "ab", stem[0] + "ab" + stem[1:]][row % 3] for row, stem in enumerate(stems)]
    return found, np.array(["start", "end", "within"] * (n // 3))


def trees(seed, n=40):
    """All have the same labels, and y lies right under x in one class."""
    rng = np.random.default_rng(seed)
    shapes = ["{r{%s{x{%s}}}{y}}", "{r{%s{x{y}}}{%s}}"]
    return [shapes[row % 2] % tuple(rng.choice(list("abc"), 2)) for row in range(n)], np.array(["no", "yes"] * (n // 2))


def series(seed, n=40):
    """One class has a bump somewhere in the second channel. Lengths and levels vary."""
    rng = np.random.default_rng(seed)
    found = [rng.normal(rng.normal(0, 3), 0.2, (rng.integers(20, 30), 2)) for _ in range(n)]
    for one in found[1::2]:
        one[rng.integers(15) + np.arange(5), 1] += [1, 2, 3, 2, 1]
    return found, np.array(["flat", "bump"] * (n // 2))


def objects(items):
    return np.fromiter(items, dtype=object)


@pytest.mark.parametrize(
    ("X", "kind"),
    [
        (["ab", "cd"], "strings"),
        (np.array(["ab", "cd"]), "strings"),
        (pd.Series(["ab", "cd"]), "strings"),
        ([["a", "b"], ["c"]], "strings"),
        ([[], [1, 2]], "strings"),
        (pd.Series([["a", "b"], ["c", "d"]]), "strings"),
        ([["a", "b"], ["c", "d"]], "vectors"),
        (np.array([["ab"], ["cd"]]), "vectors"),
        (pd.DataFrame({"word": ["ab", "cd"]}), "vectors"),
        ([np.zeros(3), np.ones(3)], "vectors"),
        ([0.5, 1.5], "vectors"),
        ([parse_tree("{a}")], "trees"),
        ([[1, 2], [0.5]], "series"),
        (objects([np.zeros(3), np.ones(3)]), "series"),
        ([np.zeros((3, 1)), np.ones((3, 1))], "series"),
        (np.zeros((2, 3, 1)), "series"),
    ],
)
def test_the_rule_that_tells_the_kinds_apart(X, kind):
    assert kind_of(X).name == kind


@pytest.mark.parametrize("turned", [False, True])
def test_eight_landmarks_find_a_planted_site_and_the_strands_that_it_lies_on(turned):
    model = LandmarkClassifierCV(8, both_strands=None if turned else False).fit(*dna(0, turned=turned))
    X, y = dna(1, turned=turned)
    assert model.n_landmarks_ <= 8 and model.best_params_["both_strands"] == turned
    assert resembles_the_site(model.landmarks_[0]) and model.describe()[0].label == "site"
    assert model.score(X, y) > 0.85
    on_the_other = model.decision_function(list(map(reverse_complement, X)))
    assert np.array_equal(model.decision_function(X), on_the_other) == turned


def test_the_search_keeps_the_anchored_pieces_that_three_classes_need():
    shares, (X, y), (new, truth) = [], words(0), words(1)
    model = LandmarkClassifierCV().fit(X, y, groups=np.arange(90) // 2, progress=shares.append)
    assert model.n_landmarks_ == 3  # one for each class
    assert {piece.at_start + 2 * piece.at_end for piece in model.landmarks_} >= {1, 2}
    assert model.score(new, truth) == 1
    assert shares == sorted(shares) and shares[-1] == 1 and len(shares) > 10
    np.testing.assert_allclose(model.contributions(new).sum(axis=1) + model.intercept_, model.decision_function(new))
    np.testing.assert_array_equal(LandmarkClassifier(**model.best_params_).fit(X, y).coef_, model.coef_)
    assert {match.start for match in model.matches(["abcd"])[0].values()} == {0}
    with pytest.raises(InputError, match="all in one group"):
        model.fit(X, y, groups=[0] * 90)


def test_token_lists_give_the_model_that_their_strings_do():
    X, y = words(0)
    numbered = LandmarkClassifier(3).fit([list(map(ord, word)) for word in X], y)
    np.testing.assert_array_equal(numbered.coef_, LandmarkClassifier(3).fit(X, y).coef_)
    assert numbered.predict([[97, 98, 99], [99, 97, 98]]).tolist() == ["start", "end"]
    pairs = [["a", "b"], ["b", "a"]] * 5
    assert LandmarkClassifier(1, kind="strings").fit(pairs, [0, 1] * 5).kind_ == "strings"


def test_empty_unseen_and_very_long_sequences_have_defined_results():
    model = LandmarkClassifier(2).fit(*words(0))
    np.testing.assert_allclose(model.decision_function(["", "Ж\ud800"]), [model.intercept_] * 2)
    assert model.predict(["c" * 200_000 + "ab", "ab" + "c" * 200_000]).tolist() == ["end", "start"]
    nothing = LandmarkClassifierCV().fit([""] * 6, [0, 0, 0, 0, 1, 1])
    assert nothing.n_landmarks_ == 0 and nothing.describe(["a"]) == []
    np.testing.assert_allclose(nothing.predict_proba(["a"]), [[2 / 3, 1 / 3]], atol=1e-3)


@settings(max_examples=10)
@given(st.data(), st.sampled_from(["strings", "trees", "series"]))
def test_any_few_items_give_probabilities(data, kind):
    item = {
        "strings": st.text("\0\1a^", max_size=4),
        "trees": st.sampled_from(["{a}", "{a{a}}", "{b{a}{}}"]),
        "series": st.lists(st.sampled_from([0.0, 1e-200, 1.0, -1e100]), min_size=1, max_size=4),
    }[kind]
    X = data.draw(st.lists(item, min_size=2, max_size=5))
    found = LandmarkClassifierCV(kind=kind).fit(X, np.arange(len(X)) % 3).predict_proba(X)
    np.testing.assert_allclose(found.sum(axis=1), 1)


def test_weights_decide_between_rows_that_disagree():
    X, y = ["ab"] * 12 + ["cd"] * 12, [0] * 8 + [1] * 4 + [1] * 8 + [0] * 4
    assert LandmarkClassifier(1).fit(X, y).predict(["ab", "cd"]).tolist() == [0, 1]
    weighted = LandmarkClassifier(1).fit([*X, "zz"], [*y, 0], sample_weight=([1] * 8 + [9] * 4) * 2 + [0])
    assert weighted.predict(["ab", "cd"]).tolist() == [1, 0]
    assert LandmarkClassifier(1, class_weight={1: 9}).fit(X, y).predict(["ab", "cd"]).tolist() == [1, 1]


def test_pieces_from_a_sample_get_their_weights_from_all_rows(monkeypatch):
    monkeypatch.setattr(training, "_MOST_ROWS", 30)
    X, y = ["a"] * 300 + ["b"] * 300, [0] * 290 + [1] * 310
    model = LandmarkClassifier(1, ridge=1e-4).fit(X, y)
    assert model.predict_proba(["a"])[0, 1] == pytest.approx(10 / 300, abs=0.002)


def test_a_refit_on_another_kind_keeps_nothing_of_the_first():
    model = LandmarkClassifier(2).fit(np.eye(4), [0, 0, 1, 1]).fit(*words(0))
    assert not hasattr(model, "n_features_in_") and not hasattr(model, "attention_") and model.family_ == "pieces"
    assert model.fit(np.eye(4), [0, 0, 1, 1]).family_ == "wide"


@pytest.mark.parametrize(
    ("parameters", "X", "message"),
    [
        ({}, ["ab", None], "Item 1: None is not a string"),
        ({}, [["a", 0.5], ["b"]], "give all its rows the same length"),
        ({"kind": "trees"}, ["{a}", "{a"], "Item 1: .*never closed"),
        ({"kind": "words"}, ["a", "b"], "kind='words' is unknown"),
        ({"both_strands": True}, ["MKLV", "ACGT"], "strings of A, C, G and T"),
    ],
)
def test_bad_input_is_named(parameters, X, message):
    with pytest.raises(InputError, match=message):
        LandmarkClassifier(**parameters).fit(X, [0, 1])


def test_a_subtree_finds_the_edge_that_parts_the_classes():
    model = LandmarkClassifierCV(1, kind="trees").fit(*trees(0))
    assert model.score(*trees(1)) == 1


def test_a_shapelet_finds_the_bump_in_its_channel_at_any_level():
    model = LandmarkClassifierCV(2, family="pieces").fit(*series(0))
    assert model.score(*series(1)) > 0.9
    assert model.landmarks_[0].channel == 1 and model.landmarks_[0].any_level
    assert not model.similarities([np.zeros((1, 2))]).any()
    with pytest.raises(InputError, match="have 1 channels, and those of the fit had 2"):
        model.predict([np.zeros(30)])


def test_fit_explain_and_why_show_the_planted_site_by_fasta_id(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X, y = dna(2, 300)
    Path("t.fa").write_text("".join(f">seq{row} {y[row]}\n{X[row]}\n" for row in range(300)))
    assert "Model: landmarks" in call("fit", "t.fa", "--out", "m.model").out
    first = load_model("m.model").classifier.landmarks_[0]
    assert resembles_the_site(first)
    shown = (
        rf"\n1 +site +[\d.]+ +\d+% +\d+% +{re.escape(str(first))} +seq(\d+) \(t.fa, line (\d+)\): (\w+) at (\d+)-(\d+)"
    )
    row, line, text, start, end = re.search(shown, call("explain", "m.model", "t.fa").out).groups()
    assert int(line) == 2 * int(row) + 1 and X[int(row)][int(start) - 1 : int(end)] == text and y[int(row)] == "site"

    why = pd.read_csv(io.StringIO(call("predict", "m.model", "t.fa", "--why").out))
    assert why["id"].tolist() == [f"seq{row}" for row in range(300)]
    places = why["why"].str.extract(r"^landmark \d+ \(.*?\): (\w+) at (\d+)-(\d+)").dropna()
    assert len(places) > 100
    assert all(X[row][int(start) - 1 : int(end)] == text for row, text, start, end in places.itertuples())
    with zipfile.ZipFile("m.model") as archive:
        assert not any(sequence in archive.read("model.json").decode() for sequence in X)


@pytest.mark.parametrize(("kind", "place"), [("trees", r"\} at node \d"), ("series", r"points \d+-\d+")])
def test_subtrees_and_shapelets_are_saved_and_explained(tmp_path, monkeypatch, kind, place):
    monkeypatch.chdir(tmp_path)
    if kind == "trees":
        pd.DataFrame(dict(zip(("tree", "class"), trees(0), strict=True))).to_csv(file := "t.csv", index=False)
    else:
        rows = (":".join([*(",".join(map(str, part)) for part in x.T), y]) for x, y in zip(*series(0), strict=True))
        Path(file := "t.ts").write_text("\n".join(["@classLabel true flat bump", "@data", *rows]))
    call("fit", file, "--method", "landmarks", "--out", "m.model")
    assert re.search(rf"{file}, line \d+: .*{place}", call("explain", "m.model", file).out)
    assert re.search(rf"landmark 1 \(.*{place}", call("predict", "m.model", file, "--why").out)
