import csv
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest
from commands import call
from hypothesis import given
from hypothesis import strategies as st
from problems import blobs
from sklearn.cluster import AgglomerativeClustering
from sklearn.frozen import FrozenEstimator
from sklearn.utils.estimator_checks import parametrize_with_checks

from goodsim import SLLC, SimilarityClustering
from goodsim.clustering import best_pruning, clustering_error, properties
from goodsim.support.errors import InputError

SEEDS, SIZES = st.integers(0, 10**6), st.lists(st.integers(1, 4), min_size=2, max_size=3)


def drawn(seed, sizes, pull):
    """A symmetric K of whole numbers, so that ties are common."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    K = np.triu(rng.integers(0, 8, (len(y), len(y))) + pull * (y[:, None] == y))
    return (K + K.T).astype(float), y


def tree_of(K, linkage="average"):
    return SimilarityClustering("precomputed", linkage=linkage).fit(K).tree_


def all_prunings(tree, node):
    """The node's rows, and each of its prunings as lists of rows."""
    if node <= len(tree):
        return [node], [[[node]]]
    (left, lefts), (right, rights) = (all_prunings(tree, int(child)) for child in tree[node - len(tree) - 1, :2])
    return left + right, [[left + right], *(one + other for one, other in product(lefts, rights))]


@parametrize_with_checks([SimilarityClustering()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@given(SEEDS, st.lists(st.integers(1, 9), min_size=2, max_size=5), st.sampled_from([1e-30, 1, 1e30]))
def test_strict_separation_makes_the_target_a_pruning(seed, sizes, scale):
    K, y = drawn(seed, sizes, 0)
    # Each class has a level of its own, so that a pair across classes may be more similar than a pair within one.
    levels = 20 * np.random.default_rng(seed).integers(0, 4, len(sizes))[y]
    K = scale * (K + np.minimum.outer(levels, levels) + 15 * (y[:, None] == y))
    np.fill_diagonal(K, 1)
    found = properties(K, y)
    assert (found.unseparated, found.strong_stability, found.unattracted) == (0, True, 0)
    for linkage in ("single", "average", "complete"):
        best = best_pruning(tree_of(K, linkage), y)
        assert (best.error, best.clusters.tolist()) == (0, y.tolist())


@given(SEEDS, SIZES, st.integers(2, 8))
def test_the_properties_are_those_of_their_definitions_and_keep_their_promises(seed, sizes, pull):
    K, y = drawn(seed, sizes, pull)
    found, classes = properties(K, y), [set(np.flatnonzero(y == label)) for label in range(len(sizes))]

    def mean(A, B):
        return K[np.ix_(list(A), list(B))].mean()

    def parts(C):
        return [set(A) for size in range(1, len(C) + 1) for A in combinations(C, size)]

    pairs = [(C, D) for C, D in product(classes, classes) if C != D]
    stable = all(mean(A, C - A) > mean(A, B) for C, D in pairs for A in parts(C)[:-1] for B in parts(D))
    unseparated = {x for C, D in pairs for x, a, b in product(C, C, D) if a != x and K[x, a] <= K[x, b]}
    unattracted = {x for C, D in pairs for x in C if len(C) > 1 and mean({x}, C - {x}) <= mean({x}, D)}
    within = [K[a, b] for C in classes for a, b in combinations(C, 2)]
    assert found.strong_stability == stable
    assert (found.unseparated, found.unattracted) == (len(unseparated) / len(y), len(unattracted) / len(y))
    assert found.threshold_separation == (min(within, default=np.inf) > K[y[:, None] != y].max())
    assert not stable or best_pruning(tree_of(K), y).error == 0


def test_stability_of_a_large_class_is_refuted_or_left_open():
    y = np.repeat([0, 1], 20)
    K = (y[:, None] == y).astype(float)
    K[0, 1] = K[1, 0] = -1
    assert properties(K, y).strong_stability is None
    K[:10, 10:20] = K[10:20, :10] = -0.1  # each row still prefers its class, but the two halves do not
    assert (properties(K, y).strong_stability, properties(K, y).unattracted) == (False, 0)


@given(SEEDS, SIZES, st.sampled_from(["single", "average"]))
def test_the_best_pruning_is_the_best_of_all(seed, sizes, linkage):
    K, y = drawn(seed, sizes, 1)
    tree = tree_of(K, linkage)
    errors = [
        clustering_error([place for place, rows in enumerate(pruning) for _ in rows], y[np.concatenate(pruning)])
        for pruning in all_prunings(tree, 2 * len(tree))[1]
    ]
    best = best_pruning(tree, y)
    assert best.error == pytest.approx(min(errors))
    assert np.mean(np.array([*best.nodes, -1])[best.clusters] != y) == pytest.approx(best.error)


@pytest.mark.parametrize("linkage", ["single", "average", "complete"])
def test_the_cut_is_scikit_learns(linkage):
    K = np.random.default_rng(0).random((40, 40))
    theirs = AgglomerativeClustering(5, metric="precomputed", linkage=linkage).fit_predict(2 - K - K.T)
    assert clustering_error(SimilarityClustering("precomputed", 5, linkage=linkage).fit_predict(K), theirs) == 0


def test_stray_rows_do_not_use_up_the_clusters():
    X = np.array([40, 0, 0.1, 0.3, 3, 3.1, 3.3, -20])[:, None]
    K, y = -np.abs(X - X.T), [0, 0, 0, 0, 1, 1, 1, 1]

    def clusters(count, smallest):
        return SimilarityClustering("precomputed", count, min_cluster_size=smallest).fit_predict(K).tolist()

    assert clusters(2, 1) == [0, 1, 1, 1, 1, 1, 1, 1]
    assert clusters(2, 2) == clusters(None, 2) == clusters(3, 3) == [-1, 0, 0, 0, 1, 1, 1, -1]
    assert clusters(2, 4) == clusters(1, 1) == [0] * 8
    assert clustering_error(clusters(2, 2), y) == 0.25
    assert SimilarityClustering().fit_predict(np.ones((4, 2))).tolist() == [0] * 4


@pytest.mark.parametrize("smallest", [1, 2, 3])
def test_the_number_of_clusters_is_found_even_if_none_of_them_splits_further(smallest):
    X = np.add.outer([0, 10, 21], [0, 0.1, 0.3]).reshape(-1, 1)
    found = SimilarityClustering("precomputed", min_cluster_size=smallest).fit_predict(-np.abs(X - X.T))
    assert found.tolist() == [0, 0, 0, 1, 1, 1, 2, 2, 2]


@given(SEEDS, SIZES)
def test_a_narrow_kernels_diagonal_does_not_drown_the_rest(seed, sizes):
    K, y = drawn(seed, sizes, 3)
    narrow = K * 2.0**-70
    np.fill_diagonal(narrow, 1)
    assert properties(narrow, y) == properties(K, y)


def test_bad_input_is_named():
    model, y = SimilarityClustering().fit([[0], [1], [5]]), [0, 0, 1]
    for cause, bad in {
        "Levenshtein": lambda: SimilarityClustering().fit(["walking", "parler"]),
        "affinity_matrix_": lambda: properties(model, y),
        "tree_": lambda: best_pruning(model, y),
        "row 1 lacks": lambda: clustering_error([1, np.nan, 2], y),  # an outlier, as pandas reads clusters.csv
        "row 2 lacks": lambda: clustering_error(y, ["a", "b", np.nan]),
    }.items():
        with pytest.raises(InputError, match=cause):
            bad()


def test_a_learned_similarity_must_be_frozen():
    X, y = blobs(0, gap=6)
    with pytest.raises(InputError, match="without labels"):
        SimilarityClustering(SLLC()).fit(X, y)
    frozen = FrozenEstimator(SLLC().fit(X[::2], y[::2]))
    assert clustering_error(SimilarityClustering(frozen, 2).fit_predict(X[1::2]), y[1::2]) < 0.1


def written():
    with Path("clusters/clusters.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_the_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [f"=p{row},{row // 4 * 10 + row % 4 / 10},{'ab$'[row // 4]}" for row in range(12)]
    Path("table.csv").write_text("\n".join(["name,size,sort", *rows]))
    printed = call("cluster", "table.csv", "--target", "sort").out
    assert "with 4, 4, 4 rows" in printed and "chose: 0.00%" in printed and printed.count("holds") == 4
    assert list(written()[4].values()) == ["table.csv", "6", "'=p4", "2", "b", "b"]
    assert Path("clusters/tree.png").read_bytes().startswith(b"\x89PNG")

    monkeypatch.setattr("goodsim.report.figures.dendrogram.save", lambda *_: None)
    assert "Error" not in call("cluster", "table.csv", "--ignore", "sort").out
    assert "".join(row["cluster"] for row in written()) == "111122223333"
    assert "no 2 branches of 7 rows" in call("cluster", "table.csv", "--smallest", 7).err
    Path("words.txt").write_text("walking\nparler\ntalking\nparles\n")
    call("cluster", "words.txt")
    assert [row["item"] + row["cluster"] for row in written()] == ["walking1", "parler2", "talking1", "parles2"]
    Path("apart.csv").write_text(",p,q,r\np,0,9,1\nq,9,0,8\nr,1,8,0\n")
    call("cluster", "apart.csv", "--holds", "distances")
    assert [row["item"] + row["cluster"] for row in written()] == ["p1", "q2", "r1"]

    Path("summed.csv").write_text("\n".join(["name,size,sort", *rows, "Total,121.8,"]))
    assert 'line 14, column "name": "Total" looks like' in call("cluster", "summed.csv", succeeds=False).err
    Path("tree.png").write_text("mine")
    for cause, flags in {
        "left as it is": ["--out", "."],
        "without labels": ["--method", "sllc", "--target", "sort"],
        "is a classifier": ["--method", "logistic"],
        "for vectors. Choose from gaussian, ki,": ["--method", "levenshtein"],
        "too few": ["--clusters", 13],
        "'ward' is unknown": ["--linkage", "ward"],
    }.items():
        assert cause in call("cluster", "table.csv", *flags, succeeds=False).err
    assert Path("tree.png").read_text() == "mine"
