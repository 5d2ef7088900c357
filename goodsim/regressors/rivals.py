"""The regressors that ours are measured against. They standardise the targets, so that one grid serves all units."""

from typing import Any, Self

import numpy as np
from scipy import linalg
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import SVR
from sklearn.utils.validation import check_is_fitted

from goodsim.classifiers.ngram_counts import NGramCounts
from goodsim.support.arrays import Floats, Ints, row_blocks
from goodsim.support.memory import require_memory
from goodsim.support.targets import mean_and_scale, numeric_targets
from goodsim.support.validation import check_vectors, require_positive


class _GaussianExpansion(RegressorMixin, BaseEstimator):
    """A weighted sum of exp(−γ‖x − x′‖²) over some training rows, with γ = gamma_d / d for d columns."""

    gamma_d: float

    def _solve(self, X: Floats, y: Floats, gamma: float) -> tuple[Ints, Floats, float]:
        """The rows that count, their weights, and the bias."""
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:
        for name, value in self.get_params().items():
            require_positive(self, name, value, or_zero=name == "epsilon")
        X = check_vectors(self, X, reset=True)
        mean, scale = mean_and_scale(y := numeric_targets(self, y, len(X)))
        self.gamma_ = self.gamma_d / X.shape[1]
        self.landmark_indices_, weights, bias = self._solve(X, (y - mean) / scale, self.gamma_)
        self.landmarks_, self.coef_, self.intercept_ = X[self.landmark_indices_], scale * weights, mean + scale * bias
        return self

    def predict(self, X: Any) -> Floats:
        check_is_fitted(self)
        X = check_vectors(self, X, reset=False)
        predicted = np.full(len(X), self.intercept_)
        for block in row_blocks(len(X), len(self.coef_)) if len(self.coef_) else ():
            predicted[block] += rbf_kernel(X[block], self.landmarks_, self.gamma_) @ self.coef_
        return predicted


class RbfSVR(_GaussianExpansion):
    """scikit-learn's SVR. `epsilon` and `tol` are in standard deviations of y. Support vectors are landmarks."""

    def __init__(self, C: float = 1.0, gamma_d: float = 1.0, epsilon: float = 0.1, tol: float = 1e-3) -> None:
        self.C = C
        self.gamma_d = gamma_d
        self.epsilon = epsilon
        self.tol = tol

    def _solve(self, X: Floats, y: Floats, gamma: float) -> tuple[Ints, Floats, float]:
        fitted = SVR(C=self.C, gamma=gamma, epsilon=self.epsilon, tol=self.tol, cache_size=500).fit(X, y)
        return fitted.support_, fitted.dual_coef_[0], float(fitted.intercept_[0])


class RbfRidge(_GaussianExpansion):
    """Kernel ridge regression with the penalty `alpha`. Every training row is a landmark."""

    def __init__(self, alpha: float = 0.1, gamma_d: float = 1.0) -> None:
        self.alpha = alpha
        self.gamma_d = gamma_d

    def _solve(self, X: Floats, y: Floats, gamma: float) -> tuple[Ints, Floats, float]:
        require_memory(16 * len(X) ** 2, f"Kernel ridge on {len(X)} rows", "Use fewer rows, or skip this method.")
        K = rbf_kernel(X, gamma=gamma)
        K[np.diag_indices(len(X))] += self.alpha
        factor = linalg.cho_factor(K.T, overwrite_a=True, check_finite=False)
        return np.arange(len(X)), linalg.cho_solve(factor, y, check_finite=False), 0.0


def ngram_ridge(alpha: float = 1.0, longest: int = 3) -> Pipeline:
    """Ridge regression on the counts of 1- to `longest`-grams."""
    return make_pipeline(NGramCounts(longest), Ridge(alpha))
