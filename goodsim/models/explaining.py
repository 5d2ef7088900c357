"""A saved model in words: how well it did, what its file holds, what it says of itself, and of each prediction."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from goodsim.data.columns.encoding import ColumnEncoder
from goodsim.data.formats.table import Table, listed, printable, quoted
from goodsim.data.schema import Schema
from goodsim.explanations import Explainable, Legend
from goodsim.landmarks.base import FAMILIES
from goodsim.models.model import Model
from goodsim.models.quality import chance_warning, held_out_lines
from goodsim.protocol.feature_map import FeatureMap
from goodsim.protocol.parts import PLAIN
from goodsim.protocol.thresholds import evidence_name
from goodsim.support.errors import InputError


def describe_quality(model: Model) -> Iterator[str]:
    summary = model.summary
    yield from chance_warning(summary)
    chosen = ", ".join(f"{name}={value}" for name, value in summary.parameters.items())
    is_whole = summary.classifier in ("landmarks", PLAIN)
    built_on = "" if is_whole else f" with the {summary.classifier} {summary.task.role}"
    yield printable(f"Model: {summary.method}{built_on} ({chosen})")
    trained = f"Trained on {summary.n_train} rows of" if summary.n_train else "Trained in Python on"
    yield f"{trained} {listed(model.schema.names, 8)}"
    if scores := getattr(getattr(model.classifier, "similarity_", None), "scores_used_", None):
        yield printable(f"Alignment scores: {scores}")
    if summary.classifier == "linear":
        yield f"Prototypes: {len(summary.prototypes)}"
    if summary.classifier == "landmarks":
        yield printable(f"Landmarks: {len(summary.prototypes)}, of the family {model.classifier.family_}")
    if cut := summary.threshold:
        origin = f"tuned for {cut.metric} on validation rows" if cut.metric else "as given"
        rule = f"{quoted(cut.positive)} if its {evidence_name(model.classifier)} is at least {cut.value}"
        yield printable(f"Threshold: {rule} ({origin})")
    yield from held_out_lines(summary)
    if not summary.converged:
        yield "Warning: a solver stopped before it converged. Any score and certificate above still hold."


def contents(model: Model) -> str:
    """What a person who is given the file can read of the data."""
    count, total = model.n_rows_held, model.summary.n_train
    if total is None:
        return "The file may hold training rows. It was saved without its data, so they were not counted."
    if count is None:
        return "The file is of an earlier format, and may hold training rows. Fit it again before you share it."
    if count:
        share = f"all {total}" if count == total else f"{count} of the {total}"
        return f"The file holds {share} training rows, so share it as you would the data."
    if model.schema.reader.item_names(model.schema):
        return "The file holds no training row, but it names the matrix's items and may reveal their targets."
    has_pieces = any(one.shares for one in model.summary.prototypes)
    return "The file holds no training row" + (", only the pieces that `explain` shows." if has_pieces else ".")


def explain(model: Model, top: int) -> Iterator[str]:
    yield from describe_quality(model)
    yield from [contents(model), ""]
    if not hasattr(model.classifier, "explanation"):
        yield f"It is a plain {model.summary.task.role}, with no prototypes to show."
    else:
        estimator: Explainable = model.classifier
        yield from estimator.explanation(replace(legend_of(model), top=top))


def legend_of(model: Model) -> Legend:
    schema, features = model.schema, model.features
    keeps_columns = isinstance(features, FeatureMap) and not features.space.startswith("kpca")
    scales = features.scalings_[features.space][1] if keeps_columns else None
    scales = np.ones(len(schema.expanded)) if features is None else scales
    return Legend(schema.expanded, partial(described, schema), model.summary.prototypes, scales)


def with_examples(model: Model, tables: list[Table], keep: Sequence[str] = ()) -> Model:
    """Each learned landmark with its nearest row in the tables, or a piece with its best match there.

    A row's place is followed by its cells in the columns `keep`.
    """
    classifier, X = model.classifier, np.concatenate([model.schema.encode(table) for table in tables])
    cells = {name: [cell for table in tables for cell in table.column(name).texts()] for name in keep}
    shown = []
    for one, (row, text) in zip(model.summary.prototypes, classifier.examples(X, legend_of(model)), strict=True):
        place = place_of(tables, row) + "".join(f", {name}={cells[name][row]}" for name in keep)
        shown.append(one.model_copy(update={"place": place, "content": text}))
    return replace(model, summary=model.summary.model_copy(update={"prototypes": shown}))


def place_of(tables: list[Table], row: int) -> str:
    """Where a row is, if the rows are counted through all the tables."""
    for table in tables:
        if row < len(table):
            break
        row -= len(table)
    place = f"{table.path.name}, {table.unit} {table.lines[row]}"
    return f"{table.ids[row]} ({place})" if table.ids and table.ids[row] else place


def described(schema: Schema, row: Any) -> str:
    return ColumnEncoder(schema.features).described(row) if schema.reader.has_spaces else schema.reader.described(row)


def probability_columns(model: Model, X: np.ndarray) -> list[list[str]]:
    classifier = model.classifier
    model.summary.task.require_classes("--probabilities: this model predicts numbers, not classes. Use --interval.")
    if model.schema.is_paired:
        raise InputError("--probabilities: a matcher gives none. `goodsim search` prints its scores.")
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


def why_column(model: Model, X: np.ndarray, table: Table) -> list[str]:
    if model.schema.is_paired:
        raise InputError("--why: a matcher gives no reasons for a row. `goodsim explain` shows its edit costs.")
    if model.summary.classifier == PLAIN:
        role = model.summary.task.role
        raise InputError(f"--why: a plain {role} gives no reasons. Fit a model with --classifier linear.")
    legend = replace(legend_of(model), cells=cache(lambda name: table.named(name).texts()))
    # Landmarks need little memory for a row, and those of earlier releases set it against all the others.
    blocks = [model.mapped(X)] if model.summary.classifier == "landmarks" else model.blocks(X)
    reasons = [reason for rows in blocks for reason in model.classifier.reasons(rows, legend)]
    if model.summary.threshold:  # a classifier's reasons are for its own answer
        own = np.concatenate([model.classifier.predict(rows) for rows in model.blocks(X)])
        for row in np.flatnonzero(own != model.predict(X)):
            reasons[row] = f"the threshold decides; without it, {own[row]} ({reasons[row]})"
    return ["why", *reasons]
