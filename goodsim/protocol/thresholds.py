"""Of two classes, how strong the evidence for the positive one must be for a model to answer with it."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from goodsim.data.examples import Examples
from goodsim.protocol.rows import Rows
from goodsim.support.arrays import Floats
from goodsim.support.model import Strict

#: As the first metric, these tune a threshold.
TUNING = ("balanced_accuracy", "f1", "recall")
#: Recall alone is highest for a model that always says yes, so it counts only up to this share of false alarms.
MOST_ALARMS = 1 / 3
#: If the validation rows hold fewer of one class, the threshold is tuned on so many folds of all training rows.
FEWEST_OF_A_CLASS, N_FOLDS = 30, 3


class Threshold(Strict):
    """The answer is `positive` where its probability is at least `value`; or its score, if there is no probability."""

    positive: str
    value: float
    #: The metric that it was tuned for. None if the user set it.
    metric: str | None = None


class Thresholded(ClassifierMixin, BaseEstimator):
    """A fitted classifier that answers by a threshold. Its scores and probabilities stay as they are."""

    def __init__(self, model: Any, threshold: Threshold) -> None:
        self.model, self.threshold = model, threshold

    def __getattr__(self, name: str) -> Any:
        if name not in ("classes_", "predict_proba", "decision_function"):
            raise AttributeError(name)
        return getattr(self.model, name)

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def fit(self, X: Any, y: Any) -> Self:
        self.model.fit(X, y)
        return self

    def predict(self, X: Any) -> np.ndarray:
        at = _place(self.model, self.threshold.positive)
        return np.asarray(self.classes_)[np.where(_evidence(self.model, X, at) >= self.threshold.value, at, 1 - at)]


def rare_class(examples: Examples) -> Any:
    """The task's word, on the rows outside a given test set."""
    own = slice(len(examples.y) - examples.n_given_test)
    return examples.task.rare_class(examples.y[own], None if examples.weights is None else examples.weights[own])


def is_tuned(metric: str | None, examples: Examples) -> bool:
    return metric in TUNING and examples.positive is not None


def deciding(model: Any, threshold: Threshold | None) -> Any:
    return model if threshold is None else Thresholded(model, threshold)


def evidence_name(model: Any) -> str | None:
    """What a threshold on this model applies to, if it can have one."""
    return (
        "probability" if hasattr(model, "predict_proba") else "score" if hasattr(model, "decision_function") else None
    )


def tuned(metric: str, models: Sequence[Any], folds: Sequence[Rows], space: str) -> tuple[Threshold | None, float]:
    """The best threshold on the validation rows of all folds together, and the metric there.

    A model that has no scores, or the same one for all rows, keeps its own answers.
    """
    positive, pairs = folds[0].positive, [(one, rows.spaces[space]) for one, rows in zip(models, folds, strict=True)]
    is_positive = np.concatenate([rows.y == positive for rows in folds])
    weights = np.concatenate([np.ones(len(rows)) if rows.weights is None else rows.weights for rows in folds])
    cases, others = weights * is_positive, weights * ~is_positive
    found = [_evidence(one, X, _place(one, str(positive))) for one, X in pairs if evidence_name(one)]
    if not (any(map(np.ptp, found)) and cases.any() and others.any()):
        said = np.concatenate([np.ravel(one.predict(X)) == positive for one, X in pairs])
        return None, float(_merit(metric, cases @ said, others @ said, cases.sum(), others.sum()))
    levels, codes = np.unique(np.concatenate(found), return_inverse=True)
    # An entry for each gap between two levels, with the rows above it.
    hits, alarms = (np.cumsum(np.bincount(codes, side)[::-1])[-2::-1] for side in (cases, others))
    merits, balance = (_merit(name, hits, alarms, cases.sum(), others.sum()).round(12) for name in (metric, TUNING[0]))
    best = np.lexsort((balance, merits))[-1]
    value = _between(levels[best], levels[best + 1])
    return Threshold(positive=str(positive), value=value, metric=metric), float(merits[best])


def _merit(metric: str, hits: np.ndarray, alarms: np.ndarray, n_cases: float, n_others: float) -> Floats:
    recall, alarm_rate = hits / (n_cases or 1), alarms / (n_others or 1)
    if metric == "f1":
        return 2 * hits / (hits + alarms + (n_cases or 1))
    return recall * (alarm_rate <= MOST_ALARMS) if metric == "recall" else (recall + 1 - alarm_rate) / 2


def _between(low: float, high: float) -> float:
    """Their middle, with few digits, so that the number that is printed is the one that applies."""
    rounded = (float(f"{(low + high) / 2:.{digits}g}") for digits in range(3, 17))
    return next((value for value in rounded if low < value < high), float(high))


def _place(model: Any, label: str) -> int:
    return list(map(str, model.classes_)).index(label)


def _evidence(model: Any, X: Any, at: int) -> Floats:
    if hasattr(model, "predict_proba"):
        return np.asarray(model.predict_proba(X), dtype=float)[:, at]
    scores = np.asarray(model.decision_function(X), dtype=float)
    return scores[:, at] - scores[:, 1 - at] if scores.ndim == 2 else scores if at else -scores
