"""A regression model in words: its error and interval, and its landmarks."""

from collections.abc import Iterator

import numpy as np

from goodsim.data.formats.table import printable
from goodsim.models.model import Model
from goodsim.models.wording import NOTATIONS, aligned, covers, figure, nearest_row, row_of, with_matches
from goodsim.protocol.parts import PLAIN


def explain_numbers(model: Model, top: int) -> Iterator[str]:
    if model.summary.classifier == PLAIN:
        yield "It is a plain regressor, with no prototypes to show."
    elif model.summary.classifier == "knn":
        yield f"It predicts the mean of the {model.classifier.n_neighbors} most similar training rows."
    elif not model.summary.prototypes:
        yield f"No landmark lowers the error, so the model predicts {_intercept(model)} for every row."
    else:
        yield f"A prediction is {_intercept(model)} + Σ weight × similarity. Weights correct each other."
        if model.summary.classifier == "linear":
            yield from _prototypes(model, top)
        else:
            yield from (_landmarks if model.schema.kind == "vectors" else _pieces)(model, top)


def _intercept(model: Model) -> str:
    return figure(model.classifier.intercept_, 6)


def _prototypes(model: Model, top: int) -> Iterator[str]:
    shown = model.summary.prototypes[:top]
    yield f"The first {len(shown)} of {len(model.summary.prototypes)} prototypes, in the order of their choice."
    pairs = zip(model.classifier.coef_, shown, strict=False)
    rows = [[f"{weight:+.4g}", *row_of(one)] for weight, one in pairs]
    yield from aligned([["weight", "target", "from", "prototype"], *rows])


def _landmarks(model: Model, top: int) -> Iterator[str]:
    landmarks = model.summary.prototypes
    order = np.argsort([-(one.n_covered or 0) for one in landmarks], kind="stable")[:top]
    yield f"The {len(order)} of {len(landmarks)} landmarks that cover the most training rows. Each covers the rows"
    yield "that it moves furthest to their side of the mean. It is a learned point, and may lie beyond the data."
    for at in order:
        one = landmarks[at]
        yield ""
        yield f"Landmark {at + 1}: weight {model.classifier.coef_[at]:+.4g}, {covers(one)}"
        yield printable(f"  attends most to: {one.attends_to}")
        yield from nearest_row(one)


def _pieces(model: Model, top: int) -> Iterator[str]:
    shown = model.summary.prototypes[:top]
    yield f"The {len(shown)} of {len(model.summary.prototypes)} landmarks that explain most. Each is a piece of a row."
    yield "A perfect match has a similarity of 1, and a rough one less."
    yield NOTATIONS[model.schema.kind]
    rows = [[str(at + 1), f"{model.classifier.coef_[at]:+.4g}", str(one.attends_to)] for at, one in enumerate(shown)]
    yield from aligned(with_matches([["landmark", "weight", "piece"], *rows], shown))
