from collections import Counter
from functools import cache

import numpy as np
import pytest
from apted import APTED
from apted.helpers import Tree as PeerTree
from hypothesis import given
from hypothesis import strategies as st
from problems import random_tree, seeds

from goodsim import GESL, Levenshtein, SparseLinearClassifier, Tree, parse_tree
from goodsim.edit.corpus import Corpus
from goodsim.edit.trees import MAX_NODES
from goodsim.support.errors import InputError

PAIR = np.array([0]), np.array([1])


def script(source, target):
    corpus = Corpus([source, target])
    symbols = [None, *corpus.alphabet]
    return [
        (symbols[i], symbols[j])
        for i, j in (divmod(int(code), corpus.width) for code in corpus.scripts(*PAIR).operations[::-1])
    ]


def edited(tree, keep):
    """The forest left after deleting the nodes not in `keep`, and renaming the others by it."""
    forest = []
    for node, (label, size) in enumerate(zip(tree.labels, tree.sizes, strict=True)):
        if label in keep:
            children = [entry for entry in forest if entry[0] > node - size]
            forest = [
                *forest[: len(forest) - len(children)],
                (node, Tree.node(keep[label], [child for _, child in children])),
            ]
    return [child for _, child in forest]


@given(seed=seeds, m=st.integers(1, 25), n=st.integers(1, 25))
def test_a_script_has_apteds_length_and_uses_every_node_once(seed, m, n):
    source, target = random_tree(seed, m), random_tree(seed + 1, n)
    steps = script(source, target)
    theirs = APTED(PeerTree.from_text(str(source)), PeerTree.from_text(str(target))).compute_edit_distance()
    assert sum(a != b for a, b in steps) == theirs == Corpus([source, target]).distances(*PAIR)[0]
    assert Counter(a for a, _ in steps if a) == Counter(source.labels)
    assert Counter(b for _, b in steps if b) == Counter(target.labels)


def distinct(tree, prefix, rng):
    return Tree(tuple(f"{prefix}{number}" for number in rng.permutation(len(tree.labels))), tree.sizes)


@given(seed=seeds, m=st.integers(1, 25), n=st.integers(1, 25))
def test_a_script_replays(seed, m, n):
    # With distinct labels, each operation names its node.
    rng = np.random.default_rng(seed)
    source, target = distinct(random_tree(seed, m), "n", rng), distinct(random_tree(seed + 1, n), "n", rng)
    steps = script(source, target)
    relabelled = {a: b for a, b in steps if a and b}
    # Deleting and relabelling in the source must give what undoing the insertions in the target gives.
    assert edited(source, relabelled) == edited(target, {b: b for b in relabelled.values()})
    assert sorted(a for a, _ in steps if a) == sorted(source.labels)
    assert sorted(b for _, b in steps if b) == sorted(target.labels)


@given(seed=seeds)
def test_the_weighted_distance_follows_the_recursive_definition(seed):
    trees = random_tree(seed, 7), random_tree(seed + 1, 6)
    corpus = Corpus(trees, known="abc")
    costs = np.random.default_rng(seed).random((4, 4))
    x, y = (
        [(" abc".index(label), size) for label, size in zip(tree.labels, tree.sizes, strict=True)] for tree in trees
    )

    @cache
    def distance(one, other):
        moves = [distance(one[:-1], other) + costs[one[-1][0], 0]] if one else []
        moves += [distance(one, other[:-1]) + costs[0, other[-1][0]]] if other else []
        if one and other:
            (a, m), (b, n) = one[-1], other[-1]
            moves.append(distance(one[:-m], other[:-n]) + distance(one[-m:-1], other[-n:-1]) + costs[a, b])
        return min(moves, default=0)

    assert corpus.weighted_distances(*PAIR, costs) == pytest.approx(distance(tuple(x), tuple(y)))


@pytest.mark.parametrize(
    ("text", "bracket"),
    [
        (" {a{b} {c{d}}} ", "{a{b}{c{d}}}"),
        (r"{a\{\\}", r"{a\{\\}"),
        ("(b:0.1,(d)c:1e-2[note])a;", "{a{b}{c{d}}}"),
        ("('it''s, so',,x y)", "{{it's, so}{}{x y}}"),
        ("a;", "{a}"),
        ("Gal(b1-4)[Fuc(a1-3)]GlcNAc", "{GlcNAc{b1-4{Gal}}{a1-3{Fuc}}}"),
        ("A(1)[B(2)[C(3)]D(4)][E(5)]F(6)G", "{G{6{F{1{A}}{4{D{2{B}}{3{C}}}}{5{E}}}}}"),
    ],
)
def test_each_notation_is_read(text, bracket):
    assert str(parse_tree(text)) == bracket


@given(seed=seeds, n=st.integers(1, 30))
def test_bracket_notation_round_trips(seed, n):
    tree = random_tree(seed, n, labels=["a", "{", "}\\", "b c"])
    assert parse_tree(str(tree)) == tree


@pytest.mark.parametrize(
    "text", ["", "{a", "{a}}", "{a}{b}", "{a}b", "(a,b", "(a,b));", "a,b;", "(a)(b);", "(a);(b);", "A[B", "A]B", "A[B]"]
)
def test_a_malformed_tree_is_refused(text):
    with pytest.raises(InputError, match="tree"):
        parse_tree(text)


def test_deep_trees_do_not_overflow_the_stack_and_huge_ones_are_refused():
    deep, newick = parse_tree("{a" * 3000 + "}" * 3000), parse_tree("(" * 2990 + "a" + ")a" * 2990 + ";")
    assert sum(a != b for a, b in script(deep, newick)) == 9
    assert parse_tree(str(deep)) == deep
    with pytest.raises(InputError, match=f"over {MAX_NODES} nodes"):
        parse_tree("{a" * 9000 + "}" * 9000)
    with pytest.raises(InputError, match="largest child first"):
        Corpus([parse_tree("{a{b}" * 400 + "}" * 400)])


@pytest.mark.parametrize("similarity", [Levenshtein(), GESL(1e-3, n_partners=10)], ids=repr)
def test_trees_are_classified(similarity):
    X, y = [random_tree(seed, 9, ("ab", "bc")[seed % 2]) for seed in range(120)], np.arange(120) % 2
    assert SparseLinearClassifier(similarity).fit(X[:60], y[:60]).score(X[60:], y[60:]) > 0.9
    with pytest.raises(InputError, match="mixed"):
        similarity.fit([*X, "abc"], [*y, 0])
