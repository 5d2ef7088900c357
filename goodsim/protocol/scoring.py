"""Score a fitted pipeline on rows that it has not seen."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from goodsim.protocol.rows import Rows
from goodsim.protocol.scores import Answers, UndefinedScoreError, scores_named


class Scores(dict[str, float]):
    """By name. One that cannot be computed is NaN, with the reason in `faults`."""

    def __init__(self, answers: Answers) -> None:
        self.answers = answers
        self.faults: list[str] = []
        #: The positive class, if a score depends on which that is.
        self.positive: Any = None


def score(pipeline: Pipeline, rows: Rows, metrics: Iterable[str] = ("accuracy",)) -> Scores:
    X, seconds = rows.through([step for _, step in pipeline.steps[:-1]])
    return measured(Answers(pipeline[-1], X, seconds, rows.positive, rows.queries), rows, metrics)


def measured(answers: Answers, rows: Rows, metrics: Iterable[str]) -> Scores:
    found = Scores(answers)
    for metric in scores_named(metrics):
        if metric.uses_positive:
            found.positive = rows.positive
        try:
            found[metric.name] = metric.weighted(found.answers, rows.y, rows.weights)
        except UndefinedScoreError as error:
            found[metric.name] = math.nan
            found.faults.append(f"{metric.name}: {error}")
    return found


def worse_of(tested: Sequence[Scores]) -> dict[str, float]:
    """Each score at its lowest over the readings of repeated rows, so that it flatters under none."""
    return {name: float(np.min([scores[name] for scores in tested])) for name in tested[0]}
