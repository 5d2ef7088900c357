"""From a tuned pipeline to the model that is saved."""

import numpy as np

from goodsim.data.labelled import Labelled
from goodsim.models import prototypes
from goodsim.models.matching import made_up_rows
from goodsim.models.model import Model, Prototype, Summary
from goodsim.protocol.choice import TunedPipeline
from goodsim.protocol.parts import RAW
from goodsim.support.arrays import Ints

_PROBE_ROWS = 8


def assembled(pipeline: TunedPipeline, data: Labelled, rows: Ints, summary: Summary) -> Model:
    """`rows` are those of the data that the pipeline was given."""
    choice = pipeline.choice_
    # The model knows the categories of the rows that its space was fitted on.
    basis = rows[choice.learning.spaces.own_rows.places]
    schema, labelled = data.schema.known_from(data.X, basis), choice.learning.classifier
    shown: list[Prototype] = []
    probe = labelled.X[np.arange(len(labelled))[:_PROBE_ROWS]]
    if summary.classifier == "landmarks" and schema.kind != "vectors":
        shown = prototypes.of_pieces(choice.model, data, rows[labelled.places], labelled.X)
        probe = made_up_rows(choice.model, _PROBE_ROWS)
    elif summary.classifier == "landmarks":
        shown, probed = prototypes.of_landmarks(choice.model, data, rows[labelled.places], labelled.X, schema)
        probe = labelled.X[probed[:_PROBE_ROWS]]
    elif summary.classifier == "linear":
        shown = prototypes.of_rows(data, rows[labelled.places[choice.model.landmark_indices_]])
    features = None if choice.space == RAW else pipeline["space"]
    return Model(schema, features, choice.model, summary.model_copy(update={"prototypes": shown}), probe)
