"""The mean target of the most similar training rows."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np

from goodsim.classifiers.maps import as_landmarks
from goodsim.classifiers.nearest import most_similar
from goodsim.explanations import Legend, similarity_lines
from goodsim.regressors.base import SimilarityRegressor
from goodsim.support.arrays import Floats
from goodsim.support.errors import InputError
from goodsim.support.validation import require_positive


class NeighborsRegressor(SimilarityRegressor):
    """k-NN regression over any similarity. Of rows that are equally similar, up to rounding, the earlier is taken."""

    def __init__(self, similarity: Any = None, n_neighbors: int = 3) -> None:
        self.similarity = similarity
        self.n_neighbors = n_neighbors

    def fit(self, X: Any, y: Any) -> Self:
        require_positive(self, "n_neighbors", self.n_neighbors, integer=True)
        X, self.targets_ = self._prepare(X, y)
        if self.n_neighbors > len(X):
            raise InputError(f"NeighborsRegressor: n_neighbors={self.n_neighbors}, and n_samples={len(X)}. Lower it.")
        self.landmarks_, self.landmark_indices_ = as_landmarks(self.similarity_, X), np.arange(len(X))
        return self

    def predict(self, X: Any) -> Floats:
        X = self._check(X)
        return self.targets_[most_similar(self.similarity_, X, self.landmarks_, self.n_neighbors)].mean(axis=1)

    def explanation(self, legend: Legend) -> Iterator[str]:
        yield f"It predicts the mean of the {self.n_neighbors} most similar training rows."
        yield from similarity_lines(self.similarity_, legend)

    def reasons(self, X: Any, legend: Legend) -> list[str]:
        return [f"the mean of its {self.n_neighbors} nearest"] * len(X)
