"""Seeded random problems."""

import numpy as np
from hypothesis import strategies as st

from goodsim import Tree

seeds = st.integers(0, 10**6)


def blobs(seed, n=60, d=4, gap=1.0, n_classes=2):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(n) % n_classes)
    X = (rng.normal(size=(n, d)) + gap * rng.normal(size=(n_classes, d))[y]) * rng.uniform(0.3, 2, d)
    return X, 2 * y - 1 if n_classes == 2 else y


def words(seed, n=40, longest=8, alphabets=("aabcé", "bcdd字")):
    rng = np.random.default_rng(seed)
    y = np.arange(n) % len(alphabets)
    return ["".join(rng.choice(list(alphabets[label]), rng.integers(longest + 1))) for label in y], y


def random_tree(seed, n, labels="abc"):
    rng, forest = np.random.default_rng(seed), []
    for left in range(n, 0, -1):
        kept = 0 if left == 1 else max(0, len(forest) - rng.integers(4))
        forest[kept:] = [Tree.node(str(rng.choice(list(labels))), forest[kept:])]
    return forest[0]


def typos(seed, n):
    """Pairs of a slip and its word. The writer turns a into e, and drops one d, wherever a word allows."""
    rng = np.random.default_rng(seed)
    rights = dict.fromkeys("".join(rng.choice(list("abcde"), 6)) for _ in range(3 * n))
    slips = {word.replace("a", "e", 1).replace("d", "", 1): word for word in rights if {"a", "d"} <= set(word)}
    return list(slips.items())[:n]
