"""Propose pieces of trees: random parts of the trees that are fitted worst, and mutants of good pieces."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from goodsim.edit.trees import Tree
from goodsim.landmarks.pieces.source import edit_reaches, worst_fitted
from goodsim.landmarks.pieces.subtrees import Forest, Subtree, best_roots, label_numbers
from goodsim.landmarks.weights import WeightFit
from goodsim.support.arrays import Floats, Ints

#: A tree, and whether it is tied to the root and to the leaves.
Key: TypeAlias = tuple[Tree, bool, bool]
_LARGEST, _N_PARTS, _N_MUTANTS, _TIED = 10, 150, 100, 0.3


class SubtreeSource:
    def __init__(self, items: Sequence[Tree], rng: np.random.Generator) -> None:
        self.items, self.rng, self.numbers = items, rng, label_numbers(items)
        self.forest = Forest.of(items, self.numbers)
        #: For each label, the labels next to it in the items, and whether each is its parent.
        self.neighbours: dict[str, list[tuple[str, bool]]] = defaultdict(list)
        for tree in items:
            for node, label in enumerate(tree.labels):
                for child in _children(tree, node):
                    self.neighbours[label].append((tree.labels[child], False))
                    self.neighbours[tree.labels[child]].append((label, True))

    def propose(self, fit: WeightFit, parents: Sequence[Key]) -> list[Key]:
        keys = [self._part(self.items[row]) for row in worst_fitted(fit, _N_PARTS, self.rng)]
        if parents:
            keys += [self._mutant(*parents[at]) for at in self.rng.integers(len(parents), size=_N_MUTANTS)]
        return [key for key in keys if len(key[0].sizes) <= _LARGEST]

    def _part(self, tree: Tree) -> Key:
        """Grown downwards from a random node, one random child at a time."""
        root = int(self.rng.integers(len(tree.sizes)))
        nodes, fringe = [root], list(_children(tree, root))
        for draw in self.rng.random(int(_LARGEST * self.rng.random() ** 2)):
            if fringe:
                nodes.append(fringe.pop(int(draw * len(fringe))))
                fringe += _children(tree, nodes[-1])
        at_start, at_end = (self.rng.random(2) < _TIED).tolist()
        return _restricted(tree, sorted(nodes)), at_start and root == len(tree.sizes) - 1, at_end and not fringe

    def _mutant(self, tree: Tree, at_start: bool, at_end: bool) -> Key:
        move, where, what = self.rng.random(3).tolist()
        n_nodes, node = len(tree.sizes), int(where * len(tree.sizes))
        below, is_root = range(node + 1 - tree.sizes[node], node + 1), node == n_nodes - 1
        if move < 0.2:
            return (tree, not at_start, at_end) if what < 0.5 else (tree, at_start, not at_end)
        if move < 0.35:
            return _restricted(tree, below), False, at_end
        if move < 0.55 and not is_root:
            return _restricted(tree, [other for other in range(n_nodes) if other not in below]), at_start, False
        if not (around := self.neighbours[tree.labels[node]]):
            return tree, at_start, at_end
        label, is_parent = around[int(what * len(around))]
        if is_parent:
            return Tree.node(label, [tree if is_root else _restricted(tree, below)]), False, at_end
        # The new leaf becomes the node's last child.
        sizes = [size + (other - size < node <= other) for other, size in enumerate(tree.sizes)]
        labels = (*tree.labels[:node], label, *tree.labels[node:])
        return Tree(labels, (*sizes[:node], 1, *sizes[node:])), at_start, False

    def distances(self, keys: Sequence[Key]) -> Ints:
        return best_roots([self.piece(key, 1) for key in keys], self.forest, self.numbers)[0]

    def reaches(self, keys: Sequence[Key], distances: Ints) -> tuple[Ints, Floats]:
        return edit_reaches([len(tree.sizes) for tree, _, _ in keys], distances)

    def cost(self, key: Key) -> float:
        return 0.0

    def piece(self, key: Key, reach: float) -> Subtree:
        return Subtree(key[0], reach, *key[1:])


def _children(tree: Tree, node: int) -> Iterator[int]:
    child = node - 1
    while child > node - tree.sizes[node]:
        yield child
        child -= tree.sizes[child]


def _restricted(tree: Tree, nodes: Sequence[int]) -> Tree:
    """The tree of some connected nodes, which are given in order."""
    sizes = (sum(node - tree.sizes[node] < other <= node for other in nodes) for node in nodes)
    return Tree(tuple(tree.labels[node] for node in nodes), tuple(sizes))
