"""Predictors: what turns a fitted similarity into a model."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils.validation import has_fit_parameter

from goodsim.protocol.method import Method
from goodsim.support.arrays import Floats


@dataclass(frozen=True)
class Predictor:
    """Override `candidates`, and whatever else differs. X is already in the method's space."""

    method: Method
    seed: int
    solver: str = "fast"
    #: What the method's budget leaves for landmarks.
    most_landmarks: float = math.inf
    #: To be called on every fitted model, so that a solver's failure is counted even if the model is not chosen.
    counted: Callable[[Any], Any] = lambda model: model
    #: Of the rows that it is given, if they have weights and it takes them.
    sample_weight: Floats | None = None

    @classmethod
    def takes_weights(cls, similarity: Any) -> bool:
        """Whether its models heed `sample_weight`. If not, it is given rows that were drawn by their weights."""
        return False

    def candidates(self, similarity: Any, X: np.ndarray, y: np.ndarray) -> Iterator[Any]:
        """Fitted models, the cheapest first, in the same order whatever the rows."""
        raise NotImplementedError

    def refit(self, chosen: Any, similarity: Any, X: np.ndarray, y: np.ndarray) -> Any:
        wanted = self.parameters(chosen)
        return next(model for model in self.candidates(similarity, X, y) if self.parameters(model) == wanted)

    def parameters(self, model: Any) -> dict[str, Any]:
        """What tells this candidate from the others."""
        return {}

    def cost(self, model: Any) -> int | None:
        """Similarity evaluations for one prediction."""
        return None

    def is_growing_slow(self, model: Any) -> bool:
        """Whether the next candidates cost so much that the search should end once they stop gaining."""
        return False


class Plain(Predictor):
    """For an estimator that predicts by itself. It gets that in the similarity's place, and has nothing to add."""

    @classmethod
    def takes_weights(cls, similarity: Any) -> bool:
        return has_fit_parameter(similarity, "sample_weight")

    def candidates(self, similarity: Any, X: np.ndarray, y: np.ndarray) -> Iterator[Any]:
        yield similarity

    def cost(self, model: Any) -> int | None:
        if hasattr(model, "n_landmarks_"):  # for landmarks that are no training rows
            return model.n_landmarks_
        return len(model.landmark_indices_) if hasattr(model, "landmark_indices_") else None
