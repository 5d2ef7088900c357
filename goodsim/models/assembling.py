"""From a tuned pipeline to the model that is saved, which holds no training row that it does not predict from."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from goodsim.data.labelled import Labelled
from goodsim.explanations import Legend, Prototype
from goodsim.landmarks.base import LandmarkModel
from goodsim.models.explaining import described, place_of
from goodsim.models.held_rows import held_rows
from goodsim.models.model import Model, Summary
from goodsim.protocol.choice import TunedPipeline
from goodsim.protocol.parts import RAW
from goodsim.support.arrays import Ints

_N_PROBES = 8


def assembled(pipeline: TunedPipeline, data: Labelled, rows: Ints, summary: Summary) -> Model:
    """`rows` are those of the data that the pipeline was given."""
    choice = pipeline.choice_
    # The model knows the categories of the rows that its space was fitted on.
    basis = rows[choice.learning.spaces.own_rows.places]
    schema, labelled = data.schema.known_from(data.X, basis), choice.learning.classifier
    features = None if choice.space == RAW else pipeline["space"]

    def of_row(index: int) -> Prototype:
        row = rows[labelled.places[index]]
        return Prototype(
            place=place_of(data.tables, row), label=str(data.y[row]), content=described(data.schema, data.X[row])
        )

    shown: list[Prototype] = []
    if summary.classifier in ("linear", "landmarks"):
        legend = Legend(schema.expanded, partial(described, schema))
        shown = choice.model.prototypes(labelled.X, labelled.y, legend, of_row)
    probe = choice.model.fitted_.probes(_N_PROBES) if isinstance(choice.model, LandmarkModel) else None
    if probe is None:
        probe = schema.reader.made_up(labelled.X, _N_PROBES, np.random.default_rng(0))
    X = data.take(rows, basis)
    held = held_rows(features, choice.model, X, labelled.places)
    model = Model(
        schema, features, choice.model, summary.model_copy(update={"prototypes": shown}), probe, int(held.sum())
    )
    with suppress(Exception), np.errstate(all="ignore"):
        if np.isfinite(model.response()).all():
            return model
    # A user's method may take only rows of a certain form. It is then tested on those that it holds anyway, if any.
    return replace(model, probe=X[held][:_N_PROBES])
