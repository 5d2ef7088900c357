"""The parts of a model on strings or trees that a person can read: its prototypes and its edit costs."""

from collections import Counter
from typing import Any, Protocol, runtime_checkable

import numpy as np

from goodsim.data.kinds import kind_named, kind_of
from goodsim.edit.trees import Tree
from goodsim.protocol.rows import LearningRows

_MOST_PROTOTYPES = 20
_MOST_SYMBOLS = 30


@runtime_checkable
class HasPrototypes(Protocol):
    kind_: str
    similarity_: Any
    coef_: Any
    classes_: Any
    landmarks_: Any


@runtime_checkable
class HasEditCosts(Protocol):
    costs_: Any
    alphabet_: Any


@runtime_checkable
class RankOne(Protocol):
    directions_: Any


def readable_parts(model: Any, similarity: Any, stage: LearningRows) -> dict[str, Any]:
    found: dict[str, Any] = {}
    # Under SLLC's matrix of rank one, any item would serve as the landmark, so it is no prototype.
    is_arbitrary = isinstance(getattr(similarity, "similarity_", None), RankOne)
    has_items = isinstance(model, HasPrototypes) and kind_named(model.kind_).is_one_column
    if has_items and model.coef_.size and not is_arbitrary:
        kind = kind_of(model.landmarks_)
        weights = np.atleast_2d(model.coef_)
        sides = np.abs(weights).argmax(axis=0)
        strongest = weights[sides, np.arange(len(sides))]
        found["prototypes"] = [
            [
                kind.described(model.landmarks_[index]),
                model.classes_[sides[index] if len(weights) > 1 else 1],
                round(strongest[index], 3),
            ]
            for index in np.argsort(-np.abs(strongest), kind="stable")[:_MOST_PROTOTYPES]
        ]
    if isinstance(similarity, HasEditCosts):
        items = stage.similarity.X
        uses = Counter(symbol for item in items for symbol in (item.labels if isinstance(item, Tree) else item))
        shown = np.sort(np.argsort([-uses[symbol] for symbol in similarity.alphabet_], kind="stable")[:_MOST_SYMBOLS])
        rows = np.append(0, shown + 1)
        found["costs"] = {
            "symbols": [similarity.alphabet_[index] for index in shown],
            "values": similarity.costs_[np.ix_(rows, rows)].round(3).tolist(),
        }
    return found
