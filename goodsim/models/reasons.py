"""The further columns of `goodsim predict`: probabilities, intervals, and why a row got its prediction."""

from typing import Any

import numpy as np

from goodsim.landmarks.base import FAMILIES
from goodsim.models.explaining import legend_of
from goodsim.models.model import Model
from goodsim.protocol.parts import PLAIN
from goodsim.support.errors import InputError


def probability_columns(model: Model, X: np.ndarray) -> list[list[str]]:
    classifier = model.classifier
    model.summary.task.require_classes("--probabilities: this model predicts numbers, not classes. Use --interval.")
    if not hasattr(classifier, "predict_proba"):
        has_family = any(model.schema.kind in family.kinds for family in FAMILIES.values())
        way_out = "--method landmarks, or " * has_family + "--classifier knn"
        what = model.summary.method if model.summary.classifier == PLAIN else "the linear classifier"
        raise InputError(f"--probabilities: {what} gives none. Fit a model with {way_out}.")
    found = model.predict_proba(X)
    return [
        [f"probability_{label}", *(f"{value:.6g}" for value in values.round(8))]
        for label, values in zip(classifier.classes_, found.T, strict=True)
    ]


def interval_columns(model: Model, predicted: np.ndarray) -> list[list[Any]]:
    low, high = model.summary.task.interval(predicted, model.summary.bound)
    return [["low", *low.tolist()], ["high", *high.tolist()]]


def why_column(model: Model, X: np.ndarray) -> list[str]:
    if model.summary.classifier == PLAIN:
        role = model.summary.task.role
        raise InputError(f"--why: a plain {role} gives no reasons. Fit a model with --classifier linear.")
    legend = legend_of(model)
    reasons = [reason for rows in model.blocks(X) for reason in model.classifier.reasons(rows, legend)]
    if model.summary.threshold:  # a classifier's reasons are for its own answer
        own = np.concatenate([model.classifier.predict(rows) for rows in model.blocks(X)])
        for row in np.flatnonzero(own != model.predict(X)):
            reasons[row] = f"the threshold decides; without it, {own[row]} ({reasons[row]})"
    return ["why", *reasons]
