"""Scores: scikit-learn's scorers by name, or any by import string. Greater is always better."""

import copy
import inspect
import re
import time
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import UndefinedMetricWarning
from sklearn.metrics import get_scorer, get_scorer_names, roc_auc_score

from goodsim.data.tasks import Queries
from goodsim.protocol.ranking import Ranking, ranking_of
from goodsim.protocol.records import LEADING, OPTIONAL, TRAILING
from goodsim.similarities.index import searchable
from goodsim.support.arrays import Floats, Ints, natural_order
from goodsim.support.errors import InputError
from goodsim.support.faults import suggestion
from goodsim.support.imports import resolve
from goodsim.support.parts import short_name

_SHARES = (
    "balanced_accuracy",
    "top_k_accuracy",
    "average_precision",
    "roc_auc",
    "f1",
    "precision",
    "recall",
    "jaccard",
)
_OF_ONE_CLASS = ("f1", "precision", "recall", "jaccard", "average_precision", "positive_likelihood_ratio",
                 "neg_negative_likelihood_ratio")  # fmt: skip
_OF_NUMBERS = ("explained_variance", "r2", "max_error", "neg_max_error", "neg_mean_", "neg_median_", "neg_root_mean_",
               "d2_absolute_error")  # fmt: skip
_LOSSES = {
    "neg_root_mean_squared_error": "RMSE",
    "neg_mean_squared_error": "MSE",
    "neg_mean_absolute_error": "MAE",
    "neg_median_absolute_error": "Median absolute error",
    "neg_max_error": "Largest error",
    "neg_mean_absolute_percentage_error": "Mean relative error",
    "neg_mean_squared_log_error": "MSLE",
    "neg_root_mean_squared_log_error": "RMSLE",
}
_LABELS = _LOSSES | {
    "neg_log_loss": "Negative log loss",
    "neg_brier_score": "Negative Brier score",
    "matthews_corrcoef": "MCC",
    "r2": "R2",
}


def class_order(classes: Any, positive: Any) -> Ints:
    """Their natural order, but with the positive class last, where scikit-learn's scores look for it."""
    return np.array(sorted(natural_order(classes), key=lambda at: bool(classes[at] == positive)))


class Answers:
    """What a model says of rows in its space, each answer computed once. `seconds` is what it took to map them."""

    def __init__(
        self,
        model: Any,
        X: Any,
        seconds: float = 0.0,
        positive: Any = None,
        queries: Callable[[Any], Queries] | None = None,
    ) -> None:
        self.model, self.X, self.positive, self._queries = model, X, positive, queries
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
        # A softmax ignores what a row's scores share, so the score of one class does not rank the rows.
        if len(getattr(self.model, "classes_", ())) > 2 and self.probabilities is not None:
            return self.probabilities
        if hasattr(self.model, "decision_function") and hasattr(self.model, "classes_") and not self._scores_pairs():
            margins = np.asarray(self.model.decision_function(self.X))
            return margins[:, self._order] if margins.ndim == 2 else -margins if self._order[0] else margins
        if self.probabilities is not None and self.probabilities.shape[1] == 2:
            return self.probabilities[:, 1]
        return self.probabilities

    @cached_property
    def ranking(self) -> Ranking:
        """What the model's similarity finds for the rows' queries."""
        if (similarity := searchable(self.model)) is None or self._queries is None:
            raise UndefinedScoreError("the model has no similarity of two new items to search by")
        if not len((asked := self._queries(self.X)).rows):
            raise UndefinedScoreError("no held-out item has a match among the others. Add rows, or hold more out")
        return ranking_of(similarity, asked)

    @cached_property
    def _order(self) -> Ints:
        return class_order(self.model.classes_, self.positive)

    def _scores_pairs(self) -> bool:
        """An SVC can be set to score each pair of classes, and three pairs would pass for three classes."""
        if len(self._order) == 2 or not isinstance(self.model, BaseEstimator):
            return False
        settings = self.model.get_params().items()
        return any(name.endswith("decision_function_shape") and value == "ovo" for name, value in settings)


class UndefinedScoreError(InputError):
    """The score cannot be computed for this model, or on these rows."""


@dataclass(frozen=True)
class Score:
    """`name` is its column in the records."""

    name: str

    @property
    def label(self) -> str:
        words = self.name.replace("_", " ")
        return _LABELS.get(self.name) or (words[:1].upper() + words[1:]).replace("Roc auc", "ROC AUC")

    @property
    def is_share(self) -> bool:
        """Whether it lies in [0, 1], and so prints in per cent."""
        return False

    @property
    def is_loss(self) -> bool:
        """Whether it is an error with a minus sign, which tables leave off."""
        return self.name in _LOSSES

    @property
    def needs_classes(self) -> bool:
        return self.name in _scorer_names() and not self.name.startswith(_OF_NUMBERS)

    @property
    def uses_positive(self) -> bool:
        """Whether it depends on which of two classes is the positive one."""
        return self.name in _OF_ONE_CLASS

    def __call__(self, answers: Answers, y: np.ndarray, sample_weight: Floats | None = None) -> float:
        """A subclass may leave `sample_weight` out, and is then undefined on rows with weights."""
        raise NotImplementedError

    def weighted(self, answers: Answers, y: np.ndarray, weights: Floats | None) -> float:
        if weights is None:
            return self(answers, y)
        try:
            return self(answers, y, sample_weight=weights)
        except TypeError as error:
            if "sample_weight" not in str(error):
                raise
            raise UndefinedScoreError("the rows have weights, and it takes no sample_weight") from error


class Accuracy(Score):
    """Written out, because scikit-learn's checks cost more than most of the fits that are scored."""

    is_share = True

    def __call__(self, answers: Answers, y: np.ndarray, sample_weight: Floats | None = None) -> float:
        return float(1 - np.average(answers.predicted != y, weights=sample_weight))


class RootMeanSquaredError(Score):
    """Written out too, so that the model predicts once."""

    def __call__(self, answers: Answers, y: np.ndarray, sample_weight: Floats | None = None) -> float:
        errors = answers.predicted.reshape(y.shape).astype(float) - y.astype(float)
        if not np.isfinite(value := np.sqrt(np.average(errors**2, weights=sample_weight))):
            raise UndefinedScoreError(f"it is {value} on these rows")
        return -float(value)


class RocAuc(Score):
    """With more than two classes, the mean of each class's area against the rest."""

    is_share = True

    def __call__(self, answers: Answers, y: np.ndarray, sample_weight: Floats | None = None) -> float:
        if answers.scores is None or not np.isfinite(answers.scores).all():
            raise UndefinedScoreError("the model gives no score for each class")
        classes, scores = answers.classes, answers.scores
        columns = [(classes[1], scores)] if scores.ndim == 1 else zip(classes, scores.T, strict=True)
        areas = [
            roc_auc_score(y == label, values, sample_weight=sample_weight)
            for label, values in columns
            if 0 < np.sum(y == label) < len(y)
        ]
        if not areas:
            raise UndefinedScoreError("the rows hold one class only; set split.stratify")
        return float(np.mean(areas))


class SearchScore(Score):
    """`recall_at_K` is the share of queries with a wanted item among their first K. The other is their mean AP."""

    is_share = needs_classes = True

    def __call__(self, answers: Answers, y: np.ndarray, sample_weight: Floats | None = None) -> float:
        ranking, k = answers.ranking, self.name.rpartition("_")[2]
        values = ranking.recall_at(int(k)) if k.isdecimal() else ranking.average_precision()
        return float(np.average(values, weights=None if sample_weight is None else sample_weight[ranking.rows]))


class NamedScorer(Score):
    """One of scikit-learn's. It sees classes as 0, 1, …, so that of two the positive one is 1."""

    @property
    def is_share(self) -> bool:
        return self.name.startswith(_SHARES)

    def __call__(self, answers: Answers, y: np.ndarray, sample_weight: Floats | None = None) -> float:
        if self.name.startswith(_OF_NUMBERS):
            return _by_scorer(get_scorer(self.name), _Predicted(answers), answers.X, y, sample_weight)
        replay = _Replay(answers, y)
        return _by_scorer(get_scorer(self.name), replay, answers.X, replay.coded(y), sample_weight)


@dataclass(frozen=True)
class AnyScorer(Score):
    """A function of (model, X, y), as `make_scorer` returns. X is in the model's space."""

    scorer: Any

    @property
    def uses_positive(self) -> bool:
        return self._leaves_class_open and (
            self.scorer._kwargs.get("average", "binary") == "binary" or self.scorer._response_method != "predict"
        )

    @property
    def _leaves_class_open(self) -> bool:
        """Whether `make_scorer` made it of a metric that takes `pos_label`, and the user set none."""
        if not isinstance(self.scorer, type(get_scorer("f1"))) or "pos_label" in self.scorer._kwargs:
            return False
        parameter = inspect.signature(self.scorer._score_func).parameters.get("pos_label")
        return parameter is not None and parameter.default in (1, None, parameter.empty)

    def __call__(self, answers: Answers, y: np.ndarray, sample_weight: Floats | None = None) -> float:
        scorer = self.scorer
        if answers.positive is not None and self._leaves_class_open:
            scorer = copy.copy(scorer)
            scorer._kwargs = scorer._kwargs | {"pos_label": answers.positive if self.uses_positive else None}
        return _by_scorer(scorer, answers.model, answers.X, y, sample_weight)


_WRITTEN_OUT = {"accuracy": Accuracy, "roc_auc": RocAuc, "neg_root_mean_squared_error": RootMeanSquaredError}


def score_named(name: str) -> Score:
    if re.fullmatch(r"recall_at_[1-9][0-9]*|mean_average_precision", name):
        return SearchScore(name)
    if name.lower().startswith("recall_at"):
        raise InputError(f'"{name}" lacks a number of items. Write it as recall_at_1 or recall_at_10.')
    if ":" not in name:
        if name not in _scorer_names():
            raise InputError(f'"{name}" is not a scorer of scikit-learn. {suggestion(name, _scorer_names())}')
        return _WRITTEN_OUT.get(name, NamedScorer)(name)
    found, column = resolve(name), short_name(name)
    if column in (*LEADING, *OPTIONAL, *TRAILING, "details", "predictions", "study", "machine"):
        raise InputError(f'{name}: the records already have a column "{column}". Rename it.')
    if isinstance(found, type) and issubclass(found, Score):
        return found(column)
    try:
        inspect.signature(found).bind("model", "X", "y")
    except (TypeError, ValueError):
        raise InputError(
            f"{name} is not a scorer, which takes (model, X, y). Wrap a metric in sklearn.metrics.make_scorer."
        ) from None
    return AnyScorer(column, found)


def scores_named(names: Iterable[str]) -> Sequence[Score]:
    scores = list(map(score_named, names))
    if len({score.name for score in scores}) < len(scores):
        raise InputError("two metrics have the same name. Remove or rename one.")
    return scores


@cache
def _scorer_names() -> list[str]:
    return get_scorer_names()


def _by_scorer(scorer: Any, model: Any, X: Any, y: np.ndarray, weights: Floats | None) -> float:
    try:
        with warnings.catch_warnings():
            # The empty models at the start of a path leave precision undefined, which counts as 0.
            warnings.simplefilter("ignore", UndefinedMetricWarning)
            value = float(scorer(model, X, y) if weights is None else scorer(model, X, y, sample_weight=weights))
    except (ValueError, AttributeError) as error:
        raise UndefinedScoreError(str(error).rstrip(".")) from error
    if not np.isfinite(value):
        raise UndefinedScoreError(f"it is {value} on these rows")
    return value


class _Predicted(RegressorMixin, BaseEstimator):
    """Hands a scorer the numbers of any model, also of one that is not scikit-learn's."""

    def __init__(self, answers: Answers) -> None:
        self.answers = answers

    def predict(self, X: Any) -> np.ndarray:
        return self.answers.predicted.ravel()


class _Replay(ClassifierMixin, BaseEstimator):
    """Hands a scorer the answers that are already there."""

    def __init__(self, answers: Answers, y: np.ndarray) -> None:
        self.answers, self.y = answers, y
        self._sorted = np.unique(np.concatenate([answers.classes, y]))
        self.classes_ = self.coded(answers.classes)

    def coded(self, labels: np.ndarray) -> Ints:
        return np.argsort(class_order(self._sorted, self.answers.positive))[np.searchsorted(self._sorted, labels)]

    def predict(self, X: Any) -> np.ndarray:
        return self.coded(self.answers.predicted)

    def decision_function(self, X: Any) -> np.ndarray:
        if self.answers.scores is None:
            raise ValueError("the model gives no score for each class")
        return self.answers.scores

    def predict_proba(self, X: Any) -> np.ndarray:
        if self.answers.probabilities is None:
            raise ValueError(f"{type(self.answers.model).__name__} gives no probabilities")
        return self.answers.probabilities
