"""What the rivals share that end in logistic regression on features of their own."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.utils.validation import check_is_fitted

from goodsim.support.arrays import Floats, Ints


class LogisticOnFeatures(ClassifierMixin, BaseEstimator):
    """A subclass makes the features, and its `fit` ends with `_fit_logistic`."""

    C: float
    classes_: np.ndarray
    _tol = 1e-8  # at 1e-5, rounding moves the scores on raw counts by up to 1

    def _features(self, X: Any) -> Floats:
        raise NotImplementedError

    def _fit_logistic(self, features: Floats, codes: Ints, weights: Floats | None) -> None:
        # Newton's method ends close to the one optimum, where L-BFGS stops early at a point that rounding chooses.
        logistic = LogisticRegression(C=self.C, solver="newton-cg", tol=self._tol, max_iter=200)
        # The intercept is free, so centring changes no optimum. It makes the solve ten times quicker on counts.
        centre = np.average(features, axis=0, weights=weights)
        self.logistic_ = logistic.fit(features - centre, codes, sample_weight=weights)
        self.logistic_.intercept_ -= self.logistic_.coef_ @ centre

    def decision_function(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self.logistic_.decision_function(self._features(X))

    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self.logistic_.predict_proba(self._features(X))

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self.classes_[self.logistic_.predict(self._features(X))]
