"""Arrays that a run keeps beside its scores. They come after all choices, and are for plots and for readers."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from goodsim.classifiers.maps import as_landmarks
from goodsim.protocol.answers import Answers
from goodsim.protocol.choice import Choice
from goodsim.protocol.rows import Rows

_MAP_POINTS = 300
_MAP_LANDMARKS = 2000
_MOST_PROTOTYPES, _MOST_SYMBOLS = 20, 30


def predictions(answers: Answers, test: Rows) -> dict[str, Any]:
    """Columns with an entry for each test row."""
    columns = {"row": test.places, "label": test.y}
    columns["prediction"] = answers.predicted
    if test.weights is not None:
        columns["weight"] = test.weights
    if answers.scores is not None and answers.scores.ndim == 1:
        columns |= {"score": answers.scores, "positive": np.repeat(answers.classes[1:], len(test))}
    elif answers.scores is not None:
        names = (f"score_{label}" for label in answers.classes)
        columns |= dict(zip(names, answers.scores.T, strict=True))
    return {name: values.tolist() for name, values in columns.items()}


def readable_parts(choice: Choice) -> dict[str, Any]:
    """The prototypes and edit costs of a model on strings or trees."""
    found: dict[str, Any] = {}
    if hasattr(choice.model, "weightiest") and (prototypes := choice.model.weightiest(_MOST_PROTOTYPES)):
        found["prototypes"] = prototypes
    if hasattr(choice.similarity, "cost_table"):
        found["costs"] = choice.similarity.cost_table(choice.learning.similarity.X, _MOST_SYMBOLS)
    return found


def scored_path(choice: Choice, test: Rows) -> list[tuple[float, int | None, float]]:
    """λ, kernel evaluations and test accuracy of the chosen similarity's linear classifier, from the largest λ down."""
    rows, whole_path = choice.learning.classifier, replace(choice.predictor, most_landmarks=math.inf)
    test_X = _in_space(choice, test)
    return [
        (
            model.lam,
            replace(choice, model=model).kernel_evaluations,
            round(model.score(test_X, test.y, test.weights), 4),
        )
        for model in whole_path.candidates(choice.similarity, rows.spaces[choice.space], rows.y)
    ]


def projected_map(choice: Choice, test: Rows) -> dict[str, Any]:
    """Test points on the first two principal components of their similarities with training points."""
    landmarks = as_landmarks(choice.similarity, choice.learning.classifier.spaces[choice.space][:_MAP_LANDMARKS])
    K = np.asarray(choice.similarity.pairwise(_in_space(choice, test)[:_MAP_POINTS], landmarks))
    left, spectrum, _ = np.linalg.svd((K - K.mean(axis=0)) / (np.abs(K).max() or 1), full_matrices=False)
    points = left[:, :2] * spectrum[:2] * np.where(left[0, :2] < 0, -1, 1)
    return {
        "points": (points.round(4) + 0.0).tolist(),
        "labels": test.y[:_MAP_POINTS].tolist(),
        "variance": (spectrum[:2] ** 2 / (spectrum @ spectrum or 1)).round(4).tolist(),
    }


def _in_space(choice: Choice, rows: Rows) -> np.ndarray:
    return rows.through([step for _, step in choice.transformers()])[0]
