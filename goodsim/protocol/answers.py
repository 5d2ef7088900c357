"""What a model says of some rows. Each answer is computed once, however many scores ask for it."""

import time
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from goodsim.support.arrays import Floats, Ints, natural_order


def class_order(classes: Any, positive: Any) -> Ints:
    """Their natural order, but with the positive class last, where scikit-learn's scores look for it."""
    return np.array(sorted(natural_order(classes), key=lambda at: bool(classes[at] == positive)))


class Answers:
    """`X` is in the model's space, and `seconds` is what it took to get there."""

    def __init__(self, model: Any, X: Any, seconds: float = 0.0, positive: Any = None) -> None:
        self.model, self.X, self.positive = model, X, positive
        started = time.process_time()
        self.predicted: np.ndarray = np.asarray(model.predict(X))
        self.seconds = seconds + time.process_time() - started

    @property
    def classes(self) -> np.ndarray:
        """In the order of the columns below. Of two, the second is the positive one."""
        return np.asarray(self.model.classes_)[self._order]

    @cached_property
    def probabilities(self) -> Floats | None:
        # scikit-learn's wrappers declare these methods on the instance, by what they wrap.
        if not hasattr(self.model, "predict_proba"):
            return None
        return np.asarray(self.model.predict_proba(self.X))[:, self._order]

    @cached_property
    def scores(self) -> Floats | None:
        """How strongly each row belongs to each class; of two classes, to the second alone."""
        if hasattr(self.model, "decision_function") and hasattr(self.model, "classes_") and not self._scores_pairs():
            margins = np.asarray(self.model.decision_function(self.X))
            return margins[:, self._order] if margins.ndim == 2 else -margins if self._order[0] else margins
        if self.probabilities is not None and self.probabilities.shape[1] == 2:
            return self.probabilities[:, 1]
        return self.probabilities

    @cached_property
    def _order(self) -> Ints:
        return class_order(self.model.classes_, self.positive)

    def _scores_pairs(self) -> bool:
        """An SVC can be set to score each pair of classes, and three pairs would pass for three classes."""
        if len(self._order) == 2 or not isinstance(self.model, BaseEstimator):
            return False
        settings = self.model.get_params().items()
        return any(name.endswith("decision_function_shape") and value == "ovo" for name, value in settings)
