"""A vote of the most similar training rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from goodsim.classifiers.neighbors import NeighborsClassifier
from goodsim.protocol.predictors import Predictor
from goodsim.similarities.base import Fitted


class Neighbors(Predictor):
    @classmethod
    def takes_weights(cls, similarity: Any) -> bool:
        return True

    def candidates(self, similarity: Any, X: np.ndarray, y: np.ndarray) -> Iterator[NeighborsClassifier]:
        options = {"ties": self.method.ties, **self.method.weights_for(y)}
        yield NeighborsClassifier(Fitted(similarity), self.method.n_neighbors, **options).fit(X, y, self.sample_weight)

    def cost(self, model: NeighborsClassifier) -> int:
        return len(model.landmark_indices_)
