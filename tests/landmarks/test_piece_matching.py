"""Each kind of piece against a slow statement of its distance, and the selection against plain least squares."""

from functools import cache
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from goodsim import Tree
from goodsim.landmarks.pieces.motifs import Motif
from goodsim.landmarks.pieces.myers import FARTHEST
from goodsim.landmarks.pieces.shapelets import Shapelet
from goodsim.landmarks.pieces.stepwise import choose
from goodsim.landmarks.pieces.subtrees import Subtree
from goodsim.landmarks.weights import fit_logistic

ties = st.tuples(st.booleans(), st.booleans())
places = st.lists(
    st.sets(st.sampled_from("ACGT"), min_size=1, max_size=2).map(sorted).map(tuple), min_size=1, max_size=16
)
trees = st.recursive(
    st.sampled_from("ab").map(Tree.node),
    lambda below: st.builds(Tree.node, st.sampled_from("abc"), st.lists(below, max_size=3)),
    max_leaves=5,
)


def edit_distance(choices, text):
    row = list(range(len(text) + 1))
    for place in choices:
        above, row = row, [row[0] + 1]
        for k, symbol in enumerate(text):
            row.append(min(above[k] + (symbol not in place), above[k + 1] + 1, row[k] + 1))
    return row[-1]


def turned(text):
    return text[::-1].translate(str.maketrans("ACGT", "TGCA"))


@given(st.lists(st.tuples(places, ties, st.booleans()), min_size=1, max_size=3), st.lists(st.text("ACGTx", max_size=9)))
def test_a_motifs_distance_is_that_of_the_best_stretch(drawn, texts):
    motifs = [Motif("".join(one[0] for one in own), 1, *tied, tuple(own), both) for own, tied, both in drawn]
    for motif, found in zip(motifs, Motif.distances(motifs, texts), strict=True):
        for text, distance in zip(texts, found, strict=True):
            assert distance == min(
                edit_distance(motif.choices, strand[start:end])
                for strand in [text, turned(text)][: 1 + motif.both_strands]
                for start in range(1 if motif.at_start else len(text) + 1)
                for end in range(len(text) if motif.at_end else start, len(text) + 1)
            )
            match = motif.locate(text)
            assert match.content == text[match.start : match.end]
            shown = turned(match.content) if match.is_reversed else match.content
            assert match.distance == distance == edit_distance(motif.choices, shown)


@pytest.mark.parametrize("length", [16, 64])
def test_many_motifs_that_fill_their_lanes(length):
    rng = np.random.default_rng(0)
    text, *contents = ("".join(rng.choice(list("ab"), length)) for _ in range(520))
    found = Motif.distances([Motif(content, 1, True, True) for content in contents], [text])[:, 0]
    assert found[::37].tolist() == [edit_distance(content, text) for content in contents[::37]]


def test_a_distance_does_not_wrap_round_in_a_very_long_sequence():
    motifs = [Motif("abc", 1, *tied) for tied in ((True, True), (True, False), (False, True), (False, False))]
    assert Motif.distances(motifs, ["x" * 2**16 + "abc"])[:, 0].tolist() == [FARTHEST, 3, 0, 0]


def test_motifs_are_written_so_that_text_cannot_pass_for_notation():
    assert str(Motif("er", 1, at_end=True, choices=(("e",), ("r", "z")))) == "e[rz]$"
    assert str(Motif("CCAAT", 2, both_strands=True)) == "CCAAT, within 1 edit, on either strand"
    assert str(Motif("^a\n$", 1)) == "'^'a'\\n''$'"
    assert str(Motif(("new york", 7), 1, at_start=True)) == "^['new york' 7]"


def children(tree):
    found, end = [], len(tree.sizes) - 1
    while end:
        start = end - tree.sizes[end - 1]
        found.insert(0, Tree(tree.labels[start:end], tree.sizes[start:end]))
        end = start
    return found


@cache
def laid(piece, tree, is_whole):
    """Tries every pairing of the children that keeps their order."""
    ours, theirs = children(piece), children(tree)
    unpaired = len(piece.sizes) - 1 + is_whole * (len(tree.sizes) - 1)
    return (piece.labels[-1] != tree.labels[-1]) + min(
        unpaired
        + sum(laid(a, b, is_whole) - len(a.sizes) - is_whole * len(b.sizes) for a, b in zip(*pair, strict=True))
        for count in range(min(len(ours), len(theirs)) + 1)
        for pair in ((left, right) for left in combinations(ours, count) for right in combinations(theirs, count))
    )


def subtrees(tree):
    return [tree, *(below for child in children(tree) for below in subtrees(child))]


@given(st.lists(st.tuples(trees, ties), min_size=1, max_size=3), st.lists(trees, min_size=1, max_size=3))
def test_a_subtrees_distance_is_that_of_the_best_pairing(drawn, items):
    pieces = [Subtree(tree, 1, *tied) for tree, tied in drawn]
    for piece, found in zip(pieces, Subtree.distances(pieces, items), strict=True):
        for item, distance in zip(items, found, strict=True):
            roots = [item] if piece.at_start else subtrees(item)
            assert distance == min(laid(piece.content, root, piece.at_end) for root in roots)
            assert distance == laid(piece.content, piece.locate(item).content, piece.at_end)


@given(st.integers(1, 4), st.integers(1, 3), ties, st.booleans(), st.sampled_from([0, 1e9]))
def test_a_shapelets_distance_is_that_of_the_best_window(n_points, step, tied, any_level, offset):
    rng, span = np.random.default_rng(n_points), (n_points - 1) * step + 1
    items = [rng.normal(size=(length, 2)) + offset for length in (1, span, 7, 20)]
    piece = Shapelet(rng.normal(size=n_points), 1, *tied, 1, step, any_level)
    for item, distance in zip(items, Shapelet.distances([piece], items)[0], strict=True):
        starts = [
            t for t in range(len(item) - span + 1) if not (tied[0] and t) and not (tied[1] and t + span < len(item))
        ]
        gaps = [item[t : t + span : step, 1] - piece.content for t in starts]
        expected = min((gap.std() if any_level else np.sqrt(np.mean(gap**2)) for gap in gaps), default=np.inf)
        assert distance == pytest.approx(expected, abs=1e-5)


def test_the_weights_are_those_of_scikit_learns_logistic_regression():
    rng = np.random.default_rng(0)
    features, masses = rng.random((6, 200), np.float32), rng.uniform(0.2, 2, 200)
    y = (features[:3] + rng.random((3, 200))).argmax(axis=0)
    fit = fit_logistic(features, (np.eye(3)[y] * masses[:, None]).astype(np.float32), 0.5, np.zeros((6, 3)), 1e-7)
    oracle = LogisticRegression(C=2, tol=1e-10, max_iter=1000).fit(features.T.astype(float), y, sample_weight=masses)
    assert fit.convergence.converged
    np.testing.assert_allclose(fit.weights, oracle.coef_.T, atol=0.02)
    np.testing.assert_allclose(fit.bias - fit.bias.mean(), oracle.intercept_, atol=0.03)


def test_a_held_feature_is_swapped_for_the_two_that_it_blurs():
    rng = np.random.default_rng(0)
    features = rng.random((20, 600), np.float32)
    features[0] = (features[7] + features[12] + rng.random(600)) / 3
    targets = np.eye(2, dtype=np.float32)[(features[7] + features[12] > 1).astype(int)]
    fit = fit_logistic(features[:1], targets, 0.1, np.zeros((1, 2)), 1e-6)
    assert choose(features, np.zeros(20), fit, 2)[0].tolist() in ([7, 12], [12, 7])
