"""What scikit-learn's estimators have learnt, as plain arrays that predict by themselves.

scikit-learn changes its estimators' private parts from release to release. So a model file holds these stand-ins for
the estimators of the shipped methods, and opens under any release. Files name their classes and attributes.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NoReturn

import numpy as np
from scipy import sparse, special
from sklearn.base import BaseEstimator
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import normalize

from goodsim.classifiers.ngram_counts import NGramCounts
from goodsim.edit.ngrams import ngrams
from goodsim.support.arrays import Bools, Floats, Ints, Matrix, dense, row_blocks
from goodsim.support.errors import InputError


class StandIn(BaseEstimator):
    """It is an estimator so that it can be a step of a `Pipeline`."""

    def fit(self, X: Any, y: Any = None) -> NoReturn:
        raise InputError("A saved model only predicts. Fit a new one.")

    def __sklearn_is_fitted__(self) -> bool:
        return True


@dataclass(eq=False, repr=False)
class LinearFunction(StandIn):
    coef_: Floats
    intercept_: Floats

    def predict(self, X: Matrix) -> Floats:
        return X @ self.coef_.T + self.intercept_


@dataclass(eq=False, repr=False)
class SumOfTrees(StandIn):
    """The nodes of all trees lie end to end. `roots` has a row for each round, and a column for each output."""

    baseline: Floats
    roots: Ints
    is_leaf: Bools
    value: Floats
    column: Ints
    threshold: Floats
    gap_goes_left: Bools
    left: Ints
    right: Ints

    def predict(self, X: Floats) -> Floats:
        sums = np.tile(self.baseline, (len(X), 1))
        for block in row_blocks(len(X), 8 * self.roots.size):
            values = self.value[self._leaves(np.asarray(X[block], dtype=float))]
            for one_round in values.reshape(-1, *self.roots.shape).swapaxes(0, 1):  # in order, for the last digit
                sums[block] += one_round
        return sums.ravel() if sums.shape[1] == 1 else sums

    def _leaves(self, X: Floats) -> Ints:
        reached = np.tile(self.roots.ravel(), len(X))
        moving = np.flatnonzero(~self.is_leaf[reached])
        while len(moving):
            nodes = reached[moving]
            cells = X[moving // self.roots.size, self.column[nodes]]
            goes_left = np.where(np.isnan(cells), self.gap_goes_left[nodes], cells <= self.threshold[nodes])
            reached[moving] = children = np.where(goes_left, self.left[nodes], self.right[nodes])
            if (children <= nodes).any():
                raise ValueError("a tree runs in a circle")
            moving = moving[~self.is_leaf[children]]
        return reached


@dataclass(eq=False, repr=False)
class HighestScore(StandIn):
    """A classifier from a function with an output for each class, or with two classes one for the later."""

    classes_: np.ndarray
    function: LinearFunction | SumOfTrees

    def decision_function(self, X: Matrix) -> Floats:
        scores = self.function.predict(X)
        return scores.ravel() if len(self.classes_) == 2 else scores

    def predict(self, X: Matrix) -> np.ndarray:
        scores = self.decision_function(X)
        return self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)]


class LogOdds(HighestScore):
    def predict_proba(self, X: Matrix) -> Floats:
        if (scores := self.decision_function(X)).ndim == 2:
            return special.softmax(scores, axis=1)
        return np.column_stack([1 - special.expit(scores), special.expit(scores)])


@dataclass(eq=False, repr=False)
class ConstantNumber(StandIn):
    value: float

    def predict(self, X: Any) -> Floats:
        return np.full(np.shape(X)[0], self.value)


@dataclass(eq=False, repr=False)
class LargestClass(StandIn):
    classes_: np.ndarray
    shares: Floats

    def predict_proba(self, X: Any) -> Floats:
        return np.tile(self.shares, (np.shape(X)[0], 1))

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


@dataclass(eq=False, repr=False)
class SupportVectors(StandIn):
    """An SVM for each pair of classes, in libsvm's layout. With no `gamma`, X is a kernel and `vectors` its columns."""

    classes_: np.ndarray
    gamma: float | None
    vectors: np.ndarray
    n_by_class: Ints
    weights: Floats
    biases: Floats

    def decision_function(self, X: Matrix) -> Floats:
        wins, margins = self._contests(X)
        return margins[:, 1] if len(self.classes_) == 2 else wins + margins / (3 * (np.abs(margins) + 1))

    def predict(self, X: Matrix) -> np.ndarray:
        return self.classes_[self._contests(X)[0].argmax(axis=1)]

    def _contests(self, X: Matrix) -> tuple[Floats, Floats]:
        """For each row and class, its wins against the others and the sum of its margins."""
        wins, margins = np.zeros((2, X.shape[0], len(self.classes_)))
        ends = np.cumsum([0, *self.n_by_class])
        own = list(map(slice, ends, ends[1:]))
        for block in row_blocks(X.shape[0], len(self.vectors)):
            rows = dense(X[block]).astype(float)
            K = rows[:, self.vectors] if self.gamma is None else rbf_kernel(rows, self.vectors, self.gamma)
            for (i, j), bias in zip(combinations(range(len(own)), 2), self.biases, strict=True):
                margin = K[:, own[i]] @ self.weights[j - 1, own[i]] + K[:, own[j]] @ self.weights[i, own[j]] + bias
                wins[block, [i, j]] += np.column_stack([margin > 0, margin <= 0])
                margins[block, [i, j]] += np.column_stack([margin, -margin])
        return wins, margins


@dataclass(eq=False, repr=False)
class KernelProjection(StandIn):
    """A Gaussian kernel PCA."""

    rows: Floats
    gamma: float
    row_means: Floats
    mean: float
    eigenvalues_: Floats
    directions: Floats

    def transform(self, X: Matrix) -> Floats:
        K = rbf_kernel(X, self.rows, self.gamma)
        return (K - self.row_means - (K.sum(axis=1) / K.shape[1])[:, None] + self.mean) @ self.directions


@dataclass(eq=False, repr=False)
class LogTfIdf(StandIn):
    idf: Floats

    def transform(self, X: Matrix) -> Matrix:
        counts = sparse.csr_matrix(X, dtype=float, copy=True)
        counts.data = (np.log(counts.data) + 1) * self.idf[counts.indices]
        return normalize(counts)


def _linear(fitted: Any) -> LinearFunction:
    return LinearFunction(dense(fitted.coef_), fitted.intercept_)


def _logistic(fitted: Any) -> LogOdds | None:
    # Before 1.8, there were other ways from scores to probabilities.
    is_usual = getattr(fitted, "multi_class", "auto") in ("auto", "deprecated") and fitted.solver != "liblinear"
    return LogOdds(fitted.classes_, _linear(fitted)) if is_usual else None


def _boosting(fitted: Any) -> StandIn | None:
    if fitted.is_categorical_ is not None or fitted.loss not in ("log_loss", "squared_error", "absolute_error"):
        return None
    trees = [tree.nodes for one_round in fitted._predictors for tree in one_round]
    nodes, sizes = np.concatenate(trees), list(map(len, trees))
    roots = np.cumsum([0, *sizes[:-1]])
    function = SumOfTrees(
        baseline=np.ravel(fitted._baseline_prediction),
        roots=roots.reshape(len(fitted._predictors), -1),
        is_leaf=nodes["is_leaf"] != 0,
        value=np.where(nodes["is_leaf"], nodes["value"], 0),
        column=nodes["feature_idx"].astype(int),
        threshold=nodes["num_threshold"].copy(),
        gap_goes_left=nodes["missing_go_to_left"] != 0,
        left=nodes["left"] + roots.repeat(sizes),
        right=nodes["right"] + roots.repeat(sizes),
    )
    return LogOdds(fitted.classes_, function) if fitted.loss == "log_loss" else function


def _svm(fitted: Any) -> SupportVectors | None:
    is_usual = fitted.decision_function_shape == "ovr" and not (fitted.break_ties or len(fitted._probA))
    if not is_usual or fitted._sparse or fitted.kernel not in ("rbf", "precomputed"):
        return None
    kernel = (float(fitted._gamma), fitted.support_vectors_) if fitted.kernel == "rbf" else (None, fitted.support_)
    return SupportVectors(fitted.classes_, *kernel, fitted._n_support, fitted._dual_coef_, fitted._intercept_)


def _kernel_pca(fitted: Any) -> KernelProjection | None:
    values, centerer = fitted.eigenvalues_, fitted._centerer
    if fitted.kernel != "rbf" or not values.all():
        return None
    means = centerer.K_fit_rows_, centerer.K_fit_all_
    return KernelProjection(fitted.X_fit_, fitted.gamma_, *means, values, fitted.eigenvectors_ / np.sqrt(values))


def _counts(fitted: Any) -> NGramCounts | None:
    if fitted.analyzer.func is not ngrams or fitted.analyzer.args or fitted.binary:
        return None
    counts = NGramCounts(**fitted.analyzer.keywords)
    counts.vocabulary_ = {name: int(column) for name, column in fitted.vocabulary_.items()}
    return counts


_STAND_INS: dict[str, Callable[[Any], Any]] = {
    "CountVectorizer": _counts,
    "DummyClassifier": lambda one: LargestClass(one.classes_, one.class_prior_) if one.strategy == "prior" else None,
    "DummyRegressor": lambda one: ConstantNumber(float(one.constant_.item())),
    "HistGradientBoostingClassifier": _boosting,
    "HistGradientBoostingRegressor": _boosting,
    "KernelPCA": _kernel_pca,
    "LinearSVC": lambda one: HighestScore(one.classes_, _linear(one)),
    "LogisticRegression": _logistic,
    "Ridge": _linear,
    "SVC": _svm,
    "TfidfTransformer": lambda one: LogTfIdf(one.idf_) if one.sublinear_tf and one.norm == "l2" else None,
}


def stand_in(name: str, fitted: Any) -> Any:
    """For an object with the attributes of scikit-learn's class of this name. None if there is no stand-in for it."""
    try:
        return _STAND_INS[name](fitted) if name in _STAND_INS else None
    except AttributeError:  # it is not fitted, or is set up in a way that no shipped method is
        return None
