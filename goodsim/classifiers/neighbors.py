"""Nearest neighbours under any similarity."""

from typing import Any, Self

import numpy as np

from goodsim.classifiers.base import SimilarityClassifier
from goodsim.classifiers.maps import map_blocks, thin_factors
from goodsim.support.arrays import Floats, Ints
from goodsim.support.compiled import kernel
from goodsim.support.errors import InputError
from goodsim.support.validation import require_positive

_TILE = 256


class NeighborsClassifier(SimilarityClassifier):
    """A vote of the `n_neighbors` most similar training points.

    Of equally similar points the earlier is taken, and a tied vote goes to the class of the most similar voter.
    `similarity` is as for `SparseLinearClassifier`.
    """

    def __init__(self, similarity: Any = None, n_neighbors: int = 3) -> None:
        self.similarity = similarity
        self.n_neighbors = n_neighbors

    def fit(self, X: Any, y: Any) -> Self:
        require_positive(self, "n_neighbors", self.n_neighbors, integer=True)
        X, self.landmark_classes_ = self._prepare(X, y)
        if self.n_neighbors > X.shape[0]:
            raise InputError(
                f"NeighborsClassifier: n_neighbors={self.n_neighbors} exceeds the {X.shape[0]} training rows. Lower it."
            )
        if hasattr(self.similarity_, "parts_"):
            raise InputError("NeighborsClassifier: several similarities give no one ranking. Give one of them.")
        if self._is_precomputed and X.shape[0] != X.shape[1]:
            raise InputError(f"NeighborsClassifier: the precomputed K has shape {X.shape}. Give a square matrix.")
        self.landmarks_ = None if self._is_precomputed else X
        self.landmark_indices_ = np.arange(X.shape[0])
        return self

    def kneighbors(self, X: Any) -> Ints:
        """The training rows most similar to each row of X, most similar first."""
        X = self._check(X)
        best = np.full((X.shape[0], self.n_neighbors), -np.inf)
        found: Ints = np.zeros(best.shape, np.int64)
        if self._is_precomputed:
            _keep_best(X, 0, best, found)
        elif factors := thin_factors(self.similarity_, X, self.landmarks_):
            left, right = factors
            candidates = _extremes(right[:, 0], self.n_neighbors) if right.shape[1] == 1 else self.landmark_indices_
            _search_tiles(left, right[candidates], best, found)
            found = candidates[found]
        else:
            for block, similarities in map_blocks(self.similarity_, X, self.landmarks_):
                _keep_best(similarities, 0, best[block], found[block])
        return found

    def predict(self, X: Any) -> np.ndarray:
        neighbors = self.kneighbors(X)
        votes, rows = self.landmark_classes_[neighbors], np.arange(len(neighbors))[:, None]
        tally = np.zeros((len(votes), len(self.classes_)), np.int64)
        np.add.at(tally, (rows, votes), 1)
        return self.classes_[votes[rows[:, 0], tally[rows, votes].argmax(axis=1)]]


def _extremes(values: Floats, count: int) -> Ints:
    """Under a rank-one similarity only the largest and smallest can win, or the first where all tie at 0."""
    ends = np.argsort(values, kind="stable")[:count], np.argsort(-values, kind="stable")[:count], np.arange(count)
    return np.unique(np.concatenate(ends))


@kernel
def _keep_best(similarities: Floats, offset: int, best: Floats, found: Ints) -> None:
    last = best.shape[1] - 1
    for row in range(len(similarities)):
        line, floor = similarities[row], best[row, last]
        above = 0  # counted first, in a loop without branches, because most lines hold none
        for column in range(len(line)):
            above += line[column] > floor
        if not above:
            continue
        for column in range(len(line)):
            if line[column] > floor:
                place = last
                while place and best[row, place - 1] < line[column]:
                    best[row, place], found[row, place] = best[row, place - 1], found[row, place - 1]
                    place -= 1
                best[row, place], found[row, place] = line[column], offset + column
                floor = best[row, last]


@kernel
def _search_tiles(left: Floats, right: Floats, best: Floats, found: Ints) -> None:
    for top in range(0, len(left), _TILE):
        rows = slice(top, top + _TILE)
        for start in range(0, len(right), _TILE):
            _keep_best(left[rows] @ right[start : start + _TILE].T, start, best[rows], found[rows])
