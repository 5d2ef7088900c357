"""The sparse linear classifier, along its path of λ."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import numpy as np

from goodsim.classifiers.sparse_linear import SparseLinearClassifier
from goodsim.protocol.predictors import Predictor
from goodsim.similarities.base import Fitted


class Linear(Predictor):
    @classmethod
    def takes_weights(cls, similarity: Any) -> bool:
        return True

    def candidates(self, similarity: Any, X: np.ndarray, y: np.ndarray) -> Iterator[SparseLinearClassifier]:
        return takewhile(self._is_affordable, self._path(similarity, X, y, self.method.lams))

    def refit(self, chosen: Any, similarity: Any, X: np.ndarray, y: np.ndarray) -> SparseLinearClassifier:
        # λ may lie just where the model turns empty. If the refit crosses that line, take the next λ.
        for model in self._path(similarity, X, y, [lam for lam in self.method.lams if lam <= chosen.lam]):
            if self.cost(model) or not self.cost(chosen):
                break
        # More rows can take more landmarks. If they break the budget, go back up the path.
        for lam in sorted(lam for lam in self.method.lams if lam > model.lam):
            if self._is_affordable(model):
                break
            model = next(self._path(similarity, X, y, [lam]))
        return model

    def parameters(self, model: SparseLinearClassifier) -> dict[str, Any]:
        return {"lam": model.lam}

    def cost(self, model: SparseLinearClassifier) -> int:
        return len(model.landmark_indices_)

    def is_growing_slow(self, model: SparseLinearClassifier) -> bool:
        """A full-rank map grows dense at small λ."""
        return bool(self.cost(model)) and not model.is_low_rank_

    def _is_affordable(self, model: SparseLinearClassifier) -> bool:
        return self.cost(model) <= self.most_landmarks

    def _path(self, similarity: Any, X: np.ndarray, y: np.ndarray, lams: list[float]) -> Iterator[Any]:
        template = SparseLinearClassifier(
            Fitted(similarity),
            landmarks=self.method.landmarks,
            solver=self.solver,
            random_state=self.seed,
            **self.method.weights_for(y),
        )
        return map(self.counted, template.path(X, y, sorted(lams, reverse=True), self.sample_weight))
