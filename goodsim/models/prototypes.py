"""What a saved model shows of its landmarks. Their examples come from a file that is given later."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import is_regressor

from goodsim.data.formats.table import Table, number_as_text
from goodsim.data.labelled import Labelled
from goodsim.data.schema import Schema
from goodsim.landmarks.base import LandmarkModel
from goodsim.landmarks.portraits import SIDES, Attention, Portrait, leanings, pushes
from goodsim.models.matching import place_of
from goodsim.models.model import Model, Prototype
from goodsim.support.arrays import Ints

_MOST_COLUMNS = 3


def of_rows(data: Labelled, rows: Ints) -> list[Prototype]:
    return [
        Prototype(place=place, label=str(data.y[row]), content=_described(data.schema, data.X[row]))
        for row, place in zip(rows, _places(data.tables, rows), strict=True)
    ]


def of_pieces(model: LandmarkModel, X: Any, y: np.ndarray) -> list[Prototype]:
    sides = np.where(y > model.target_mean_, *SIDES) if is_regressor(model) else y
    return [
        _of_portrait(portrait, str(piece), (float(holds[is_own].mean()), float(holds[~is_own].mean())))
        for piece, portrait, holds in zip(model.landmarks_, model.describe(X), model.similarities(X).T > 0, strict=True)
        for is_own in [sides == portrait.label]
    ]


def of_landmarks(model: LandmarkModel, X: Any, schema: Schema) -> list[Prototype]:
    portraits = model.describe(X, n_columns=len(schema.expanded))
    return [_of_portrait(portrait, _attended(schema, portrait.columns)) for portrait in portraits]


def _of_portrait(portrait: Portrait, attends_to: str, shares: tuple[float, float] | None = None) -> Prototype:
    return Prototype(
        speaks_for=str(portrait.label),
        weight=portrait.weight,
        attends_to=attends_to,
        n_covered=0 if portrait.covers is None else len(portrait.covers),
        shares=shares,
    )


def with_examples(model: Model, tables: list[Table], keep: Sequence[str] = ()) -> Model:
    """Each learned landmark with its nearest row in the tables, or a piece with its best match there.

    A row's place is followed by its cells in the columns `keep`.
    """
    classifier, X = model.classifier, np.concatenate([model.schema.encode(table) for table in tables])
    contents: list[str | None]
    if model.schema.kind == "vectors":
        rows = [portrait.nearest for portrait in classifier.describe(X)]
        contents = [_described(model.schema, X[row]) for row in rows]
    else:
        # Of the rows that hold a piece, those that get the class it speaks for come first.
        own = pushes(classifier.pieces_).argmax(axis=1) == leanings(classifier.pieces_, X)[:, None]
        similarities = classifier.similarities(X)
        rows = (similarities * (1 + 1e6 * own)).argmax(axis=0).tolist()
        found = zip(classifier.landmarks_, rows, similarities.any(axis=0), strict=True)
        contents = [place_of(piece.locate(X[row])) if is_held else None for piece, row, is_held in found]
    cells = {name: [cell for table in tables for cell in table.column(name).texts()] for name in keep}
    shown = [
        one.model_copy(
            update={"place": place + "".join(f", {name}={cells[name][row]}" for name in keep), "content": text}
        )
        for one, row, place, text in zip(model.summary.prototypes, rows, _places(tables, rows), contents, strict=True)
    ]
    return replace(model, summary=model.summary.model_copy(update={"prototypes": shown}))


def _places(tables: list[Table], rows: Any) -> list[str]:
    every, places = [(table, row) for table in tables for row in range(len(table))], []
    for table, row in (every[row] for row in rows):
        place = f"{table.path.name}, {table.unit} {table.lines[row]}"
        places.append(f"{table.ids[row]} ({place})" if table.ids and table.ids[row] else place)
    return places


def _attended(schema: Schema, features: list[Attention]) -> str:
    """The first few columns. A column of categories has a feature for each, and shows by the one that counts most."""
    phrases: dict[str, str] = {}
    shares: dict[str, float] = defaultdict(float)
    for feature in features:
        name, category = schema.expanded[feature.column]
        verb = f"near {feature.value:.4g}" if category is None else f"is {'' if feature.value else 'not '}{category}"
        phrases.setdefault(name, f"{name} {verb}")
        shares[name] += feature.share
    return ", ".join(phrases[name] for name in sorted(shares, key=lambda name: -shares[name])[:_MOST_COLUMNS])


def _described(schema: Schema, row: Any) -> str:
    if schema.kind != "vectors":
        return schema.described(row)
    return ", ".join(
        f"{name}={number_as_text(value) or '?'}" if category is None else f"{name}={category}"
        for (name, category), value in zip(schema.expanded, row.tolist(), strict=True)
        if category is None or value
    )
