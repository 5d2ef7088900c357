"""Fit pieces to targets, with the settings given."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from goodsim.edit.trees import Tree
from goodsim.landmarks.family import Problem
from goodsim.landmarks.pieces.growth import Growth, round_sizes
from goodsim.landmarks.pieces.motif_source import MotifSource
from goodsim.landmarks.pieces.piece import Pieces, features_of
from goodsim.landmarks.pieces.shapelet_source import ShapeletSource
from goodsim.landmarks.pieces.source import Source
from goodsim.landmarks.pieces.subtree_source import SubtreeSource
from goodsim.landmarks.progress import Progress
from goodsim.solvers.result import Convergence
from goodsim.support.arrays import Ints

#: The penalty on the weights is this times `ridge`, so that one default serves tables and pieces.
RIDGE_UNIT = 100
_MOST_ROWS, _FEWEST_ROWS = 20_000, 200
_LAST_ROUNDS, _FEWEST_ROUNDS, _TOL = 2, 12, 1e-7


@dataclass(frozen=True)
class Sort:
    """The pieces of one kind of data."""

    #: From the items, whether to search both strands, and a generator.
    source: Callable[[list[Any], bool, np.random.Generator], Source]
    #: The most symbols, nodes or time points that are searched, and how many an item has.
    most_symbols: int
    length: Callable[[Any], int]
    notation: str
    #: An item that holds no piece.
    blank: Any = ""


SORTS = {
    "strings": Sort(MotifSource, 2_000_000, len, "^ ties a piece to the start and $ to the end. [ab] is a or b."),
    "trees": Sort(
        lambda trees, _, rng: SubtreeSource(trees, rng),
        200_000,
        lambda tree: len(tree.sizes),
        "^ ties a piece to the root, and with $ it is a whole subtree. Nodes are numbered in postorder.",
        Tree.node(""),
    ),
    "series": Sort(
        lambda series, _, rng: ShapeletSource(series, rng),
        1_000_000,
        len,
        "^ ties a piece to the start and $ to the end. Distances are root mean squares, in your units.",
    ),
}


@dataclass(frozen=True)
class PieceSettings:
    n_landmarks: int
    ridge: float
    both_strands: bool


def searched_rows(items: np.ndarray, kind: str, rng: np.random.Generator) -> Ints:
    """The rows that pieces are chosen on: all of them, or a sample of large data."""
    order = rng.permutation(len(items))[:_MOST_ROWS]
    symbols = np.cumsum(list(map(SORTS[kind].length, items[order])))
    return np.sort(order[: max(_FEWEST_ROWS, int(np.searchsorted(symbols, SORTS[kind].most_symbols, "right")))])


def train_pieces(
    problem: Problem, kind: str, settings: PieceSettings, progress: Progress
) -> tuple[Pieces, Convergence]:
    """The weights are fitted on all rows. The piece that does most to part the classes comes first."""
    items, targets, goal, rng = problem.rows, problem.targets, problem.goal, np.random.default_rng(problem.seed)
    rows, sizes = searched_rows(items, kind, rng), round_sizes(settings.n_landmarks)
    sizes += [settings.n_landmarks] * max(_LAST_ROUNDS, _FEWEST_ROUNDS - len(sizes))
    growth = Growth(SORTS[kind].source(items[rows].tolist(), settings.both_strands, rng), targets[rows], goal)
    for done, size in enumerate(sizes, 1):
        growth.advance(size)
        progress(done / (len(sizes) + 1))
    pieces = growth.pieces
    features = growth.features if len(rows) == len(items) else features_of(pieces, items)
    fit = goal.fit_weights(features, targets, RIDGE_UNIT * settings.ridge, growth.fit.weights, _TOL)
    contrasts = features @ (targets - np.outer(targets.sum(axis=1), targets.sum(axis=0) / targets.sum()))
    order = np.argsort(-(fit.weights * contrasts[:, : len(fit.bias)]).sum(axis=1), kind="stable")
    return Pieces([pieces[j] for j in order], fit.weights[order], fit.bias), fit.convergence
