"""From a tuned pipeline to the model that is saved, which holds no training row that it does not predict from."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from goodsim.data.labelled import Labelled
from goodsim.models import probes, prototypes
from goodsim.models.held_rows import held_rows
from goodsim.models.model import Model, Prototype, Summary
from goodsim.protocol.choice import TunedPipeline
from goodsim.protocol.parts import RAW
from goodsim.support.arrays import Ints


def assembled(pipeline: TunedPipeline, data: Labelled, rows: Ints, summary: Summary) -> Model:
    """`rows` are those of the data that the pipeline was given."""
    choice = pipeline.choice_
    # The model knows the categories of the rows that its space was fitted on.
    basis = rows[choice.learning.spaces.own_rows.places]
    schema, labelled = data.schema.known_from(data.X, basis), choice.learning.classifier
    features = None if choice.space == RAW else pipeline["space"]
    shown: list[Prototype] = []
    probe = probes.made_up(schema.kind, labelled.X)
    if summary.classifier == "landmarks" and schema.kind != "vectors":
        shown, probe = prototypes.of_pieces(choice.model, labelled.X, labelled.y), probes.of_pieces(choice.model)
    elif summary.classifier == "landmarks":
        shown = prototypes.of_landmarks(choice.model, labelled.X, schema)
    elif summary.classifier == "linear":
        shown = prototypes.of_rows(data, rows[labelled.places[choice.model.landmark_indices_]])
    if schema.matrix:
        X = data.X[np.ix_(rows, basis)]
    else:
        known = set(schema.expanded)
        X = data.X[rows] if data.X.ndim == 1 else data.X[rows][:, [one in known for one in data.schema.expanded]]
    held = held_rows(features, choice.model, X, labelled.places)
    model = Model(
        schema, features, choice.model, summary.model_copy(update={"prototypes": shown}), probe, int(held.sum())
    )
    with suppress(Exception), np.errstate(all="ignore"):
        if np.isfinite(model.response()).all():
            return model
    # A user's method may take only rows of a certain form. It is then tested on those that it holds anyway, if any.
    return replace(model, probe=X[held][: probes.N_ROWS])
