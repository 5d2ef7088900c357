"""Alignment against Biopython's aligner, and Liao and Noble's classifier on top of it."""

import numpy as np
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression

from goodsim import GESL, Alignment, LiaoNoble, parse_tree
from goodsim.support.errors import InputError
from goodsim.support.reuse import shared_work

BLOSUM62 = substitution_matrices.load("BLOSUM62")
MODES = ["local", "global"]


def proteins(lengths, letters="ACDEFGHIKLMNPQRSTVWYXBZ", seed=0):
    rng = np.random.default_rng(seed)
    return ["".join(rng.choice(list(letters), length)) for length in lengths]


def biopython(X, landmarks, mode, matrix=BLOSUM62, gap_open=11, gap_extend=1):
    aligner = PairwiseAligner(mode=mode, substitution_matrix=matrix)
    aligner.open_gap_score, aligner.extend_gap_score = -gap_open, -gap_extend
    return np.array([[aligner.score(one, other) for other in landmarks] for one in X])


def score(one, other, matrix="BLOSUM62", **parameters):
    return Alignment(matrix=matrix, **parameters).fit(["A"]).scores([one], [other]).item()


@given(
    mode=st.sampled_from(MODES),
    gaps=st.tuples(*[st.sampled_from([0, 0.5, 1, 4, 11, 10_000, 20_000])] * 2).map(sorted),
    sizes=st.tuples(*[st.sampled_from([1, 3, 35])] * 2),
    seed=st.integers(0, 99),
)
def test_scores_equal_biopythons(mode, gaps, sizes, seed):
    items = proteins(np.random.default_rng(seed).integers(1, 30, sum(sizes)), seed=seed)
    X, landmarks = items[: sizes[0]], items[sizes[0] :]
    fitted = Alignment(mode, "BLOSUM62", gaps[1], gaps[0]).fit(X)
    for columns in (landmarks, X):
        assert np.array_equal(fitted.scores(X, columns), biopython(X, columns, mode, BLOSUM62, gaps[1], gaps[0]))


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("gaps", [(11, 1), (3, 0), (0, 0), (4, 4), (9000, 2), (700, 600)])
def test_long_sequences_that_are_cut_into_parts_score_the_same(mode, gaps):
    (long,) = proteins([700])
    relatives = [long[:100] + long[400:], long[250:330], long[:300] + "WWW" + long[310:]]
    X, landmarks = [*proteins([1, 9, 200], seed=1), *relatives], [*proteins([2, 40, 61, 130, 150, 170], seed=2), long]
    fitted = Alignment(mode, "BLOSUM62", *gaps).fit(X)
    assert np.array_equal(fitted.scores(X, landmarks), biopython(X, landmarks, mode, BLOSUM62, *gaps))


@pytest.mark.parametrize("mode", MODES)
def test_scores_past_sixteen_bits_are_exact(mode):
    (long,) = proteins([3300], "WWWWC")
    X = ["WCW", long[5:1500] + "AA" + long[1500:]]
    found = Alignment(mode, "BLOSUM62").fit(X).scores(X, [long, "W"])
    assert found.max() > 2**15
    assert np.array_equal(found, biopython(X, [long, "W"], mode))


def test_a_long_gap_is_exact_and_a_longer_sequence_is_refused():
    assert score("W", "W" * 50_000, mode="global") == 11 - 11 - 49_998
    with pytest.raises(InputError, match="50001 symbols, and the limit is 50000"):
        score("W", "W" * 50_001)


@pytest.mark.parametrize("mode", MODES)
def test_an_own_matrix_may_be_asymmetric_and_fractional(mode):
    matrix = substitution_matrices.Array("abc", 2, np.random.default_rng(0).integers(-9, 9, (3, 3)) / 4)
    X = proteins(range(1, 9), "abc")
    for form in (matrix, dict(matrix.items())):
        fitted = clone(Alignment(mode, form, 2, 1)).fit(X)
        for landmarks in (X, X[2:4]):
            assert np.array_equal(fitted.scores(X, landmarks), biopython(X, landmarks, mode, matrix, 2, 1))


def test_odd_sequences_have_defined_scores():
    assert score("", "", mode="global") == score("", "WW") == score("", "") == 0
    assert score("", "WWW", mode="global") == score("WWW", "", mode="global") == -13
    assert score("wxw", "WAW") == 22 + BLOSUM62["X", "A"]
    assert score("W?W", "WCW") == 22 + np.floor(np.mean(BLOSUM62["C"]))
    assert score("ACGUN", "acgta", matrix="nuc.4.4", mode="global") == 4 * 5 - 2
    assert score(["to", "be", 3], ["be", 3, "or"], matrix=(2, -1)) == 4
    assert score("AC", "CC", matrix={"AA": 1, "CC": 3, "CA": 2}) == 5


def test_the_similarity_is_the_score_over_the_scores_with_themselves():
    X = proteins([5, 9, 20], "ACDEFGHIKLMNPQRSTVWY")
    scores = biopython(X, X, "global")
    own = np.sqrt(scores.diagonal())
    assert np.allclose(Alignment("global").fit(X).pairwise(X, X), scores / own / own[:, None])


@pytest.mark.parametrize(
    ("X", "explicit"),
    [
        (["ACGTTGCANACGT", "GGCATTRACGT"], ("NUC.4.4", 16, 4)),
        (["acguugca--acgu", "ggcauuacgu"], ("NUC.4.4", 16, 4)),
        (["MKWVTFISLLXXXX*", "gattacakwlfde"], ("BLOSUM62", 11, 1)),
        (["bonjour", "house", "garden"], ((2, -1), 2, 1)),
        (["LRRLDL", "RRLLD"], ((2, -1), 2, 1)),
        (["0123", "3120"], ((2, -1), 2, 1)),
        ([["to", "be"], ["or", "not", "to"]], ((2, -1), 2, 1)),
        (["", ""], ((2, -1), 2, 1)),
    ],
)
def test_the_default_scores_suit_the_alphabet(X, explicit):
    usual, chosen = Alignment("global").fit(X), Alignment("global", *explicit).fit(X)
    assert usual.scores_used_ == chosen.scores_used_ and np.array_equal(usual.scores(X, X), chosen.scores(X, X))


def test_one_given_gap_cost_is_kept_and_the_other_follows():
    assert Alignment("global", gap_open=3).fit(["ACGT"]).scores(["ACGT"], [""]) == -12
    assert Alignment("global", gap_extend=20).fit(["ACGT"]).scores(["ACGT"], [""]) == -80


def test_learned_costs_serve_as_the_matrix():
    X, y = proteins([6] * 15, "ab") + proteins([6] * 15, "cd"), [0] * 15 + [1] * 15
    fitted = Alignment(matrix=GESL()).fit(X, y)
    assert fitted.learns_from_labels and not Alignment().learns_from_labels
    assert fitted.alphabet_ == list("abcd")
    assert np.corrcoef(fitted.matrix_.ravel(), GESL().fit(X, y).costs_[1:, 1:].ravel())[0, 1] < -0.95
    assert fitted.scores(["aaa"], ["bbb"]) > fitted.scores(["aaa"], ["ccc"])


@pytest.mark.parametrize(
    ("parameters", "X", "message"),
    [
        ({"mode": "semi"}, ["A"], "mode='semi' is unknown"),
        ({"matrix": "BLOSUM63"}, ["A"], "one of .*BLOSUM62"),
        ({"matrix": np.eye(3)}, ["A"], "Give a name"),
        ({"matrix": {"AA": 1, "CC": 1}}, ["A"], r"no score for \('A', 'C'\)"),
        ({"matrix": {"AA": np.nan}}, ["A"], "finite number"),
        ({"matrix": (-4, 5)}, ["A"], "does not reward a match"),
        ({"gap_open": -11}, ["A"], "0 or more"),
        ({"gap_open": 1, "gap_extend": 11}, ["A"], "swap the two"),
        ({"matrix": "BLOSUM62"}, ["0123"], "none of the items' symbols"),
        ({}, [parse_tree("{A}")], "trees"),
    ],
)
def test_mistakes_are_named(parameters, X, message):
    with pytest.raises(InputError, match=message):
        Alignment(**parameters).fit(X)


@pytest.mark.parametrize("sharpness", [0, 0.5])
def test_liao_noble_is_logistic_regression_on_standardised_scores(sharpness):
    X, y, new = proteins(range(5, 25)), np.arange(20) % 2, proteins([7, 12], seed=1)
    scores = biopython(X + new, X, "global")
    np.fill_diagonal(scores, np.nan)
    z = np.nan_to_num((scores - np.nanmean(scores, axis=1)[:, None]) / np.nanstd(scores, axis=1)[:, None])
    features = np.exp(sharpness * z) if sharpness else z
    features /= np.linalg.norm(features, axis=1, keepdims=True)
    expected = LogisticRegression(C=3, tol=1e-9).fit(features[:20], y).predict_proba(features[20:])
    with shared_work():  # an earlier fit must leave the shared scores as they were
        LiaoNoble().fit(X, y), LiaoNoble("global").fit(X, y)
        model = LiaoNoble("global", sharpness=sharpness, C=3).fit(X, y)
    assert np.allclose(model.predict_proba(new), expected, atol=1e-3)
    assert np.isfinite(model.decision_function(["", "?"])).all()
