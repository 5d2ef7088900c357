"""An estimator that predicts by itself, such as any of scikit-learn's."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.utils.validation import has_fit_parameter

from goodsim.protocol.predictors import Predictor


class Plain(Predictor):
    """It is given the fitted estimator in the similarity's place, and has nothing to add."""

    @classmethod
    def takes_weights(cls, similarity: Any) -> bool:
        return has_fit_parameter(similarity, "sample_weight")

    def candidates(self, similarity: Any, X: np.ndarray, y: np.ndarray) -> Iterator[Any]:
        yield similarity

    def cost(self, model: Any) -> int | None:
        if hasattr(model, "n_landmarks_"):  # for landmarks that are no training rows
            return model.n_landmarks_
        return len(model.landmark_indices_) if hasattr(model, "landmark_indices_") else None
